import type { OutputOf } from "../../../api/calls.ts";
import type { Submission } from "../../../core/research/submission.ts";
import {
  casesOf,
  JUDGE_INSTRUCTIONS,
  type Ruled,
  withRulings,
} from "../../../core/research/support/ruling.ts";
import type { TaskSources } from "../../../core/research/task-sources.ts";
import type { Verdict } from "../../../core/research/verdict.ts";
import type { Env } from "../../platform/env.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import type { Repo } from "../../platform/repo.ts";
import { researchQueries } from "./git-queries.ts";
import { hostedJudge } from "./hosted-judge.ts";
import { ResearchStore } from "./store/research.ts";

/** Research, and what it is checked against. */
interface Submitted {
  research: Submission;
  sources: TaskSources;
  commit: string | null;
}

/** Judges against a task's sources and starting commit. It records nothing and spends no attempt. */
export async function judgeForTask(
  env: Env,
  repo: Repo,
  task: string,
  research: Submission,
): Promise<Verdict> {
  return judgeAnswers(env, repo, { ...(await repo.read(ResearchStore).frozen(task)), research });
}

/** The whole verdict. `own` is what the caller's judge said. */
export async function judgeAnswers(
  env: Env,
  repo: Repo,
  submitted: Submitted,
  own: readonly Ruled[] = [],
): Promise<Verdict> {
  const [verdict, hosted] = await Promise.all([
    checkQuotes(repo, submitted),
    hostedJudge(env, repo),
  ]);
  if (!hosted && own.length === 0) return verdict;

  const cases = casesOf(verdict, submitted.sources.gaps);
  const refused = new Set(own.filter(({ supported }) => supported === false).map(({ id }) => id));
  const rulings = (await hosted?.(cases.filter(({ id }) => !refused.has(id)))) ?? [];
  const servers = rulings.map((ruling) => ({ ...ruling, origin: "server" as const }));
  return withRulings(verdict, cases, [...own, ...servers]);
}

export async function listCases(
  repo: Repo,
  submitted: Submitted,
): Promise<OutputOf<"listCasesForTask">> {
  const cases = casesOf(await checkQuotes(repo, submitted), submitted.sources.gaps);
  return { instructions: JUDGE_INSTRUCTIONS, cases };
}

/** The verdict with no judge. */
export async function checkQuotes(
  repo: Repo,
  { research, sources, commit }: Submitted,
): Promise<Verdict> {
  const [trustedTip, { research: settings }] = await Promise.all([
    repo.read(HeadStore).trustedTip(),
    repo.read(SettingStore).get(),
  ]);
  return repo
    .git(researchQueries)
    .researchVerdict({ research, sources, commit, trustedTip, settings });
}
