import { build } from "esbuild";

/** Bundles a Worker as wrangler would, and gives the files that went into it. */
export async function bundleWorker(entry: string, outfile: string): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: { ".sql": "text", ".css": "text", ".browser.js": "text" },
    logLevel: "warning",
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}
