import type { Context, Handler } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import { repoFor } from "../../platform/access/authorize.ts";
import type { Caller } from "../../platform/access/caller.ts";
import type { Idempotency } from "../../platform/durable-objects.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { localCalls } from "../operations.ts";
import { takeCookie, writeCookie } from "./cookies.ts";
import { fieldsOf, readForm } from "./fields.ts";
import { signedIn } from "./session.ts";
import { Layout } from "./ui/layout.tsx";
import { type Notice, type Page, type Visit, VisitContext } from "./visit.ts";

/** Shows a page, or takes one of its forms. A page that is about access is made from the request. */
export function servePage(source: Page | ((c: Context<HonoEnv>) => Page)): Handler<HonoEnv> {
  return async (c) => {
    const { visit, caller } = await visitOf(c);
    const page = typeof source === "function" ? source(c) : source;
    if (c.req.method === "POST") return takeForm(c, page, visit, caller);
    // A refresh in the background must not use up another tab's confirmation.
    const isRefresh = c.req.header("sec-fetch-dest") === "empty";
    return render(c, page, visit, isRefresh ? undefined : takeNotice(c));
  };
}

export function callsOf(
  c: Context<HonoEnv>,
  caller: Caller,
  slug = "",
  idempotency?: Idempotency,
): Visit["calls"] {
  const { origin } = new URL(c.req.url);
  const exchange = { env: c.env, origin, headers: new Headers() };
  return localCalls(exchange, caller, slug, { lacksObjects: true, idempotency });
}

async function visitOf(c: Context<HonoEnv>): Promise<{ visit: Visit; caller: Caller }> {
  const { owner, name, id = "" } = c.req.param();
  const named = owner && `${owner}/${name}`;
  const caller = await signedIn(c, named);
  const repo = named ? await repoFor(c.env, caller, named) : undefined;
  c.set("repo", repo);
  const slug = repo?.slug ?? "";
  const url = new URL(c.req.url);
  const calls = callsOf(c, caller, slug);
  const query = fieldsOf(url.searchParams);
  return { visit: { calls, actor: caller.actor, slug, url, id, query }, caller };
}

async function takeForm(
  c: Context<HonoEnv>,
  page: Page,
  visit: Visit,
  caller: Caller,
): Promise<Response> {
  const fields = await readForm(c.req.raw);
  const action = new Map(Object.entries(page.actions ?? {})).get(fields.action ?? "");
  if (!action) throw Problem.invalid("unknown-action", "This page has no such form.");

  // A double click sends one form twice, with the `once` that it was made with.
  const key = sha256Hex(JSON.stringify([caller.actor.id, visit.url.pathname, fields]));
  const calls = callsOf(c, caller, visit.slug, fields.once ? { key, fingerprint: "" } : undefined);
  try {
    const { notice: text, surprising, next, secret } = await action({ ...visit, calls }, fields);
    const notice = text ? ({ text, tone: surprising ? "warn" : "pass" } as const) : undefined;
    if (secret) return await render(c, page, { ...visit, secret }, notice);
    if (notice) writeCookie(c, "notice", `${notice.tone} ${notice.text}`);
    return c.redirect(next ?? visit.url.pathname + visit.url.search, 303);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    c.status(error.document.status as ContentfulStatusCode);
    const refused = { fields, problem: error.document, labels: new Map() };
    return render(c, page, { ...visit, refused });
  }
}

function takeNotice(c: Context<HonoEnv>): Notice | undefined {
  const [, tone, text] = /^(pass|warn) (.+)/s.exec(takeCookie(c, "notice") ?? "") ?? [];
  return text ? { text, tone: tone as Notice["tone"] } : undefined;
}

async function render(
  c: Context<HonoEnv>,
  page: Page,
  visit: Visit,
  notice?: Notice,
): Promise<Response> {
  const { title, body, live } = await page.view(visit);
  const { actor, slug, url, refused } = visit;
  // The banner comes first on the page, and needs the labels that the form's fields give it.
  if (refused) await (<VisitContext value={visit}>{body}</VisitContext>).toString();
  return c.html(
    <VisitContext value={visit}>
      <Layout
        title={title}
        live={live}
        actor={actor}
        slug={slug}
        notice={notice}
        path={url.pathname}
        refused={refused}
      >
        {body}
      </Layout>
    </VisitContext>,
  );
}
