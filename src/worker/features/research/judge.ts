import type { Submission } from "../../../core/research/submission.ts";
import type { TaskSources } from "../../../core/research/task-sources.ts";
import type { Verdict } from "../../../core/research/verdict.ts";
import type { Repo } from "../../platform/repo.ts";

/** Judges against a task's sources and starting commit. It records nothing and spends no attempt. */
export async function judgeForTask(
  repo: Repo,
  task: string,
  research: Submission,
): Promise<Verdict> {
  const { sources, commit } = await repo.record.research.frozen(task);
  return judgeAt(repo, commit, research, sources);
}

export async function judgeAt(
  repo: Repo,
  commit: string | null,
  research: Submission,
  sources: TaskSources,
): Promise<Verdict> {
  const [trustedTip, { research: settings }] = await Promise.all([
    repo.record.heads.trustedTip(),
    repo.record.settings.get(),
  ]);
  return repo.objects.researchVerdict({ research, sources, commit, trustedTip, settings });
}
