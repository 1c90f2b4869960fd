import { build } from "esbuild";
import { plainFields } from "./plain-fields.ts";

/** Bundles a Worker as wrangler would. The benchmarks use it for one that wraps the product's. */
export async function bundleWorker(entry: string, outfile: string): Promise<void> {
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: { ".sql": "text", ".css": "text", ".browser.js": "text" },
    plugins: [plainFields],
    logLevel: "warning",
  });
}
