import { createInterface } from "node:readline/promises";
import { Command, Option } from "@commander-js/extra-typings";
import { type Role, TOKEN_ROLES } from "../../core/actor.ts";
import { type Config, readDestination } from "../config.ts";
import { credentialsPath, findCredential, saveCredential } from "../credentials.ts";
import { usageError } from "../exit.ts";
import { Git } from "../git/git.ts";
import { readText } from "../input.ts";
import { jsonOption } from "../options.ts";
import { oneLine, print, show } from "../output.ts";
import { holderOf } from "../service-client.ts";

const HELP = `
The token is asked for, or read from stdin, so that it is in no shell's history. It is checked with
the service, and saved for you alone, outside the checkout. Commands and hooks use the repository's
token that was saved last, unless PROOFHOUSE_TOKEN is set.

Examples:
  $ proofhouse login --url https://proofhouse.example.com
  $ proofhouse login < token.txt
  $ proofhouse login --print`;

export default new Command("login")
  .summary("save a token for this service, or print a saved one")
  .option("--url <url>", "the service")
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
    const token = await readToken(url, isUnknown ? undefined : process.env.PROOFHOUSE_TOKEN);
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

async function readToken(url: string, exported = ""): Promise<string> {
  const typed = process.stdin.isTTY ? await askUnseen(`Token for ${url}: `) : readText("-");
  const token = typed.trim() || exported.trim();
  if (/^[!-~]+$/.test(token)) return token;
  throw usageError("Give one token, on stdin: `proofhouse login < token.txt`.");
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
