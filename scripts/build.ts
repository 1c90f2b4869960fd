import { bundleCli } from "./bundle-cli.ts";
import { bundleShims } from "./bundle-shims.ts";
import { bundleWorker } from "./bundle-worker.ts";
import { writeNotices } from "./notices.ts";

/** The package carries these whole, beside its bundles. */
const COPIED = ["node_modules/miniflare", "node_modules/undici"];

const bundled = await Promise.all([
  bundleWorker("src/worker/index.ts", "dist/worker.js"),
  bundleCli(),
]);
await bundleShims();
writeNotices([...bundled.flat(), ...COPIED], "dist/THIRD-PARTY-NOTICES.txt");
