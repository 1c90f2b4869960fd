// `npm run deploy [-- --dry-run]`. Wrangler creates the D1 database, the R2 bucket and the queues
// that wrangler.toml names. This adds the secrets that a deployment lacks, and migrates.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { randomHex } from "../src/core/digest.ts";
import { wrangler } from "./wrangler.ts";

const ROOT_TOKEN = "PROOFHOUSE_ADMIN_TOKEN";
const SECRET_KEY = "PROOFHOUSE_SECRET_KEY";

const { values } = parseArgs({ options: { "dry-run": { type: "boolean", default: false } } });
const dryRun = values["dry-run"];

/** The secrets that are already set. A wrong guess here would replace the encryption key. */
function deployedSecrets(): string[] {
  const { status, stdout, stderr } = wrangler(["secret", "list", "--format", "json"], {
    stdio: ["inherit", "pipe", "pipe"],
  });
  if (status === 0) return JSON.parse(stdout).map(({ name }: { name: string }) => name);
  if (/Worker ".*" not found/.test(stderr)) return [];
  console.error(`${stderr}\nCould not list the Worker's secrets. Try \`npx wrangler login\`.`);
  process.exit(1);
}

const held = dryRun ? [] : deployedSecrets();
const secrets: Record<string, string> = {};
if (!held.includes(ROOT_TOKEN)) {
  secrets[ROOT_TOKEN] = process.env[ROOT_TOKEN] || `ph_root_${randomHex(32)}`;
}
if (!held.includes(SECRET_KEY)) secrets[SECRET_KEY] = process.env[SECRET_KEY] || randomHex(32);

// Shown before the upload, which may succeed even if a later step fails.
if (!dryRun && secrets[ROOT_TOKEN] && !process.env[ROOT_TOKEN]) {
  console.log(`The root token, shown this once:\n\n  ${secrets[ROOT_TOKEN]}\n`);
}

const folder = mkdtempSync(join(tmpdir(), "proofhouse-deploy-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const secretsFile = join(folder, "secrets.json");
writeFileSync(secretsFile, JSON.stringify(secrets), { mode: 0o600 });

const deploy = ["deploy", "--secrets-file", secretsFile];
const migrate = ["d1", "migrations", "apply", "REGISTRY"];
const steps = dryRun
  ? [
      [...deploy, "--dry-run"],
      [...migrate, "--local", "--persist-to", folder],
    ]
  : [deploy, [...migrate, "--remote"]];
for (const step of steps) {
  // With no terminal to ask at, wrangler neither prompts nor writes ids into wrangler.toml.
  const { status } = wrangler(step, { stdio: ["ignore", "inherit", "inherit"] });
  if (status !== 0) process.exit(status ?? 1);
}
