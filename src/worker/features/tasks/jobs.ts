import { finishRecord, refusals } from "../../../core/gates/finish.ts";
import { short } from "../../../core/git/object.ts";
import { tolerate } from "../../../core/problem.ts";
import type { Env } from "../../platform/env.ts";
import { orMissing, throughForge } from "../../platform/forge/fetch-missing.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import type { Repo } from "../../platform/repo.ts";
import { judge } from "../gates/judge.ts";
import { issueReceipt } from "../receipts/issue.ts";
import { taskQueries } from "./git-queries.ts";
import { MergeStore, type TaskChange } from "./store/merges.ts";

/** Finishes each task whose verified change has reached the default branch, and signs its receipt. */
export async function finishMergedTasks(repo: Repo, _key: string, env: Env): Promise<void> {
  const tip = await repo.read(HeadStore).trustedTip();
  if (!tip) return;
  for (const change of await repo.read(MergeStore).watched()) {
    // A snapshot that is too large to judge must not hold up the others.
    await finishIfMerged(env, repo, change, tip).catch(tolerate(413));
  }
}

async function finishIfMerged(
  env: Env,
  repo: Repo,
  change: TaskChange,
  tip: string,
): Promise<void> {
  const { task, snapshot } = change;
  // Against today's tip, what has been merged would no longer count as changed, nor select a gate.
  const judged = await orMissing(judge(repo, { task, snapshot, tip: change.tip }));
  if (!("answer" in judged)) return;
  const { completion } = judged.answer;
  const isDone = completion.verified && refusals("completed", completion).length === 0;
  if (!isDone || completion.plan.changed.length === 0) return;

  if (!change.isMerged || !completion.commit) {
    const arrival = { base: completion.base, tree: snapshot.tree, tip };
    const ask = (): Promise<boolean> => repo.git(taskQueries).hasReached(arrival);
    const asked = await orMissing(ask());
    const isThere = "answer" in asked ? asked.answer : await throughForge(env, repo, ask);
    if (isThere === undefined) await repo.update(MergeStore).awaitObjects();
    if (!isThere) return;
  }
  const note = `Its change reached the default branch by ${short(tip)}.`;
  await repo.update(MergeStore).finish(task, note, finishRecord(completion));
  await issueReceipt(env, repo, task);
}
