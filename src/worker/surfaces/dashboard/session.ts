import type { Context } from "hono";
import { Problem } from "../../../core/problem.ts";
import { authenticateHash } from "../../platform/access/authenticate.ts";
import type { Caller } from "../../platform/access/caller.ts";
import { endSession, findSession, startSession } from "../../platform/registry/sessions.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { readCookie, takeCookie, writeCookie } from "./cookies.ts";

/** Whose browser this is. The token is looked up each time, so revoking it ends the session. */
export async function signedIn(c: Context<HonoEnv>): Promise<Caller> {
  const secret = readCookie(c, "session");
  if (!secret) throw Problem.unauthenticated("session-missing", "Sign in to see this page.");
  const tokenHash = await findSession(c.env, secret);
  if (!tokenHash) throw Problem.unauthenticated("session-ended", "Your session has ended.");
  const caller = await authenticateHash(c.env, tokenHash);
  c.set("caller", caller);
  return caller;
}

export async function signIn(c: Context<HonoEnv>, tokenHash: string): Promise<void> {
  await authenticateHash(c.env, tokenHash);
  const earlier = readCookie(c, "session");
  if (earlier) await endSession(c.env, earlier);
  const { secret, expires } = await startSession(c.env, "browser", tokenHash);
  writeCookie(c, "session", secret, expires);
}

export async function signOut(c: Context<HonoEnv>): Promise<void> {
  const secret = takeCookie(c, "session");
  if (secret) await endSession(c.env, secret);
}
