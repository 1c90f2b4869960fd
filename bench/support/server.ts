// Runs in a process of its own, so that a busy benchmark never holds up Miniflare's own side.

import { resolve } from "node:path";
import { bundleWorker } from "../../scripts/bundle-worker.ts";
import { startMiniflare } from "../../src/cli/serve/local-service.ts";
import { tempFolder } from "../../test/support/checkout.ts";
import { ROOT_TOKEN } from "../../test/support/service.ts";

const script = resolve("dist/bench/worker.js");
await bundleWorker("bench/support/floors-worker.ts", script);

const serving = await startMiniflare({
  packageRoot: resolve("."),
  script,
  port: 0,
  state: tempFolder(),
  variables: { PROOFHOUSE_ADMIN_TOKEN: ROOT_TOKEN, PROOFHOUSE_LOG: "debug" },
  extend: ({ durableObjects, workflows, ...rest }) => ({
    ...rest,
    durableObjects: {
      ...durableObjects,
      FLOOR_OBJECT: { className: "FloorObject", useSQLite: true },
    },
    workflows: { ...workflows, FLOOR_WORKFLOW: { name: "floor", className: "FloorWorkflow" } },
  }),
});
process.send?.(serving.url);
process.on("disconnect", () => serving.stop());
