import { type Context, Hono } from "hono";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem, tolerate } from "../../../core/problem.ts";
import { findApp } from "../../platform/registry/github-app.ts";
import { spendLink } from "../../platform/registry/sessions.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { readForm } from "./fields.ts";
import { signIn, signOut } from "./session.ts";
import { Layout } from "./ui/layout.tsx";
import { Command } from "./ui/values.tsx";
import { withQuery } from "./visit.ts";

export const signInRoutes = new Hono<HonoEnv>()
  .get("/sign-in", async (c) => c.html(await signInPage(c)))
  .post("/sign-in", async (c) => {
    const { token = "" } = await readForm(c.req.raw);
    await signIn(c, sha256Hex(token));
    return c.redirect(nextOf(c), 303);
  })
  .get("/sign-in/:link", async (c) => {
    const subject = await spendLink(c.env, c.req.param("link"));
    if (!subject) {
      const detail = "That link has expired or was already used. `proofhouse open` makes another.";
      throw Problem.unauthenticated("link-spent", detail);
    }
    await signIn(c, subject);
    return c.redirect(nextOf(c), 303);
  })
  .post("/sign-out", async (c) => {
    await signOut(c);
    return c.redirect("/sign-in", 303);
  });

const RETURNED_TO = /^\/(r\/|github$|oauth\/authorize$)/;

/** Where to go once signed in. It is only ever one of our own pages. */
export function nextOf(c: Context): string {
  const asked = RETURNED_TO.test(c.req.path) ? c.req.url : c.req.query("next");
  const url = URL.parse(asked ?? "/", c.req.url);
  return url && RETURNED_TO.test(url.pathname) ? url.pathname + url.search : "/";
}

export async function signInPage(c: Context<HonoEnv>, problem?: Problem): Promise<string> {
  const next = nextOf(c);
  // An App whose credentials cannot be read must not keep root from signing in to mend that.
  const app = await findApp(c.env).catch(tolerate("secret-unreadable"));
  const isFirstVisit = problem?.document.code === "session-missing";
  return (
    <Layout title="Sign in" problem={isFirstVisit ? undefined : problem?.document} narrow>
      <h1>Sign in</h1>
      <p class="lede">See what your agents proved, and what waits for you.</p>
      {app && (
        <p class="actions">
          <a class="button primary" href={withQuery("/sign-in/github", { next })}>
            Sign in with GitHub
          </a>
        </p>
      )}
      <form class="card padded form" method="post" action={withQuery("/sign-in", { next })}>
        <label class="field">
          <span>Token</span>
          <input name="token" type="password" autocomplete="current-password" required />
        </label>
        <button type="submit" class={app ? undefined : "primary"}>
          Sign in
        </button>
      </form>
      <p class="muted">Or, from a checkout that is already set up:</p>
      <Command>proofhouse open</Command>
    </Layout>
  );
}
