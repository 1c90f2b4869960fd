import { type Context, Hono, type Next } from "hono";
import { matchedRoutes } from "hono/route";
import { publicUrlSchema } from "../../../core/base-url.ts";
import { Problem } from "../../../core/problem.ts";
import { type LogFields, logError, logInfo } from "../../platform/log.ts";
import { lackOfRoom } from "../../platform/storage/disk.ts";
import { dashboard } from "../dashboard/routes.ts";
import { oauthRoutes } from "../mcp/oauth-routes.ts";
import { mcp } from "../mcp/routes.ts";
import { discardBody } from "./body.ts";
import type { HonoEnv } from "./hono-env.ts";
import { problemResponse } from "./problem-response.ts";
import { mountOperations } from "./routes.ts";

export const app = new Hono<HonoEnv>();

app.use(frame);
mountOperations(app);
app.route("/mcp", mcp);
app.route("/", oauthRoutes);
app.route("/", dashboard);

app.notFound((c) => {
  const detail = "There is no such route. /openapi.json lists them.";
  return problemResponse(Problem.notFound("route-not-found", detail), c.get("requestId"));
});

app.onError(async (error, c) => {
  if (error instanceof Problem) return problemResponse(error, c.get("requestId"));
  logError(c.env, fieldsOf(c), error);
  const detail = "The service failed. Its log has the cause, under this request's id.";
  const problem =
    (await lackOfRoom(c.env, error)) ?? new Problem({ status: 500, code: "internal", detail });
  return problemResponse(problem, c.get("requestId"));
});

/** What every request passes through: its id, the deployment's readiness, and the log. */
async function frame(c: Context<HonoEnv>, next: Next): Promise<void> {
  c.set("requestId", crypto.randomUUID());
  if (!c.env.PROOFHOUSE_ADMIN_TOKEN) {
    const detail = "This deployment has no root token. Set the secret PROOFHOUSE_ADMIN_TOKEN.";
    throw Problem.unavailable("not-configured", detail);
  }
  if (
    c.env.PROOFHOUSE_PUBLIC_URL &&
    !publicUrlSchema.safeParse(c.env.PROOFHOUSE_PUBLIC_URL).success
  ) {
    const detail =
      "PROOFHOUSE_PUBLIC_URL must be such as https://proofhouse.example.com, with no path.";
    throw Problem.unavailable("not-configured", detail);
  }
  const started = Date.now();
  await next();
  c.res.headers.set("x-request-id", c.get("requestId"));

  const { status } = c.res;
  if (status >= 400) await discardBody(c.req.raw).catch(() => {});
  const code = c.error instanceof Problem ? c.error.document.code : undefined;
  const failed = status >= 400 && code !== "objects-missing";
  if (failed || c.env.PROOFHOUSE_LOG === "requests") {
    logInfo({ ...fieldsOf(c), status, code, ms: Date.now() - started });
  }
}

function fieldsOf(c: Context<HonoEnv>): LogFields {
  const route = matchedRoutes(c).find(({ path }) => !path.endsWith("*"));
  return {
    request_id: c.get("requestId"),
    // The route's pattern, since a path or a query can hold anything.
    route: `${c.req.method} ${route?.path ?? "/*"}`,
    repo: c.get("repo")?.slug,
    actor: c.get("caller")?.actor.id,
  };
}
