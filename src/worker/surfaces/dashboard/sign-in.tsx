import { type Context, Hono } from "hono";
import type { Child } from "hono/jsx";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import { spendLink } from "../../platform/registry/sessions.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { readForm } from "./fields.ts";
import { signIn, signOut } from "./session.ts";
import { Layout } from "./ui/layout.tsx";
import { Command } from "./ui/values.tsx";
import { withQuery } from "./visit.ts";

export const signInRoutes = new Hono<HonoEnv>()
  .get("/sign-in", (c) => c.html(<SignIn next={nextOf(c)} />))
  .post("/sign-in", async (c) => {
    const { token = "" } = await readForm(c.req.raw);
    await signIn(c, sha256Hex(token));
    return c.redirect(nextOf(c), 303);
  })
  .get("/sign-in/:link", async (c) => {
    const tokenHash = await spendLink(c.env, c.req.param("link"));
    if (!tokenHash) {
      const detail = "That link has expired or was already used. `proofhouse open` makes another.";
      throw Problem.unauthenticated("link-spent", detail);
    }
    await signIn(c, tokenHash);
    return c.redirect(nextOf(c), 303);
  })
  .post("/sign-out", async (c) => {
    await signOut(c);
    return c.redirect("/sign-in", 303);
  });

/** Where to go once signed in. It is only ever one of our own pages. */
export function nextOf(c: Context): string {
  const asked = c.req.path.startsWith("/r/") ? c.req.url : c.req.query("next");
  const url = URL.parse(asked ?? "/", c.req.url);
  return url?.pathname.startsWith("/r/") ? url.pathname + url.search : "/";
}

export function SignIn({ next, problem }: { next: string; problem?: Problem }): Child {
  const isFirstVisit = problem?.document.code === "session-missing";
  return (
    <Layout title="Sign in" problem={isFirstVisit ? undefined : problem?.document} narrow>
      <h1>Sign in</h1>
      <p class="lede">See what your agents proved, and what waits for you.</p>
      <form class="card padded form" method="post" action={withQuery("/sign-in", { next })}>
        <label class="field">
          <span>Token</span>
          <input name="token" type="password" autocomplete="current-password" required />
        </label>
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
      <p class="muted">Or, from a checkout that is already set up:</p>
      <Command>proofhouse open</Command>
    </Layout>
  );
}
