import type { Plugin } from "esbuild";
import { isRaw, type Operation } from "../src/api/operation.ts";
import { operations } from "../src/api/operations.ts";

/**
 * The client validates nothing: of an operation it reads only the route, the roles and whether each
 * side is JSON. Building every schema would take most of a command's start, so the CLI gets just that.
 */
export const routesOnly: Plugin = {
  name: "routes-only",
  setup(bundler) {
    bundler.onLoad({ filter: /src[\\/]api[\\/]operations\.ts$/ }, () => {
      const routes = Object.entries<Operation>(operations).map(([name, operation]) => {
        const { method, path, roles, body, output } = operation;
        const rawOnly = (shape: Operation["output"]): object => (isRaw(shape) ? shape : {});
        return [
          name,
          { method, path, roles, body: body && rawOnly(body), output: rawOnly(output) },
        ];
      });
      return {
        contents: `export const operations = ${JSON.stringify(Object.fromEntries(routes))};`,
      };
    });
  },
};
