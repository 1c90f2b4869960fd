import { SERVICE } from "../../../core/actor.ts";
import { newLearningSchema } from "../../../core/learnings/learning.ts";
import { listOf } from "../../../core/lists.ts";
import { valueAt } from "../../../core/runs/paths.ts";
import type { Env } from "../../platform/env.ts";
import type { Repo } from "../../platform/repo.ts";
import { learningQueries } from "../learnings/git-queries.ts";
import { LedgerStore } from "../learnings/store/ledger.ts";
import { RunData } from "./data.ts";
import { runDocument } from "./document.ts";

const MAX_KEPT = 20;

/** Adds the rows under an approved run's `result.learnings` whose citations hold at its commit. */
export async function keepRunLearnings(repo: Repo, id: string, env: Env): Promise<void> {
  const { result, commit, task_id } = await runDocument(RunData.unattended(env, repo, id));
  if (!commit) return;
  for (const offered of listOf(valueAt(result, "result.learnings")).slice(0, MAX_KEPT)) {
    const { data } = newLearningSchema.safeParse(offered);
    if (!data?.citations?.length) continue;
    const { kind, statement, scope, diagnosis, citations } = data;
    const found = await repo.git(learningQueries).verifyLearning({ at: { commit }, citations });
    if (!found || found.failed.length > 0) continue;
    await repo.update(LedgerStore).offer(SERVICE, {
      kind,
      statement,
      scope,
      diagnosis,
      source_task: task_id ?? undefined,
      citations: found.held,
      origin: { type: "run", run_id: id },
    });
  }
}
