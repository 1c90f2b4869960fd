// Driven by the router's own list, so that a route which is no operation cannot be left out either.

import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import { PATH_PARAMETER } from "../../../src/api/operation.ts";
import { operations } from "../../../src/api/operations.ts";
import { app } from "../../../src/worker/surfaces/http/app.ts";

const ORIGIN = "https://proofhouse.example";
/** Each needs a secret of its own, or tells nothing. */
const OPEN = /^\/(assets\/|sign-in$|sign-out$|join\/|\.well-known\/|oauth\/(token|register)$)/;

const apiPaths = new Set(
  Object.values(operations).map(({ path }) => path.replace(PATH_PARAMETER, ":$1")),
);
const routes = app.routes
  .filter(({ method, path }) => method !== "ALL" && !apiPaths.has(path))
  .filter(({ path }) => !OPEN.test(path) && !path.endsWith("*"));

vi.spyOn(console, "log").mockImplementation(() => {});

test("every other page refuses a stranger, and a session that does not exist", async () => {
  expect(routes.map(({ path }) => path)).toContain("/oauth/authorize");
  for (const { method, path } of routes) {
    for (const cookie of ["", "__Host-proofhouse-session=unknown"]) {
      const init = { method, headers: { origin: ORIGIN, cookie } };
      const { status } = await app.request(ORIGIN + path.replace(/:\w+/g, "x"), init, env);
      expect([method, path, status]).toEqual([method, path, 401]);
    }
  }
});

test("every form refuses another site", async () => {
  const forms = app.routes.filter(({ method, path }) => method === "POST" && !apiPaths.has(path));
  for (const { path } of forms.filter(({ path }) => !/^\/oauth\/(token|register)/.test(path))) {
    const init = { method: "POST", headers: { origin: "https://elsewhere.example" } };
    const { status } = await app.request(ORIGIN + path.replace(/:\w+/g, "x"), init, env);
    expect([path, status]).toEqual([path, 403]);
  }
});

test("over plain HTTP to another machine, OAuth is not offered", async () => {
  const at = (path: string) => app.request(`http://proofhouse.example${path}`, {}, env);
  expect((await at("/.well-known/oauth-authorization-server")).status).toBe(404);
  expect((await at("/mcp")).headers.get("www-authenticate")).toBe("Bearer");
});
