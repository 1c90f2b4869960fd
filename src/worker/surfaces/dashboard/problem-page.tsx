import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { routePath } from "hono/route";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { Problem } from "../../../core/problem.ts";
import { logError } from "../../platform/log.ts";
import { lackOfRoom } from "../../platform/storage/disk.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { nextOf, signInPage } from "./sign-in.tsx";
import { Layout } from "./ui/layout.tsx";
import { ProblemText } from "./ui/problems.tsx";
import { withQuery } from "./visit.ts";

const TITLES = new Map([
  [403, "Not allowed"],
  [404, "Not found"],
  [429, "Too many requests"],
  [500, "Something failed"],
]);

/** Whatever stops a page, told as a page. */
export async function problemPage(error: Error, c: Context<HonoEnv>): Promise<Response> {
  const problem = await asProblem(error, c);
  const { status, retry_after } = problem.document;
  c.status(status as ContentfulStatusCode);
  if (retry_after) c.header("retry-after", String(retry_after));
  if (status === 401) return c.html(await signInPage(c, problem));

  const title = TITLES.get(status) ?? "That did not work";
  const actor = c.get("caller")?.actor;
  const slug = c.get("repo")?.slug;
  return c.html(
    <Layout title={title} actor={actor} slug={slug} path={c.req.path} narrow>
      <h1>{title}</h1>
      <div class="lede">
        <ProblemText problem={problem.document} />
      </div>
      <p class="actions">
        <a class="button" href="/">
          Go to the overview
        </a>
        {(status === 403 || problem.document.code === "repo-not-found") && (
          <a href={withQuery("/sign-in", { next: nextOf(c) })}>Sign in as someone else</a>
        )}
      </p>
    </Layout>,
  );
}

async function asProblem(error: Error, c: Context<HonoEnv>): Promise<Problem> {
  if (error instanceof Problem) return error;
  // The check for cross-site posts is the only thing here that throws one.
  if (error instanceof HTTPException) {
    return Problem.forbidden("cross-site", "That form came from another site. Nothing was done.");
  }
  const request_id = c.get("requestId");
  logError(c.env, { request_id, route: `${c.req.method} ${routePath(c)}` }, error);
  const detail = `The service's log has the cause, under the request id \`${request_id}\`.`;
  return (await lackOfRoom(c.env, error)) ?? new Problem({ status: 500, code: "internal", detail });
}
