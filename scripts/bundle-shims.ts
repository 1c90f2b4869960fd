import { chmodSync, copyFileSync, mkdirSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";

const SHIMS = "src/cli/tests/shims";

/** These run under whichever Node the user's project has, which may be older than the CLI's. */
const FOR_ANY_NODE: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node12",
  outdir: "dist/shims",
  logLevel: "warning",
};

/** What `gates run` loads into test runners, to hear their results. */
export async function bundleShims(): Promise<void> {
  await Promise.all([
    build({
      ...FOR_ANY_NODE,
      entryPoints: [`${SHIMS}/preload.ts`, `${SHIMS}/go.ts`],
      outExtension: { ".js": ".cjs" },
      define: { "import.meta.dirname": "__dirname" },
      supported: { "dynamic-import": true },
    }),
    build({
      ...FOR_ANY_NODE,
      entryPoints: [`${SHIMS}/node-reporter.ts`],
      outExtension: { ".js": ".mjs" },
      format: "esm",
      target: "node18",
    }),
  ]);
  mkdirSync("dist/shims/bin", { recursive: true });
  copyFileSync(`${SHIMS}/go.sh`, "dist/shims/bin/go");
  chmodSync("dist/shims/bin/go", 0o755);
}
