import { hostname } from "node:os";
import { createInterface } from "node:readline/promises";
import { Command, Option } from "@commander-js/extra-typings";
import { type Role, TOKEN_ROLES } from "../../core/actor.ts";
import { newToken, sha256Hex } from "../../core/digest.ts";
import { loginCode } from "../../core/joining.ts";
import { tolerate } from "../../core/problem.ts";
import { awaitInBrowser, isAttended } from "../browser.ts";
import { type Config, readDestination } from "../config.ts";
import { credentialsPath, findCredential, saveCredential } from "../credentials.ts";
import { usageError } from "../exit.ts";
import { Git } from "../git/git.ts";
import { readText } from "../input.ts";
import { jsonOption } from "../options.ts";
import { oneLine, print, show, warn } from "../output.ts";
import { clientFor, holderOf } from "../service-client.ts";

const MAX_HOST_NAME = 60;

const HELP = `
You sign in with a browser, and an agent token is saved for you alone, outside the checkout. A token
that you already have is read from stdin or, with --with-token, asked for, so that it is in no
shell's history. Commands and hooks use the repository's token that was saved last, unless
PROOFHOUSE_TOKEN is set.

Examples:
  $ proofhouse login --url https://proofhouse.example.com
  $ proofhouse login < token.txt
  $ proofhouse login --print`;

export default new Command("login")
  .summary("sign in and save a token for this service, or print a saved one")
  .option("--url <url>", "the service")
  .option("--with-token", "ask for a token, and open no browser")
  .addOption(
    new Option("--print [role]", "print the saved token of a role")
      .choices(["root", ...TOKEN_ROLES] as const)
      .preset("agent" as const)
      .conflicts("json"),
  )
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (options) => {
    const { isUnknown, ...config } = await readDestination(await Git.find(), { url: options.url });
    if (options.print) return print(savedToken(config, options.print));

    const { url } = config;
    const exported = isUnknown ? undefined : process.env.PROOFHOUSE_TOKEN;
    const token = await obtainToken(config, options.withToken === true, exported);
    const holder = await holderOf({ ...config, token });
    const { repo, role, name } = holder;
    saveCredential({ url, repo, role, token });
    show(options, holder, () => [
      oneLine(`Logged in to ${repo ?? "every repository"} at ${url} as "${name}" (${role}).`),
      `The token is in ${credentialsPath()}.`,
    ]);
  });

function savedToken({ url, repo }: Omit<Config, "token">, role: Role): string {
  const saved = findCredential(url, repo, role);
  if (saved) return saved.token;
  const remedy = "Run `proofhouse init` or `proofhouse login`.";
  throw usageError(`No ${role} token is saved for ${repo ?? "this folder"} at ${url}. ${remedy}`);
}

async function obtainToken(
  config: Omit<Config, "token">,
  withToken: boolean,
  exported = "",
): Promise<string> {
  const asks = withToken || !config.repo;
  let given = "";
  if (!process.stdin.isTTY) given = readText("-").trim() || exported.trim();
  else if (asks) given = (await askUnseen(`Token for ${config.url}: `)).trim();
  if (!given && !asks && isAttended()) return throughBrowser(config);
  if (/^[!-~]+$/.test(given)) return given;
  throw usageError(
    "Give one token, on stdin: `proofhouse login < token.txt`. To sign in with a browser, run it at a terminal, in a checkout.",
  );
}

/** The token is made here. Only its hash passes through the browser, and no port is listened on. */
async function throughBrowser(config: Omit<Config, "token">): Promise<string> {
  // A wrong address is better heard of here than in the browser.
  await clientFor({ ...config, token: undefined }).health();
  const token = newToken();
  const hash = sha256Hex(token);
  const query = new URLSearchParams({ hash, name: hostname().slice(0, MAX_HOST_NAME) });
  warn(`Enter this code in the browser: ${loginCode(hash)}`);
  await awaitInBrowser(`${config.url}/r/${config.repo}/login?${query}`, () =>
    holderOf({ ...config, token }).catch(tolerate(401)),
  );
  return token;
}

/** With no output to echo to, readline shows nothing of what is typed. */
async function askUnseen(prompt: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, terminal: true });
  lines.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  process.stderr.write(prompt);
  try {
    return await lines.question("");
  } finally {
    lines.close();
    process.stderr.write("\n");
  }
}
