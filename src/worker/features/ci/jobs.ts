import { checkDetails } from "../../../core/ci/check-run.ts";
import { commitStatus } from "../../../core/ci/commit-status.ts";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../../platform/env.ts";
import { fetchMissing, orMissing } from "../../platform/forge/fetch-missing.ts";
import { openForge } from "../../platform/forge/open.ts";
import { objectQueries } from "../../platform/object-store/queries.ts";
import { Outbox } from "../../platform/record/outbox.ts";
import type { Repo } from "../../platform/repo.ts";
import { gateQueries } from "../gates/git-queries.ts";
import { judgeCommit } from "../gates/judge.ts";
import { type Comparison, ciQueries } from "./git-queries.ts";
import { CreditStore } from "./store/credits.ts";
import { DeliveryStore } from "./store/deliveries.ts";
import { StatusStore } from "./store/statuses.ts";

/** Turns a commit's deliveries into evidence, and puts it aside while objects are still to come. */
export async function applyDeliveries(repo: Repo, commit: string): Promise<void> {
  const asked = await orMissing(repo.git(gateQueries).gateInputs({ commit }));
  let lacks: string | undefined;
  if ("answer" in asked) {
    await creditMergedHead(repo, commit);
    const comparison = (await compareTargets(repo, [commit])).get(commit);
    await repo.update(CreditStore).apply(commit, asked.answer, comparison);
    lacks = comparison?.lacks;
  } else [lacks = commit] = asked.missing.keys();
  if (!lacks) return;

  await repo.update(CreditStore).postpone(commit, lacks);
  // An upload that came between those two calls found nothing to wake.
  if ((await repo.git(objectQueries).lacking([lacks])).size === 0)
    await repo.update(CreditStore).retry([commit]);
}

async function creditMergedHead(repo: Repo, commit: string): Promise<void> {
  if (!(await repo.read(DeliveryStore).hasMergedResults(commit))) return;
  const merge = await repo.git(objectQueries).commit(commit);
  if (merge) await repo.update(DeliveryStore).creditHead(commit, merge.parents);
}

/** For those of the commits that have a pull request into a branch other than the default one. */
export async function compareTargets(
  repo: Repo,
  commits: string[],
): Promise<Map<string, Comparison>> {
  const targets = await repo.read(DeliveryStore).targetsOf(commits);
  return targets.length > 0 ? repo.git(ciQueries).compareHeldCi(targets) : new Map();
}

/** Gets from the forge what crediting a commit needs: its trees, its model and its targets' trees. */
export async function fetchCommit(repo: Repo, commit: string, env: Env): Promise<void> {
  const forge = await openForge(env, repo);
  if (!forge) return;
  const [targets] = await repo.read(DeliveryStore).targetsOf([commit]);
  const fetched = await fetchMissing(forge, repo, async () => ({
    inputs: await repo.git(gateQueries).gateInputs({ commit }),
    comparison: targets && (await repo.git(ciQueries).compareCi(targets)),
  }));
  if (fetched) await repo.update(CreditStore).apply(commit, fetched.inputs, fetched.comparison);
  else await repo.update(Outbox).add({ kind: "fetch", key: commit });
}

/** Brings a commit's status on the forge into line with its verdict. */
export async function postStatus(repo: Repo, commit: string, env: Env): Promise<void> {
  const forge = await openForge(env, repo);
  if (!forge) return;
  const verdict = await fetchMissing(forge, repo, () =>
    judgeCommit(repo, commit, { ciOnly: true }),
  );
  if (!verdict) return repo.update(Outbox).add({ kind: "status", key: commit });

  const status = commitStatus(verdict);
  const details = checkDetails(verdict);
  // What is remembered of a check run stands for its details too, so that a change in them is posted.
  const digest = forge.showsDetails && sha256Hex(JSON.stringify([status, details]));
  const shown = digest ? { ...status, description: digest } : status;
  // GitHub keeps at most 1,000 statuses or check runs of one name for a commit.
  const posting = await repo.update(StatusStore).begin(commit, shown);
  if (!posting) return;
  const link = posting.serviceUrl && `${posting.serviceUrl}/r/${repo.slug}/commits/${commit}`;
  await forge.postStatus(commit, status, details, link);
  await repo.update(StatusStore).posted(commit, shown);
}

const APPLIED_AT_ONCE = 3;

/** After an upload, takes up the commits whose deliveries were waiting for it. */
export async function wakeCommits(repo: Repo): Promise<void> {
  const waiting = await repo.read(CreditStore).waiting();
  if (waiting.length === 0) return;
  const lacking = await repo.git(objectQueries).lacking(waiting.map(({ lacks }) => lacks));
  const woken = waiting.filter(({ lacks }) => !lacking.has(lacks)).map(({ commit }) => commit);
  if (woken.length === 0) return;
  await repo.update(CreditStore).retry(woken);

  // The uploader is about to ask for a verdict, which should not have to race the queue. A commit
  // that cannot be credited is no fault of the upload: its job will say why.
  for (const commit of woken.slice(0, APPLIED_AT_ONCE)) {
    await applyDeliveries(repo, commit).catch((error) => {
      if (!(error instanceof Problem)) throw error;
    });
  }
}
