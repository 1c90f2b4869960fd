// `npm run deploy [-- --dry-run]`. Wrangler creates the database, bucket, namespace and queues that
// wrangler.toml names. This checks the account first, adds the secrets that a deployment lacks,
// migrates, and tries the result.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { randomHex } from "../src/core/digest.ts";
import { accountFaults } from "./cloudflare-account.ts";
import { wrangler } from "./tools.ts";

const ROOT_TOKEN = "PROOFHOUSE_ADMIN_TOKEN";
const SECRET_KEY = "PROOFHOUSE_SECRET_KEY";
const PUBLIC_URL = "PROOFHOUSE_PUBLIC_URL";
const MIGRATE = ["d1", "migrations", "apply", "REGISTRY"];

const { values } = parseArgs({ options: { "dry-run": { type: "boolean", default: false } } });
const folder = mkdtempSync(join(tmpdir(), "proofhouse-deploy-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const outputFile = join(folder, "output.jsonl");

try {
  const succeeded = values["dry-run"] ? rehearse() : await deploy();
  if (!succeeded) process.exitCode = 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

function rehearse(): boolean {
  return (
    upload(missingSecrets([]), "--dry-run") && run([...MIGRATE, "--local", "--persist-to", folder])
  );
}

async function deploy(): Promise<boolean> {
  const faults = await accountFaults();
  if (faults.length > 0) throw new Error(["Nothing was deployed.", ...faults].join("\n- "));

  const secrets = missingSecrets(deployedSecrets());
  const isUploaded = upload(secrets);
  // A failure can come before or after the secrets are stored, and only a stored token is shown.
  const madeToken = process.env[ROOT_TOKEN] ? undefined : secrets[ROOT_TOKEN];
  if (madeToken && (isUploaded || deployedSecrets().includes(ROOT_TOKEN))) {
    console.log(`\nThe root token, shown this once:\n\n  ${madeToken}\n`);
  }
  if (!isUploaded || !run([...MIGRATE, "--remote"])) return false;
  return selftest(process.env[ROOT_TOKEN] || madeToken);
}

/** The secrets that are already set. A wrong guess here would replace the encryption key. */
function deployedSecrets(): string[] {
  const { status, stdout, stderr } = wrangler(["secret", "list", "--format", "json"], {
    stdio: "pipe",
  });
  if (status === 0) return JSON.parse(stdout).map(({ name }: { name: string }) => name);
  if (/Worker ".*" not found/.test(stderr)) return [];
  throw new Error(`${stderr}\nThe Worker's secrets could not be listed.`);
}

function missingSecrets(held: readonly string[]): Record<string, string> {
  const all = {
    [ROOT_TOKEN]: process.env[ROOT_TOKEN] || `ph_root_${randomHex(32)}`,
    [SECRET_KEY]: process.env[SECRET_KEY] || randomHex(32),
  };
  return Object.fromEntries(Object.entries(all).filter(([name]) => !held.includes(name)));
}

function upload(secrets: Record<string, string>, ...flags: string[]): boolean {
  const secretsFile = join(folder, "secrets.json");
  writeFileSync(secretsFile, JSON.stringify(secrets), { mode: 0o600 });
  const url = process.env[PUBLIC_URL];
  const variables = url ? ["--var", `${PUBLIC_URL}:${url}`] : [];
  return run(["deploy", "--secrets-file", secretsFile, ...variables, ...flags]);
}

/** With no terminal to ask at, wrangler neither prompts nor writes ids into wrangler.toml. */
function run(args: readonly string[]): boolean {
  const env = { WRANGLER_OUTPUT_FILE_PATH: outputFile };
  return wrangler(args, { stdio: ["ignore", "inherit", "inherit"], env }).status === 0;
}

function selftest(rootToken: string | undefined): boolean {
  const url = process.env[PUBLIC_URL] || deployedUrl();
  if (!url || !rootToken) {
    const lacking = url ? ROOT_TOKEN : PUBLIC_URL;
    console.log(`\nDeployed, but not tried: ${lacking} is not set here. With the root token, run:`);
    console.log(`  proofhouse selftest --url ${url ?? "URL"}`);
    return true;
  }
  console.log(`\nDeployed. Trying ${url}`);
  const args = ["dist/proofhouse.cjs", "selftest", "--url", url, "--wait", "300"];
  const env = { ...process.env, PROOFHOUSE_TOKEN: rootToken };
  return spawnSync(process.execPath, args, { stdio: "inherit", env }).status === 0;
}

function deployedUrl(): string | undefined {
  const lines = readFileSync(outputFile, "utf8").trim().split("\n");
  const targets: string[] = lines.flatMap((line) => JSON.parse(line).targets ?? []);
  return targets.find((target) => target.startsWith("https://"));
}
