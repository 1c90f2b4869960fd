import type { StartReview } from "../../../api/reviews.ts";
import { type Actor, isTrusted } from "../../../core/actor.ts";
import type { PullRequest } from "../../../core/ci/facts.ts";
import { newId } from "../../../core/digest.ts";
import type { Completion } from "../../../core/gates/completion.ts";
import { modelOrNone } from "../../../core/gates/read-model.ts";
import type { Survey } from "../../../core/gates/survey.ts";
import { short } from "../../../core/git/object.ts";
import { Problem, tolerate } from "../../../core/problem.ts";
import type { ReviewContent } from "../../../core/reviews/content.ts";
import { MAX_PART_BYTES, PART_SHARE_OF_PROMPT } from "../../../core/reviews/limits.ts";
import { gatesText, jobText, otherFilesText } from "../../../core/reviews/material.ts";
import type { Plan } from "../../../core/reviews/plan.ts";
import type { RoundInput } from "../../../core/reviews/round.ts";
import { resolveLimits } from "../../../core/runs/limits.ts";
import type { State } from "../../../core/runs/paths.ts";
import type { Settings } from "../../../core/settings.ts";
import type { Env } from "../../platform/env.ts";
import { objectQueries } from "../../platform/object-store/queries.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import { openRepo, type Repo } from "../../platform/repo.ts";
import { PullRequestStore } from "../ci/store/pull-requests.ts";
import { judge } from "../gates/judge.ts";
import { ResearchStore } from "../research/store/research.ts";
import { RunData } from "../runs/data.ts";
import { reviewGraph } from "../runs/find-graph.ts";
import { assertCanRun, stageRun } from "../runs/start.ts";
import { reviewQueries } from "./git-queries.ts";
import { ReviewReader } from "./store/reading.ts";
import { ReviewStore } from "./store/reviews.ts";
import type { NewReview, ReviewSubject } from "./store/tables.ts";

interface Options {
  /** Has files come from the forge as they are read, since nobody is there to upload them all. */
  isUnattended?: boolean;
}

/** Gives the review of a change: the recorded one if it needs no other, or else a new round. */
export async function startReview(
  env: Env,
  repo: Repo,
  actor: Actor,
  request: StartReview,
  { isUnattended }: Options = {},
): Promise<{ id: string }> {
  const { commit, snapshot, base, task_id: task, executor } = request;
  const [{ completion, survey }, settings] = await Promise.all([
    judge(repo, { commit, snapshot, base, task }),
    repo.read(SettingStore).get(),
  ]);
  const { tree, content } = changeOf(survey);
  const { baseTree, whole, chosenBase = null } = content;
  const named =
    request.branch ?? snapshot?.branch ?? (commit ? null : completion.task?.branch) ?? null;
  const pull = await repo.read(PullRequestStore).openAt({ commit: survey.head, branch: named });
  const subject = subjectOf({ named, task, pull, chosenBase, commit }, actor, settings);

  const ciOnly = executor === "hosted" || isTrusted(actor);
  const { previous, others, unfinished } = await repo
    .read(ReviewReader)
    .history({ ...subject, content: whole, baseTree, executor, ciOnly });
  const reviews = repo.write(ReviewStore);
  const { graph, origin } = await reviewGraph(repo, survey.tip);
  const { maxPromptBytes } = resolveLimits(graph.limits, settings.ceilings);
  const partBytes = Math.min(MAX_PART_BYTES, Math.floor(maxPromptBytes * PART_SHARE_OF_PROMPT));
  const plan = await repo
    .git(reviewQueries)
    .planRound({ tree, baseTree, content: whole, partBytes, previous, others });
  const isRecorded = previous?.row.content === whole && plan.parts.length === 0;
  const known = isRecorded ? previous.row.id : unfinished;
  if (known) return reviews.recall(actor, known, subject);

  const last = plan.goesOn ? previous : undefined;
  const isRetry = last?.isCutShort && (last.row.content === whole || last.seen.length === 0);
  const { files, leftOut, seen, findings, unreviewed, error } = plan;
  const review: NewReview = {
    ...subject,
    id: newId("rev"),
    round: (last?.row.round ?? 0) + (isRetry ? 0 : 1),
    files: files.length + leftOut.length,
    executor,
    run_id: plan.parts.length > 0 ? newId("run") : null,
    tree,
    commit: completion.commit ?? null,
    base: survey.base ?? null,
    baseTree,
    content: whole,
    gateContents: [...content.gates.values()],
    previousId: previous?.row.id ?? null,
    trustAtMost: last?.row.trust ?? "ci",
  };
  const body = { files, leftOut, seen, findings, unreviewed, error };
  if (!review.run_id) return reviews.start(actor, { review, body });

  assertCanRun(env, settings.model, graph, review);
  // A Workflow has nobody to ask for a file that a tool reads or a finding quotes.
  const asked = isUnattended ? openRepo(env, repo, { lacksObjects: true }) : repo;
  const held = await asked.git(objectQueries).treeFiles(tree);
  const input = await inputOf(repo, review, plan, {
    completion,
    survey,
    pull,
    isWhole: !held?.absent,
  });
  const data = new RunData(env, repo, review.run_id);
  const at = {
    commit: survey.head ?? null,
    tree,
    task_id: review.task_id,
    schemasAt: survey.tip ?? null,
  };
  const run = await stageRun(data, settings, { graph, origin, input, executor, ...at });
  const started = await reviews.start(actor, { review, body, run });
  if (started.id !== review.id) await data.discard(run.checkpoint);
  return started;
}

function changeOf(survey: Survey): { tree: string; content: ReviewContent } {
  const { tree, reviewContent: content, unknownChange } = survey;
  if (tree && content) return { tree, content };
  const detail = `There is no change to review: ${unknownChange ?? "its trees are not available"}. Name its base with --base REV.`;
  throw Problem.invalid("change-unknown", detail);
}

interface Work {
  named: string | null;
  task?: string;
  commit?: string;
  pull?: PullRequest;
  chosenBase: string | null;
}

/** The default branch is everyone's, and a fork's branch can have any name. */
function subjectOf(work: Work, actor: Actor, { default_branch }: Settings): ReviewSubject {
  const { named, task, commit, pull, chosenBase } = work;
  const branch = named ?? (pull?.open?.isFork ? null : pull?.open?.branch) ?? null;
  const thread =
    (branch && branch !== default_branch && `branch ${branch}`) ||
    (task && `task ${task}`) ||
    (pull && `pull ${pull.number}`) ||
    (commit && !branch && `commit ${commit}`) ||
    `work of ${actor.id}`;
  return { thread, branch, task_id: task ?? null, chosenBase };
}

interface Circumstances {
  completion: Completion;
  survey: Survey;
  pull?: PullRequest;
  /** Whether the service holds every file of the snapshot. */
  isWhole: boolean;
}

async function inputOf(
  repo: Repo,
  review: NewReview,
  plan: Plan,
  { completion: { task, gates }, survey, pull, isWhole }: Circumstances,
): Promise<State> {
  const frozen =
    task && (await repo.read(ResearchStore).frozen(task.id).catch(tolerate("sources-missing")));
  const own = modelOrNone(survey.model).gates.filter(({ check }) => check === "review");
  const { round: number, content, tree, baseTree } = review;
  const { parts, beyond, findings, unreviewed, error } = plan;
  const isFirstRound = plan.seen.length === 0;
  const pending = { parts, beyond, findings, unreviewed, error };
  return {
    task: `Review of ${review.branch ?? short(review.commit ?? tree)}, round ${number}`,
    job: jobText({
      entries: frozen?.sources.entries ?? [],
      pullRequest: pull?.open && { number: pull.number, text: pull.open.text },
      task: task?.task,
    }),
    gates: gatesText(
      gates.filter((gate) => gate.required && !own.some(({ id }) => id === gate.id)),
    ),
    otherFiles: otherFilesText(plan, isWhole),
    paths: [...new Set([...unreviewed, ...findings.flatMap(({ file }) => file ?? [])])],
    round: { number, content, tree, baseTree, isFirstRound, ...pending } satisfies RoundInput,
  };
}
