import { readFileSync } from "node:fs";
import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import { workerOptions } from "./src/cli/serve/worker-options.ts";

const TEXT_MODULE = /\.(sql|browser\.js)$/;
const IN_WORKERD = "test/**/*.workerd.test.ts";

/** Tests in Node. Those that say so share one running service, each with its own repository. */
function project(name: string, folders: string[], { service = true } = {}) {
  const globalSetup = service ? ["test/support/setup-service.ts"] : [];
  const include = folders.map((folder) => `test/${folder}/**/*.test.ts`);
  return { test: { name, include, exclude: [IN_WORKERD], globalSetup, ...patience } };
}

const patience = { testTimeout: 120_000, hookTimeout: 120_000 };

/** Tests that run inside the Worker, to reach a Durable Object's own storage. */
const workerd: TestProjectInlineConfiguration = {
  plugins: [
    { name: "text-modules", load: (id) => (TEXT_MODULE.test(id) ? asText(id) : undefined) },
    cloudflareTest({
      main: "src/worker/index.ts",
      miniflare: {
        ...workerOptions("wrangler.toml"),
        bindings: { PROOFHOUSE_ADMIN_TOKEN: "root" },
      },
    }),
  ],
  test: { name: "workerd", include: [IN_WORKERD], ...patience },
};

function asText(path: string): string {
  return `export default ${JSON.stringify(readFileSync(path, "utf8"))};`;
}

export default defineConfig({
  test: {
    globalSetup: "test/support/setup-scratch.ts",
    maxWorkers: 2,
    projects: [
      project("core", ["core"], { service: false }),
      project("service", ["api", "cli", "client", "worker", "e2e"]),
      workerd,
      project("conformance", ["conformance"]),
      project("runners", ["runners"]),
      project("faults", ["faults"]),
      project("browser", ["browser"]),
      project("package", ["package"]),
      project("hosting", ["hosting"]),
      project("live", ["live"]),
    ],
  },
});
