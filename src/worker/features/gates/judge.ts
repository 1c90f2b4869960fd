import { type Actor, SERVICE } from "../../../core/actor.ts";
import type { Completion } from "../../../core/gates/completion.ts";
import { summarise } from "../../../core/gates/history.ts";
import { obligationsOf } from "../../../core/gates/obligation-kinds.ts";
import { evidenceHash } from "../../../core/gates/obligations.ts";
import { modelOrNone } from "../../../core/gates/read-model.ts";
import type { Survey } from "../../../core/gates/survey.ts";
import type { HarnessRequest } from "../../../core/gates/survey-harnesses.ts";
import type { Task } from "../../../core/gates/task.ts";
import { type Facts, type Strictness, verdict } from "../../../core/gates/verdict.ts";
import { OBJECT_ID } from "../../../core/git/object.ts";
import type { Snapshot } from "../../../core/git/schemas.ts";
import { Problem } from "../../../core/problem.ts";
import { objectQueries } from "../../platform/object-store/queries.ts";
import type { Repo } from "../../platform/repo.ts";
import { gateQueries } from "./git-queries.ts";
import type { Viewer } from "./store/evidence.ts";
import type { TaskContext } from "./store/facts.ts";
import { type FactQuery, FactStore } from "./store/facts.ts";
import { VerdictStore } from "./store/verdicts.ts";

/** What a CI job's event says about the change. */
export interface Job {
  base?: string;
  /** The pull request's head, when the job checked out a merge of it. */
  head?: string;
}

export interface Ask {
  task?: string;
  /** What to judge: a commit, else this snapshot, else the task's last one, else its start. */
  commit?: string;
  snapshot?: Snapshot;
  job?: Job;
  /** The trusted tip as it once stood, in place of today's. Null if there was none. */
  tip?: string | null;
  changed?: string[];
  base?: string;
  onDemand?: boolean;
  strictness?: Strictness;
  /** The name of the token that asks. It tells whose runs are whose when no checkout is named. */
  session?: string;
  harnessDetail?: HarnessRequest["harnessDetail"];
  /** Whom to record the verdict for. Without one, asking leaves no trace. */
  asker?: Actor;
}

export interface Judgement {
  completion: Completion;
  survey: Survey;
  facts: Facts;
}

/** The only way to a verdict, whichever surface shows it. */
export async function judge(repo: Repo, ask: Ask): Promise<Judgement> {
  const named = ask.commit ?? ask.snapshot?.head ?? undefined;
  const context = await repo.read(FactStore).taskContext({ task: ask.task, head: named });
  const { task } = context;
  const tip = ask.tip === undefined ? context.tip : (ask.tip ?? undefined);
  const snapshot = ask.commit ? undefined : (ask.snapshot ?? context.snapshot);
  const head = snapshot ? (snapshot.head ?? undefined) : (ask.commit ?? task?.head);

  const survey = await repo.git(gateQueries).survey({
    head,
    tip,
    tree: snapshot?.tree,
    dirty_submodules: snapshot?.dirty_submodules,
    task: task && { head: task.head },
    hasScope: !!task?.scope.length,
    asCommit: !task || ask.commit !== undefined,
    pushedFrom: context.pushedFrom,
    forMerge: ask.strictness === "merge",
    jobBase: ask.job?.base,
    standIns: head && ask.job?.head ? new Map([[head, ask.job.head]]) : context.standIns,
    changed: ask.changed,
    base: ask.base === undefined ? undefined : await resolveBase(repo, ask.base, head, context),
    onDemand: ask.onDemand,
    given: context.given,
    harnessDetail: ask.harnessDetail,
    wantsExtras: !!(ask.asker ?? ask.harnessDetail),
  });
  const viewer = { checkout: snapshot?.checkout, session: ask.session ?? ask.asker?.name };
  const facts = await gatherFacts(repo, survey, task, ask.job?.head ?? head, viewer, {
    content: survey.reviewContent,
    branch: snapshot?.branch,
    ciOnly: ask.strictness === "merge",
  });
  const completion = verdict(survey, facts, ask.strictness ?? "model", new Date());

  if (ask.asker) {
    const summary = summarise(completion, snapshot?.branch ?? undefined);
    await repo.update(VerdictStore).record(ask.asker, summary, ask.snapshot);
  }
  return { completion, survey, facts };
}

/** With `ciOnly`, it is the verdict that a commit status reports. */
export async function judgeCommit(
  repo: Repo,
  commit: string,
  { ciOnly }: { ciOnly: boolean },
): Promise<Completion> {
  const { completion } = await judge(repo, {
    commit,
    strictness: ciOnly ? "merge" : "model",
    asker: SERVICE,
  });
  return completion;
}

/** The service has no refs, so of a checkout's names it knows only HEAD and the default branch. */
async function resolveBase(
  repo: Repo,
  base: string,
  head: string | undefined,
  { tip, defaultBranch }: TaskContext,
): Promise<string> {
  let commit: string | undefined;
  if (base === "HEAD") commit = head;
  else if (base === defaultBranch || base === `origin/${defaultBranch}`) commit = tip;
  else if (OBJECT_ID.test(base)) commit = (await repo.git(objectQueries).commit(base))?.id;
  else if (/^[0-9a-f]{4,39}$/.test(base))
    commit = await repo.git(objectQueries).commitByPrefix(base);
  if (commit) return commit;
  throw Problem.invalid(
    "base-unknown",
    `The base "${base}" names no commit that the service has.`,
    {
      errors: [{ pointer: "/base", detail: "Give a commit's id, HEAD or the default branch" }],
    },
  );
}

async function gatherFacts(
  repo: Repo,
  survey: Survey,
  task: Task | undefined,
  commit: string | undefined,
  viewer: Viewer,
  review: FactQuery["review"],
): Promise<Facts> {
  const model = modelOrNone(survey.model);
  const obligations = obligationsOf(model).map(
    (obligation) => [obligation.id, evidenceHash(obligation, survey) ?? ""] as const,
  );
  const facts = await repo.read(FactStore).gather({
    task,
    commit,
    viewer,
    review,
    definitions: survey.rules.own?.id,
    planned: new Set(Object.keys(survey.plan.selected)),
    gates: [...survey.hashes.gates],
    standIn: [...survey.standInHashes],
    obligations: new Map(obligations),
    harnesses: survey.harnesses.gates,
  });
  if (survey.tree) await addStaleFiles(repo, survey.tree, facts);
  return facts;
}

async function addStaleFiles(repo: Repo, tree: string, { evidence }: Facts): Promise<void> {
  const runs = [...evidence.values()].flatMap(({ runs, earlier }) =>
    earlier && runs.length === 0 ? { gate: earlier.gate, tree: earlier.tree } : [],
  );
  if (runs.length === 0) return;
  const files = await repo.git(gateQueries).staleFiles({ tree, runs });
  for (const [at, { gate }] of runs.entries()) {
    Object.assign(evidence.get(gate) ?? {}, { staleFiles: files[at] });
  }
}
