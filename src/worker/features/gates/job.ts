import type { Actor } from "../../../core/actor.ts";
import type { GateRunner } from "../../../core/ci/runs.ts";
import type { Snapshot } from "../../../core/git/schemas.ts";
import { Problem } from "../../../core/problem.ts";
import { objectQueries } from "../../platform/object-store/queries.ts";
import type { Repo } from "../../platform/repo.ts";
import { CreditStore } from "../ci/store/credits.ts";
import type { Ask, Job } from "./judge.ts";

/** The verdict that someone who is about to run gates goes by. */
export async function askOfRunner(
  repo: Repo,
  actor: Actor,
  {
    snapshot,
    task_id,
    base,
    job,
  }: { snapshot: Snapshot; task_id?: string; base?: string; job: Job },
): Promise<Ask> {
  return {
    snapshot,
    base,
    task: task_id,
    session: actor.name,
    job: await believeJob(repo, actor, snapshot.head, job),
    // In CI a local pass must not let a gate be skipped, or a green job would launder it.
    strictness: actor.role === "ci" ? "ci" : "model",
  };
}

/**
 * As much of a job's account as can be believed: none of an agent's, and a pull request's head
 * only if the commit that was checked out really merges it.
 */
export async function believeJob(
  repo: Repo,
  actor: Actor,
  checkedOut: string | null | undefined,
  { base, head }: Job,
): Promise<Job | undefined> {
  if (actor.role !== "ci") return undefined;
  const mayCredit = !actor.job || (actor.job.pullRequest && actor.job.commit === checkedOut);
  if (!head || !checkedOut || head === checkedOut || !mayCredit) return { base };
  const merge = await repo.git(objectQueries).commit(checkedOut);
  return { base, head: merge?.parents[1] === head ? head : undefined };
}

/** Tells the webhooks' side what a job left out, for the commit it checked out and the one it tests. */
export async function noteRunner(
  repo: Repo,
  actor: Actor,
  commits: [checkedOut: string | null, head: string | undefined],
  runner: GateRunner,
): Promise<void> {
  if (runner.leftOut.length === 0 || (actor.job && actor.job.commit !== commits[0])) return;
  for (const commit of commits) {
    if (commit) await repo.update(CreditStore).noteRunner(actor, commit, runner);
  }
}

/** Where a run took place. An OIDC token vouches for one commit, so it speaks for no other tree. */
export async function placeOfRun(
  repo: Repo,
  { job }: Actor,
  snapshot: Snapshot,
): Promise<{ commit?: string; branch: string }> {
  if (!job) return { commit: snapshot.head ?? undefined, branch: snapshot.branch ?? "" };
  if ((await repo.git(objectQueries).commit(job.commit))?.tree !== snapshot.tree) {
    const detail = `This job's token reports only for the tree of ${job.commit}, and the working copy differs from it.`;
    throw Problem.forbidden("not-the-jobs-tree", detail);
  }
  return { commit: job.commit, branch: job.branch ?? "" };
}
