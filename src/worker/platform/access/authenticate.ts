import type { Actor } from "../../../core/actor.ts";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../env.ts";
import { findHolder } from "../registry/tokens.ts";
import type { Caller } from "./caller.ts";
import { type Addressed, identifyJob } from "./oidc.ts";

const ROOT: Actor = { id: "root", name: "root", role: "root" };
const JWT = /^[\w-]+\.[\w-]+\.[\w-]*$/;
const RATE_PERIOD_SECONDS = 60;

export function bearerToken(headers: Headers): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

/** Finds whose token this is, and counts the request against that token's rate. */
export async function authenticate(
  env: Env,
  token: string | undefined,
  addressed: Addressed,
): Promise<Caller> {
  if (!token) {
    throw Problem.unauthenticated("token-missing", "Send a token: `Authorization: Bearer …`.");
  }
  const hash = sha256Hex(token);
  if (!JWT.test(token) || isRoot(env, hash)) return authenticateHash(env, hash);
  return withinRate(env, await identifyJob(env, token, addressed));
}

/** The same, for a browser's session, which keeps only its token's hash. */
export async function authenticateHash(env: Env, hash: string): Promise<Caller> {
  const caller = isRoot(env, hash) ? { actor: ROOT } : await findHolder(env, hash);
  if (!caller) throw Problem.unauthenticated("token-invalid", "The token is unknown or revoked.");
  return withinRate(env, caller);
}

/** Comparing hashes tells a timer nothing about the secret itself. */
function isRoot(env: Env, hash: string): boolean {
  return hash === sha256Hex(env.PROOFHOUSE_ADMIN_TOKEN ?? "");
}

async function withinRate(env: Env, caller: Caller): Promise<Caller> {
  const rate = await env.RATE_LIMIT?.limit({ key: caller.actor.id });
  if (rate?.success !== false) return caller;
  const detail = "This token has passed its limit of requests a minute.";
  throw Problem.tooMany("rate-limited", detail, { retry_after: RATE_PERIOD_SECONDS });
}
