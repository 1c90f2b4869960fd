// What only the package needs: its exports, their types, and its own Miniflare. `npm run build`
// does not wait for these.

import { build } from "esbuild";
import { copyMiniflare } from "./copy-miniflare.ts";
import { tsc } from "./tools.ts";

copyMiniflare();

await build({
  entryPoints: ["src/index.ts"],
  outfile: "dist/index.js",
  bundle: true,
  format: "esm",
  target: "node20",
  // The types refer to zod, so it is installed anyway.
  external: ["zod"],
  logLevel: "warning",
});
process.exitCode = tsc(["--project", "src/tsconfig.library.json"]).status ?? 1;
