import { type Context, Hono } from "hono";
import { KIB } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import { countRequest } from "../../platform/access/authenticate.ts";
import { readBody } from "../http/body.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { OAUTH_PATHS } from "./oauth-paths.ts";

const MAX_BODY_BYTES = 16 * KIB;

export const oauthRoutes = new Hono<HonoEnv>()
  .get(OAUTH_PATHS.resourceMetadata, (c) => {
    const origin = requireOauth(c);
    return c.json({
      resource: origin + OAUTH_PATHS.resource,
      resource_name: "Proofhouse",
      authorization_servers: [origin],
      bearer_methods_supported: ["header"],
    });
  })
  .get(OAUTH_PATHS.serverMetadata, delegate)
  .post(OAUTH_PATHS.token, delegate)
  .post(OAUTH_PATHS.register, async (c) => {
    // Anyone may register, so all of them share one rate.
    await countRequest(c.env, "oauth-registration");
    return delegate(c);
  });

/** OAuth 2.1 allows plain HTTP only on loopback. */
export function offersOauth({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** Loaded late, so that requests which have no use for the library do not wait for it. */
export function loadOauth(c: Context): Promise<typeof import("./oauth.ts")> {
  requireOauth(c);
  return import("./oauth.ts");
}

function requireOauth(c: Context): string {
  const url = new URL(c.req.url);
  if (offersOauth(url)) return url.origin;
  const detail = "OAuth needs HTTPS. Put a TLS proxy in front, and set PROOFHOUSE_PUBLIC_URL.";
  throw Problem.notFound("oauth-refused", detail);
}

async function delegate(c: Context<HonoEnv>): Promise<Response> {
  const { serverAt } = await loadOauth(c);
  const { method, headers, url } = c.req.raw;
  const body = method === "POST" ? await readBody(c.req.raw, MAX_BODY_BYTES) : undefined;
  const request = new Request(url, { method, headers, body });
  return serverAt(new URL(url).origin).fetch(request, c.env, c.executionCtx as ExecutionContext);
}
