import type { Context } from "hono";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import { authenticateSubject } from "../../platform/access/authenticate.ts";
import type { Caller } from "../../platform/access/caller.ts";
import { endSession, findSession, startSession } from "../../platform/registry/sessions.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { readCookie, takeCookie, writeCookie } from "./cookies.ts";

/**
 * Whose browser this is, with their role in the repository `slug`. That is looked up each time, so
 * a session ends with the access that it stands for.
 */
export async function signedIn(c: Context<HonoEnv>, slug?: string): Promise<Caller> {
  const secret = readCookie(c, "session");
  if (!secret) throw Problem.unauthenticated("session-missing", "Sign in to see this page.");
  const subject = await findSession(c.env, secret);
  if (!subject) throw Problem.unauthenticated("session-ended", "Your session has ended.");
  const caller = await authenticateSubject(c.env, subject, slug);
  c.set("caller", caller);
  return caller;
}

export async function signIn(c: Context<HonoEnv>, subject: string): Promise<void> {
  const { grantor } = await authenticateSubject(c.env, subject);
  const earlier = readCookie(c, "session");
  // `proofhouse open` speaks with the agent's token, and must not sign its owner out.
  if (earlier && grantor && grantor === (await findSession(c.env, earlier))) return;
  if (earlier) await endSession(c.env, earlier);
  const { secret, expires } = await startSession(c.env, "browser", subject);
  writeCookie(c, "session", secret, expires);
}

export async function signOut(c: Context<HonoEnv>): Promise<void> {
  const secret = takeCookie(c, "session");
  if (secret) await endSession(c.env, secret);
}

/** A value for another site to send back, which only this session could have given it. */
export function sessionState(c: Context<HonoEnv>): string {
  return sha256Hex(`state ${readCookie(c, "session")}`);
}
