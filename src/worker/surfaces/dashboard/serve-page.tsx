import type { Context, Handler } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { Problem } from "../../../core/problem.ts";
import { repoFor } from "../../platform/access/authorize.ts";
import type { Caller } from "../../platform/access/caller.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { localCalls } from "../operations.ts";
import { takeCookie, writeCookie } from "./cookies.ts";
import { fieldsOf, readForm } from "./fields.ts";
import { signedIn } from "./session.ts";
import { Layout } from "./ui/layout.tsx";
import { type Page, type Visit, VisitContext } from "./visit.ts";

/** Shows a page, or takes one of its forms. A page that is about access is made from the request. */
export function servePage(source: Page | ((c: Context<HonoEnv>) => Page)): Handler<HonoEnv> {
  return async (c) => {
    const visit = await visitOf(c);
    const page = typeof source === "function" ? source(c) : source;
    if (c.req.method === "POST") return takeForm(c, page, visit);
    // A refresh in the background must not use up another tab's confirmation.
    const isRefresh = c.req.header("sec-fetch-dest") === "empty";
    return render(c, page, visit, isRefresh ? undefined : takeCookie(c, "notice"));
  };
}

export function callsOf(c: Context<HonoEnv>, caller: Caller, slug = ""): Visit["calls"] {
  const { origin } = new URL(c.req.url);
  return localCalls({ env: c.env, origin, headers: new Headers() }, caller, slug);
}

async function visitOf(c: Context<HonoEnv>): Promise<Visit> {
  const { owner, name, id = "" } = c.req.param();
  const named = owner && `${owner}/${name}`;
  const caller = await signedIn(c, named);
  const repo = named ? await repoFor(c.env, caller, named) : undefined;
  c.set("repo", repo);
  const slug = repo?.slug ?? "";
  const url = new URL(c.req.url);
  const calls = callsOf(c, caller, slug);
  return {
    calls,
    actor: caller.actor,
    slug,
    url,
    id,
    query: fieldsOf(url.searchParams),
  };
}

async function takeForm(c: Context<HonoEnv>, page: Page, visit: Visit): Promise<Response> {
  const fields = await readForm(c.req.raw);
  const action = new Map(Object.entries(page.actions ?? {})).get(fields.action ?? "");
  if (!action) throw Problem.invalid("unknown-action", "This page has no such form.");

  try {
    const { notice, next, secret } = await action(visit, fields);
    if (secret) return await render(c, page, { ...visit, secret }, notice);
    if (notice) writeCookie(c, "notice", notice);
    return c.redirect(next ?? visit.url.pathname + visit.url.search, 303);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    c.status(error.document.status as ContentfulStatusCode);
    return render(c, page, { ...visit, refused: { fields, problem: error.document } });
  }
}

async function render(
  c: Context<HonoEnv>,
  page: Page,
  visit: Visit,
  notice?: string,
): Promise<Response> {
  const { title, body, live } = await page.view(visit);
  const { actor, slug, url, refused } = visit;
  return c.html(
    <VisitContext value={visit}>
      <Layout
        title={title}
        live={live}
        actor={actor}
        slug={slug}
        notice={notice}
        path={url.pathname}
        problem={refused?.problem}
      >
        {body}
      </Layout>
    </VisitContext>,
  );
}
