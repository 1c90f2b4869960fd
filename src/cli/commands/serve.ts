import { join } from "node:path";
import { Command, Option } from "@commander-js/extra-typings";
import { isLoopback, publicUrlSchema } from "../../core/base-url.ts";
import { MAX_LINK_SECONDS } from "../../core/joining.ts";
import { usageError } from "../exit.ts";
import { print, warn } from "../output.ts";
import { DEFAULT_PORT, HOST } from "../serve/address.ts";
import { listenableAddress } from "../serve/listen.ts";
import { startMiniflare } from "../serve/local-service.ts";
import { exitWithParent, nodeCanServe, rerunOnPinnedNode } from "../serve/pinned-node.ts";
import { claimStateFolder, keptSecret, stateFolder } from "../serve/state.ts";
import { clientFor } from "../service-client.ts";

const HELP = `
Environment:
  PORT                    the port (${DEFAULT_PORT}; 0 takes a free one)
  PROOFHOUSE_STATE        the folder for all data (~/.local/state/proofhouse)
  PROOFHOUSE_ADMIN_TOKEN  the root token (made, kept and shown if unset)
  PROOFHOUSE_RATE_LIMIT   requests a minute for each token (no limit)

Examples:
  $ PORT=9000 proofhouse serve
  $ proofhouse serve --public-url https://proofhouse.example.com   # behind a TLS proxy`;

export default new Command("serve")
  .summary("run the whole service on this machine")
  .option("--host <address>", "the address to listen on, such as 0.0.0.0 for all", HOST)
  .addOption(
    new Option("--public-url <url>", "the address at which people reach it").env(
      "PROOFHOUSE_PUBLIC_URL",
    ),
  )
  .addHelpText("after", HELP)
  .action(async (options) => {
    if (nodeCanServe()) await serve(options);
    else process.exitCode = await rerunOnPinnedNode();
  });

async function serve(options: { host: string; publicUrl?: string }): Promise<void> {
  const publicUrl = options.publicUrl && checkedUrl(options.publicUrl);
  const host = await listenableAddress(options.host);
  const port = wholeNumber("PORT", 65_535) ?? DEFAULT_PORT;
  const rateLimit = wholeNumber("PROOFHOUSE_RATE_LIMIT", Number.MAX_SAFE_INTEGER);
  exitWithParent();
  await claimStateFolder();
  const givenToken = process.env.PROOFHOUSE_ADMIN_TOKEN;
  const rootToken = givenToken || keptSecret("admin-token", "ph_root_");
  const ours = Object.entries(process.env).filter(([name]) => name.startsWith("PROOFHOUSE_"));

  // This runs from its bundle, in dist/cli.
  const packageRoot = join(import.meta.dirname, "../..");
  const { url } = await startMiniflare({
    packageRoot,
    script: join(packageRoot, "dist/worker.js"),
    host,
    port,
    state: stateFolder(),
    rateLimit,
    variables: {
      ...Object.fromEntries(ours),
      PROOFHOUSE_PUBLIC_URL: publicUrl ?? "",
      PROOFHOUSE_ADMIN_TOKEN: rootToken,
      PROOFHOUSE_SECRET_KEY: process.env.PROOFHOUSE_SECRET_KEY || keptSecret("secret-key"),
    },
  });

  const isNpmStart = process.env.npm_lifecycle_event === "start";
  const address = publicUrl || url;
  const lines = [`Proofhouse is serving at ${url}`, `Its data is in ${stateFolder()}`];
  // Whoever keeps the root token out of a service's log must not find a way in there either.
  if (!givenToken || isNpmStart || process.stdout.isTTY) {
    const root = clientFor({ url, repo: undefined, token: rootToken });
    const { path } = await root.createSignInLink({ body: { expires_in: MAX_LINK_SECONDS } });
    lines.push(
      "",
      "Sign in to the dashboard as root. The link works once, within a day:",
      `  ${address}${path}`,
    );
  }
  const token = givenToken ? "$PROOFHOUSE_ADMIN_TOKEN" : rootToken;
  // The token is set for one command, so that an agent started from that shell is not root.
  lines.push(
    "",
    `Next, ${isNpmStart ? "run `npm link` here, and then " : ""}in a repository's checkout:`,
    `  PROOFHOUSE_URL=${address} PROOFHOUSE_TOKEN=${token} proofhouse init`,
  );
  print(lines.join("\n"));
  if (!isLoopback({ hostname: host }) && !address.startsWith("https:")) {
    warn(
      "\nTokens will cross the network unencrypted. Put a TLS proxy in front, and give its address as --public-url.",
    );
  }
}

function checkedUrl(text: string): string {
  const url = publicUrlSchema.safeParse(text).data;
  if (url) return url;
  throw usageError(
    `The public URL is "${text}", and must be such as https://proofhouse.example.com, with no path.`,
  );
}

function wholeNumber(name: string, max: number): number | undefined {
  const text = process.env[name];
  if (!text) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw usageError(`${name} is "${text}", and must be a whole number up to ${max}.`);
}
