import type { Submission } from "../../../core/research/submission.ts";
import type { TaskSources } from "../../../core/research/task-sources.ts";
import type { Verdict } from "../../../core/research/verdict.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import type { Repo } from "../../platform/repo.ts";
import { researchQueries } from "./git-queries.ts";
import { ResearchStore } from "./store/research.ts";

/** Judges against a task's sources and starting commit. It records nothing and spends no attempt. */
export async function judgeForTask(
  repo: Repo,
  task: string,
  research: Submission,
): Promise<Verdict> {
  const { sources, commit } = await repo.read(ResearchStore).frozen(task);
  return judgeAt(repo, commit, research, sources);
}

export async function judgeAt(
  repo: Repo,
  commit: string | null,
  research: Submission,
  sources: TaskSources,
): Promise<Verdict> {
  const [trustedTip, { research: settings }] = await Promise.all([
    repo.read(HeadStore).trustedTip(),
    repo.read(SettingStore).get(),
  ]);
  return repo
    .git(researchQueries)
    .researchVerdict({ research, sources, commit, trustedTip, settings });
}
