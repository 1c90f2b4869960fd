import { join } from "node:path";
import { Command } from "@commander-js/extra-typings";
import { usageError } from "../exit.ts";
import { print } from "../output.ts";
import { DEFAULT_PORT } from "../serve/address.ts";
import { startMiniflare } from "../serve/local-service.ts";
import { exitWithParent, nodeCanServe, rerunOnPinnedNode } from "../serve/pinned-node.ts";
import { claimStateFolder, keptSecret, stateFolder } from "../serve/state.ts";

const HELP = `
Environment:
  PORT                    the port on 127.0.0.1 (${DEFAULT_PORT}; 0 takes a free one)
  PROOFHOUSE_STATE        the folder for all data (~/.local/state/proofhouse)
  PROOFHOUSE_ADMIN_TOKEN  the root token (made, kept and shown if unset)
  PROOFHOUSE_RATE_LIMIT   requests a minute for each token (no limit)

Example:
  $ PORT=9000 proofhouse serve`;

export default new Command("serve")
  .summary("run the whole service on this machine")
  .addHelpText("after", HELP)
  .action(async () => {
    if (nodeCanServe()) await serve();
    else process.exitCode = await rerunOnPinnedNode();
  });

async function serve(): Promise<void> {
  const port = wholeNumber("PORT", 65_535) ?? DEFAULT_PORT;
  const rateLimit = wholeNumber("PROOFHOUSE_RATE_LIMIT", Number.MAX_SAFE_INTEGER);
  exitWithParent();
  await claimStateFolder();
  const givenToken = process.env.PROOFHOUSE_ADMIN_TOKEN;
  const rootToken = givenToken || keptSecret("admin-token", "ph_root_");
  const ours = Object.entries(process.env).filter(([name]) => name.startsWith("PROOFHOUSE_"));

  // This runs from its bundle, in dist/cli.
  const packageRoot = join(import.meta.dirname, "../..");
  const miniflare = await startMiniflare({
    packageRoot,
    script: join(packageRoot, "dist/worker.js"),
    port,
    state: stateFolder(),
    rateLimit,
    variables: {
      ...Object.fromEntries(ours),
      PROOFHOUSE_ADMIN_TOKEN: rootToken,
      PROOFHOUSE_SECRET_KEY: process.env.PROOFHOUSE_SECRET_KEY || keptSecret("secret-key"),
    },
  });

  const url = (await miniflare.ready).origin;
  const token = givenToken ? "$PROOFHOUSE_ADMIN_TOKEN" : rootToken;
  const link = process.env.npm_lifecycle_event === "start" ? "run `npm link` here, and then " : "";
  // The token is set for one command, so that an agent started from that shell is not root.
  print(`Proofhouse is serving at ${url}
Its data is in ${stateFolder()}

Next, ${link}in a repository's checkout:
  PROOFHOUSE_URL=${url} PROOFHOUSE_TOKEN=${token} proofhouse init`);
}

function wholeNumber(name: string, max: number): number | undefined {
  const text = process.env[name];
  if (!text) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw usageError(`${name} is "${text}", and must be a whole number up to ${max}.`);
}
