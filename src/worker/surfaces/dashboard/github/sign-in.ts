import { Hono } from "hono";
import { APP_PATHS } from "../../../../api/github-app.ts";
import { randomHex } from "../../../../core/digest.ts";
import { Problem } from "../../../../core/problem.ts";
import { admitUser, authorizationUrl } from "../../../features/github-app/sign-in.ts";
import type { Env } from "../../../platform/env.ts";
import { findApp, type GithubApp } from "../../../platform/registry/github-app.ts";
import type { HonoEnv } from "../../http/hono-env.ts";
import { takeCookie, writeCookie } from "../cookies.ts";
import { signIn } from "../session.ts";
import { nextOf } from "../sign-in.tsx";

const ALLOWED_MS = 15 * 60_000;

export const githubSignInRoutes = new Hono<HonoEnv>()
  .get("/sign-in/github", async (c) => {
    const app = await requireApp(c.env);
    const [state, verifier] = [randomHex(16), randomHex(32)];
    writeCookie(
      c,
      "github",
      [state, verifier, nextOf(c)].join(" "),
      new Date(Date.now() + ALLOWED_MS),
    );
    return c.redirect(authorizationUrl(app, state, verifier));
  })
  .get(APP_PATHS.signedIn, async (c) => {
    const [state, verifier, next = "/"] = takeCookie(c, "github")?.split(" ") ?? [];
    const code = c.req.query("code");
    if (!verifier || !code || state !== c.req.query("state")) {
      const detail = "That sign-in was cancelled, has expired, or began in another browser.";
      throw Problem.unauthenticated("sign-in-failed", detail);
    }
    await signIn(c, await admitUser(c.env, await requireApp(c.env), code, verifier));
    return c.redirect(next, 303);
  });

async function requireApp(env: Env): Promise<GithubApp> {
  const app = await findApp(env);
  if (app) return app;
  throw Problem.unauthenticated("sign-in-failed", "This deployment has no GitHub App.");
}
