import { Hono } from "hono";
import { Problem } from "../../../core/problem.ts";
import { authenticate, bearerToken } from "../../platform/access/authenticate.ts";
import { jsonBody } from "../../platform/json-body.ts";
import { readBody } from "../http/body.ts";
import type { HonoEnv } from "../http/hono-env.ts";

export const mcp = new Hono<HonoEnv>().all("/", async (c) => {
  const request = c.req.raw;
  const { headers } = request;
  const { origin } = new URL(request.url);
  // Only browsers send an Origin, and no other site's page has any business here.
  if ((headers.get("origin") ?? origin) !== origin) {
    throw Problem.forbidden("origin-refused", "Pages from other origins cannot use MCP.");
  }

  const caller = await authenticate(c.env, bearerToken(headers), { origin });
  const { repo } = caller;
  c.set("caller", caller);
  c.set("repo", repo);
  if (!repo) {
    const remedy = "Use an agent token, such as the one that `proofhouse login --print` gives.";
    throw Problem.forbidden("root-token", `The root token names no repository. ${remedy}`);
  }

  const message = request.method === "POST" ? jsonBody(await readBody(request)) : undefined;
  // A batch would be many calls for the price of one, and the protocol has since dropped them.
  if (Array.isArray(message)) throw Problem.unreadable("batch", "Send one message at a time.");

  // The SDK builds all its schemas as it loads, which no other request should wait for.
  const { serveMcp } = await import("./server.ts");
  const exchange = { env: c.env, origin, headers };
  return serveMcp(request, message, { exchange, caller, repo, requestId: c.get("requestId") });
});
