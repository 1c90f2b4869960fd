import { type Context, Hono } from "hono";
import { Problem } from "../../../core/problem.ts";
import {
  authenticate,
  authenticateSubject,
  bearerToken,
} from "../../platform/access/authenticate.ts";
import type { Caller } from "../../platform/access/caller.ts";
import { jsonBody } from "../../platform/json-body.ts";
import { readBody } from "../http/body.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { OAUTH_PATHS } from "./oauth-paths.ts";
import { loadOauth, offersOauth } from "./oauth-routes.ts";

/** As the OAuth library writes its tokens. Ours have no colon. */
const OAUTH_TOKEN = /^[^:]+:[^:]+:[^:]+$/;

export const mcp = new Hono<HonoEnv>();

// A refusal says where OAuth begins, which is how a client with no token finds it.
mcp.use(async (c, next) => {
  await next();
  const url = new URL(c.req.url);
  if (c.res.status !== 401 || !offersOauth(url)) return;
  const metadata = url.origin + OAUTH_PATHS.resourceMetadata;
  c.res.headers.set("www-authenticate", `Bearer resource_metadata="${metadata}"`);
});

mcp.all("/", async (c) => {
  const request = c.req.raw;
  const { headers } = request;
  const { origin } = new URL(request.url);
  // Only browsers send an Origin, and no other site's page has any business here.
  if ((headers.get("origin") ?? origin) !== origin) {
    throw Problem.forbidden("origin-refused", "Pages from other origins cannot use MCP.");
  }

  const caller = await callerOf(c, origin);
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

async function callerOf(c: Context<HonoEnv>, origin: string): Promise<Caller> {
  const token = bearerToken(c.req.raw.headers);
  const isOauth = token && OAUTH_TOKEN.test(token) && offersOauth(new URL(origin));
  if (!isOauth) return authenticate(c.env, token, { origin });
  const { subjectOfToken } = await loadOauth(c);
  return authenticateSubject(c.env, await subjectOfToken(c.env, origin, token));
}
