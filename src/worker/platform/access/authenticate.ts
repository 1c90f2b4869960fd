import { type Actor, grantableRoles } from "../../../core/actor.ts";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../env.ts";
import { findUser, isGithubSubject } from "../registry/github-users.ts";
import { findRepo } from "../registry/repos.ts";
import { findHolder } from "../registry/tokens.ts";
import type { Caller } from "./caller.ts";
import { roleOnGithub } from "./github-role.ts";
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
  if (!JWT.test(token) || isRoot(env, hash)) return authenticateSubject(env, hash);
  return withinRate(env, await identifyJob(env, token, addressed));
}

/** The same for a subject. A GitHub user has a role in each repository, so `slug` says which. */
export async function authenticateSubject(
  env: Env,
  subject: string,
  slug?: string,
): Promise<Caller> {
  const caller = await identify(env, subject, slug);
  if (!caller) throw Problem.unauthenticated("token-invalid", "The token is unknown or revoked.");
  return withinRate(env, caller);
}

async function identify(env: Env, subject: string, slug?: string): Promise<Caller | undefined> {
  if (isRoot(env, subject)) return { actor: ROOT, subject };
  if (isGithubSubject(subject)) return identifyUser(env, subject, slug);

  const holder = await findHolder(env, subject);
  if (!holder) return undefined;
  const { actor, repo, grantor, invited } = holder;
  if (!grantor) return { actor, repo, subject, invited };

  const granting = await identify(env, grantor, repo.slug);
  if (granting?.repo?.id !== repo.id) return undefined;
  const role = grantableRoles(granting.actor).find((role) => role === actor.role) ?? "reader";
  return { actor: { ...actor, role }, repo, subject, grantor };
}

/** Where a user has no role, the caller has no repository, and so is admitted to none. */
async function identifyUser(env: Env, subject: string, slug?: string): Promise<Caller | undefined> {
  const user = await findUser(env, subject);
  if (!user) return undefined;
  const repo = slug ? await findRepo(env, slug) : undefined;
  const role = repo && (await roleOnGithub(env, user, repo));
  const actor: Actor = { id: `github_${user.id}`, name: user.login, role: role ?? "reader" };
  return { actor, subject, user, repo: role ? repo : undefined };
}

/** Comparing hashes tells a timer nothing about the secret itself. */
function isRoot(env: Env, hash: string): boolean {
  return hash === sha256Hex(env.PROOFHOUSE_ADMIN_TOKEN ?? "");
}

async function withinRate(env: Env, caller: Caller): Promise<Caller> {
  await countRequest(env, caller.actor.id);
  return caller;
}

export async function countRequest(env: Env, key: string): Promise<void> {
  const rate = await env.RATE_LIMIT?.limit({ key });
  if (rate?.success !== false) return;
  const detail = "This caller has passed its limit of requests a minute.";
  throw Problem.tooMany("rate-limited", detail, { retry_after: RATE_PERIOD_SECONDS });
}
