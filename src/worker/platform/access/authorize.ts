import { isRepoOperation, type Operation } from "../../../api/operation.ts";
import { Problem } from "../../../core/problem.ts";
import { isSameName } from "../../../core/text.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import { findRepo } from "../registry/repos.ts";
import type { Caller } from "./caller.ts";

export function authorize({ actor }: Caller, operation: Operation): void {
  const { roles, method, jobs } = operation;
  if (actor.job && method !== "GET" && isRepoOperation(operation) && !jobs) {
    const detail = "An OIDC token may only read, upload, and report its own gate runs.";
    throw Problem.forbidden("forbidden", detail);
  }
  if (roles === "public" || actor.role === "root" || roles.includes(actor.role)) return;
  const allowed = roles.length === 0 ? "the root token" : `the role ${roles.join(" or ")}`;
  throw Problem.forbidden("forbidden", `This needs ${allowed}; this token is ${actor.role}.`);
}

/** Another repository's token gets the same answer whether or not this one exists. */
export async function repoFor(env: Env, caller: Caller, slug: string): Promise<RepoIdentity> {
  const repo = caller.actor.role === "root" ? await findRepo(env, slug) : caller.repo;
  if (repo && isSameName(repo.slug, slug)) return repo;
  const detail = "No such repository is registered, or this token belongs to another.";
  throw Problem.notFound("repo-not-found", detail);
}
