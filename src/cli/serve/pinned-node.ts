import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { EXIT, usageError } from "../exit.ts";

export const OPTIONAL_PARTS_MISSING =
  "`serve` needs the package's optional dependencies. Install it again without --omit=optional.";

/** Miniflare's own floor. */
export function nodeCanServe(): boolean {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  return major > 22 || (major === 22 && minor >= 19);
}

/** Runs this same command line under the Node that the package brings, and gives its exit code. */
export async function rerunOnPinnedNode(): Promise<number> {
  const child = spawn(pinnedNode(), process.argv.slice(1), {
    stdio: ["inherit", "inherit", "inherit", "ipc"],
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => child.kill(signal));
  }
  const [code] = await once(child, "exit");
  return code ?? EXIT.unjudged;
}

/** For the process that `rerunOnPinnedNode` starts. Its channel closes even on `kill -9`. */
export function exitWithParent(): void {
  process.on("disconnect", () => process.exit(EXIT.unjudged));
  if (process.connected === false) process.exit(EXIT.unjudged);
  process.channel?.unref();
}

function pinnedNode(): string {
  const system = process.platform === "win32" ? "win" : process.platform;
  const name = Object.keys(manifest.optionalDependencies).find((dependency) =>
    dependency.endsWith(`-${system}-${process.arch}`),
  );
  try {
    const folder = dirname(require.resolve(`${name}/package.json`));
    return join(folder, "bin", system === "win" ? "node.exe" : "node");
  } catch {
    throw usageError(OPTIONAL_PARTS_MISSING);
  }
}
