import { type SpawnSyncOptions, type SpawnSyncReturns, spawnSync } from "node:child_process";
import { join } from "node:path";

const QUIET = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  X_LOCAL_OBSERVABILITY: "false",
  // Otherwise a storage explorer, with no authentication, answers on the service's own port.
  X_LOCAL_EXPLORER: "false",
};

/** Runs a package's script on this Node. By name it is a `.cmd` on Windows, which needs a shell. */
function tool(script: string, variables: Record<string, string> = {}) {
  const path = join(import.meta.dirname, "../node_modules", script);
  return (args: readonly string[], options: SpawnSyncOptions = {}): SpawnSyncReturns<string> =>
    spawnSync(process.execPath, [path, ...args], {
      stdio: "inherit",
      ...options,
      encoding: "utf8",
      env: { ...process.env, ...variables, ...options.env },
    });
}

export const tsc = tool("typescript/bin/tsc");
export const wrangler = tool("wrangler/bin/wrangler.js", QUIET);
