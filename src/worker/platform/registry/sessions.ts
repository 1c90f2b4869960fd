import { randomHex, sha256Hex } from "../../../core/digest.ts";
import type { Env } from "../env.ts";
import { registry } from "./database.ts";
import { forgetRecent, Recent } from "./recent.ts";

const MINUTE_MS = 60_000;
export const LIFETIME_MS = { link: 2 * MINUTE_MS, browser: 14 * 24 * 60 * MINUTE_MS };

export interface StartedSession {
  secret: string;
  expires: Date;
}

const recent = new Recent<string>();

/** Keeps only hashes, so that neither a cookie nor this table gives the token away. */
export async function startSession(
  env: Env,
  kind: keyof typeof LIFETIME_MS,
  subject: string,
  lifetimeMs: number = LIFETIME_MS[kind],
): Promise<StartedSession> {
  const db = await registry(env);
  const secret = randomHex(24);
  const now = Date.now();
  const expires = now + lifetimeMs;
  const insert = db.prepare(
    "INSERT INTO sessions (hash, kind, subject, expires) VALUES (?, ?, ?, ?)",
  );
  await db.batch([
    db.prepare("DELETE FROM sessions WHERE expires <= ?").bind(now),
    insert.bind(sha256Hex(secret), kind, subject, expires),
  ]);
  return { secret, expires: new Date(expires) };
}

/** The subject that a browser's session stands for. */
export function findSession(env: Env, secret: string): Promise<string | undefined> {
  return recent.get(secret, async () => {
    const query = (await registry(env)).prepare(
      "SELECT subject FROM sessions WHERE hash = ? AND kind = 'browser' AND expires > ?",
    );
    const bound = query.bind(sha256Hex(secret), Date.now());
    return (await bound.first<string>("subject")) ?? undefined;
  });
}

/** The subject that a link stands for. Of two requests that race, one gets it. */
export async function spendLink(env: Env, secret: string): Promise<string | null> {
  const spend = (await registry(env)).prepare(
    "DELETE FROM sessions WHERE hash = ? AND kind = 'link' AND expires > ? RETURNING subject",
  );
  return spend.bind(sha256Hex(secret), Date.now()).first<string>("subject");
}

export async function endSession(env: Env, secret: string): Promise<void> {
  const end = (await registry(env)).prepare("DELETE FROM sessions WHERE hash = ?");
  await end.bind(sha256Hex(secret)).run();
  forgetRecent();
}
