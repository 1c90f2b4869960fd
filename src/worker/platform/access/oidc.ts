import { createRemoteJWKSet, decodeJwt, errors, type JWTPayload, jwtVerify } from "jose";
import { jobActor } from "../../../core/ci/oidc.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../env.ts";
import { SettingStore } from "../record/settings.ts";
import { findRepo } from "../registry/repos.ts";
import { openRepo } from "../repo.ts";
import type { Caller } from "./caller.ts";

const CLOCK_TOLERANCE_SECONDS = 30;

/** Where a request was sent: the service's origin, and the repository if its path names one. */
export interface Addressed {
  origin: string;
  slug?: string;
}

/** Each keeps its issuer's keys, and gets them again when one is rotated. */
const keySets = new Map<string, ReturnType<typeof createRemoteJWKSet>>();

/**
 * Admits a GitHub Actions job by its OIDC token. Keys come from the issuer in the settings, never
 * from one that the token names. A name can pass to another owner, so the match is on the id.
 */
export async function identifyJob(
  env: Env,
  token: string,
  { slug, origin }: Addressed,
): Promise<Caller> {
  const repo = await findRepo(env, slug ?? claimedRepository(token));
  const settings = repo && (await openRepo(env, repo).read(SettingStore).get());
  if (!repo || settings?.oidc.repository_id === undefined) throw notAccepted();

  const { issuer, repository_id } = settings.oidc;
  const isOurs = (claims: JWTPayload): boolean => claims.repository_id === String(repository_id);
  const audience = new URL(settings.forge.service_url ?? origin).origin;
  const { payload } = await jwtVerify(token, keySetOf(issuer), {
    issuer,
    audience,
    algorithms: ["RS256"],
    requiredClaims: ["exp"],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  }).catch((error) => {
    throw explain(error, isOurs, audience);
  });
  if (!isOurs(payload)) throw notAccepted();
  return { actor: jobActor(payload), repo };
}

function claimedRepository(token: string): string {
  try {
    return String(decodeJwt(token).repository);
  } catch {
    throw notAccepted();
  }
}

function keySetOf(issuer: string): ReturnType<typeof createRemoteJWKSet> {
  const keySet = keySets.get(issuer) ?? createRemoteJWKSet(new URL(`${issuer}/.well-known/jwks`));
  keySets.set(issuer, keySet);
  return keySet;
}

/** Anyone can get a signed token, so only this repository's jobs are told what is wrong. */
function explain(error: Error, isOurs: (claims: JWTPayload) => boolean, audience: string): Problem {
  if (error instanceof errors.JWTClaimValidationFailed || error instanceof errors.JWTExpired) {
    if (!isOurs(error.payload)) return notAccepted();
    const hint = error.claim === "aud" ? ` It must be ${audience}.` : "";
    return Problem.unauthenticated("token-invalid", `OIDC token: ${error.message}.${hint}`);
  }
  const isTokensFault =
    error instanceof errors.JOSEError && !/GENERIC|JWKS_(TIMEOUT|INVALID)/.test(error.code);
  if (isTokensFault) return notAccepted();
  return Problem.unavailable("issuer-unavailable", "The OIDC issuer's keys could not be read.");
}

function notAccepted(): Problem {
  const detail = "The OIDC token is not valid here. Check the setting oidc.repository_id.";
  return Problem.unauthenticated("token-invalid", detail);
}
