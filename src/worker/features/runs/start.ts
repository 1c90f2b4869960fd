import * as z from "zod";
import type { StartRun } from "../../../api/runs.ts";
import type { Actor } from "../../../core/actor.ts";
import { newId } from "../../../core/digest.ts";
import type { ModelSettings } from "../../../core/models/settings.ts";
import { Problem } from "../../../core/problem.ts";
import { builtInInputSchema } from "../../../core/runs/built-in.ts";
import { stateError } from "../../../core/runs/engine/commit.ts";
import { createRun } from "../../../core/runs/engine/engine.ts";
import { type Graph, mutatingNodes, reviewsChange } from "../../../core/runs/format/graph.ts";
import { isReviewer, toolsOf } from "../../../core/runs/format/node.ts";
import { ceilingsFor, resolveLimits } from "../../../core/runs/limits.ts";
import type { State } from "../../../core/runs/paths.ts";
import { policyRefusal } from "../../../core/runs/policy.ts";
import { asText, cutText } from "../../../core/runs/values.ts";
import type { Settings } from "../../../core/settings.ts";
import { validate } from "../../../core/validation.ts";
import type { Env } from "../../platform/env.ts";
import { chooseModel } from "../../platform/models/model.ts";
import { objectQueries } from "../../platform/object-store/queries.ts";
import type { Content } from "../../platform/record/attachments.ts";
import { HeadStore } from "../../platform/record/heads.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import type { Repo } from "../../platform/repo.ts";
import { TaskStore } from "../tasks/store/tasks.ts";
import { RunData } from "./data.ts";
import { findGraph, withSchemas } from "./find-graph.ts";
import type { NewGraphRun } from "./store/projection.ts";
import { RunStore } from "./store/runs.ts";

const MAX_TITLE_BYTES = 200;

/** Refuses whatever can be known to go wrong, and only then records the run. */
export async function startRun(
  env: Env,
  repo: Repo,
  actor: Actor,
  request: StartRun,
): Promise<{ id: string }> {
  const { executor, task_id = null } = request;
  const [settings, tip] = await Promise.all([
    repo.read(SettingStore).get(),
    repo.read(HeadStore).trustedTip(),
    task_id === null ? undefined : repo.read(TaskStore).open(task_id),
  ]);
  const commit = request.commit ?? tip;
  const { graph, origin } = await findGraph(repo, request.graph, commit, tip);
  if (reviewsChange(graph)) {
    const detail = "That graph reviews a change, so start it with `proofhouse review`.";
    throw Problem.invalid("review-required", detail);
  }
  const input =
    origin === "built-in" ? builtInInput(request.input, settings.review.threshold) : request.input;

  const refusal = policyRefusal(graph, origin, request);
  if (refusal) throw refusal;
  assertCanRun(env, settings.model, graph, { executor, task_id });
  const at = { commit, tree: request.tree };
  const tree = readsFiles(graph, executor) ? await uploadedTree(repo, at) : null;

  const data = new RunData(env, repo, newId("run"));
  // The caller chooses the commit, and could weaken there a schema that a trusted graph relies on.
  const schemasAt = origin === "trusted-tip" ? tip : commit;
  const launch = { graph, origin, input, executor, task_id, commit, tree, schemasAt };
  const { row, checkpoint } = await stageRun(data, settings, launch);
  const started = await repo.write(RunStore).start(actor, row, checkpoint);
  // A repeated request gets the run that the first one started.
  if (started.id !== data.id) await data.discard(checkpoint);
  return started;
}

interface Launch extends Pick<NewGraphRun, "origin" | "executor" | "task_id" | "commit" | "tree"> {
  graph: Graph;
  input: State;
  /** The commit that has the artefact schemas that the graph names. */
  schemasAt: string | null;
}

/** A run at its first checkpoint, ready for the record to take. */
export async function stageRun(
  data: RunData,
  { ceilings }: Settings,
  { graph, input, schemasAt, ...fields }: Launch,
): Promise<{ row: Omit<NewGraphRun, "checkpoint">; checkpoint: Content }> {
  const { repo, id } = data;
  const limits = resolveLimits(graph.limits, ceilingsFor(fields.executor, ceilings));
  const outputsUri = `/v1/repos/${repo.slug}/runs/${id}/outputs`;
  const run = createRun(await withSchemas(repo, graph, schemasAt), input, limits, outputsUri);
  const tooLarge = stateError(run, run.state);
  if (tooLarge) throw Problem.tooLarge("input-too-large", tooLarge.message);

  const row = {
    id,
    ...fields,
    limits,
    name: graph.name,
    title: cutText(asText(input.task), MAX_TITLE_BYTES),
    threshold: typeof input.minimumScore === "number" ? input.minimumScore : undefined,
    hasReviewer: !reviewsChange(graph) && Object.values(graph.nodes).some(isReviewer),
  };
  return { row, checkpoint: await data.stageCheckpoint(run) };
}

export function assertCanRun(
  env: Env,
  model: ModelSettings,
  graph: Graph,
  { executor, task_id }: Pick<NewGraphRun, "executor" | "task_id">,
): void {
  if (executor === "hosted") assertHostable(env, model, graph);
  if (task_id === null) assertNeedsNoTask(graph);
}

function builtInInput(given: State, threshold: number): State {
  const { input } = validate(z.object({ input: builtInInputSchema }), { input: given }, "The body");
  return { minimumScore: threshold, ...input };
}

/** Refuses a graph that the service could not run to its end. */
function assertHostable(env: Env, settings: ModelSettings, graph: Graph): void {
  const mutating = mutatingNodes(graph);
  if (mutating.length > 0) {
    const detail = `A hosted run has only read, grep, find and ls, and these nodes need more: ${mutating.join(", ")}. Use the pull executor.`;
    throw Problem.invalid("tools-unsupported", detail);
  }
  for (const node of Object.values(graph.nodes)) {
    if (node.type === "agent") chooseModel(env, settings, node.model);
  }
}

function assertNeedsNoTask({ nodes }: Graph): void {
  if (!Object.values(nodes).some((node) => node.type === "verify" && node.check === "research")) {
    return;
  }
  throw Problem.invalid(
    "task-required",
    "This graph checks a task's research, so it needs task_id.",
  );
}

function readsFiles({ nodes }: Graph, executor: StartRun["executor"]): boolean {
  return Object.values(nodes).some((node) => {
    if (node.type === "verify") return node.check === "citations";
    return node.type === "agent" && executor === "hosted" && toolsOf(node).length > 0;
  });
}

/** A Workflow has nobody to ask for an object, so every file is asked for now. */
export async function uploadedTree(
  repo: Repo,
  { commit, tree }: { commit: string | null; tree?: string },
): Promise<string> {
  const objects = repo.git(objectQueries);
  const files = await (tree ? objects.treeFiles(tree) : commit && objects.commitFiles(commit));
  if (files) return files.tree;
  const detail =
    "This run reads the repository's files. Upload a commit with `proofhouse push`, and name it as commit.";
  throw Problem.invalid("commit-required", detail);
}
