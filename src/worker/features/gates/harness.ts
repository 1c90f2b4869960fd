// Cross-checks and proofs, and what agents and people say of a changed harness.

import type { harnessOperations } from "../../../api/harness.ts";
import type { Actor } from "../../../core/actor.ts";
import { requireModel } from "../../../core/gates/read-model.ts";
import { gateOf } from "../../../core/gates/schedule.ts";
import type { Snapshot } from "../../../core/git/schemas.ts";
import { unfitHash } from "../../../core/harness/readings.ts";
import { awaitsPerson, coverOf, inDoubt } from "../../../core/harness/status.ts";
import type { Given } from "../../../core/harness/survey.ts";
import { dueTrials } from "../../../core/harness/trials.ts";
import { Problem } from "../../../core/problem.ts";
import { faultOf } from "../../../core/tests/fault.ts";
import type { Handlers } from "../../platform/handler.ts";
import type { Repo } from "../../platform/repo.ts";
import { gateQueries } from "./git-queries.ts";
import { askOfRunner, placeOfRun } from "./job.ts";
import { type Judgement, judge } from "./judge.ts";
import { GateRunStore } from "./store/gate-runs.ts";
import { HarnessStore } from "./store/harnesses.ts";

export const harnessHandlers: Handlers<typeof harnessOperations> = {
  async scheduleTrials({ repo, actor, body }) {
    const ask = await askOfRunner(repo, actor, body);
    const judgement = await judge(repo, { ...ask, harnessDetail: "recipes" });
    const { gates, questions } = judgement.completion;
    const request = { named: body.gates, prove: body.prove, inCi: actor.role === "ci" };
    return {
      trials: dueTrials(judgement, request),
      harnesses: Object.fromEntries(
        gates.flatMap(({ id, harness }) => (harness ? [[id, harness]] : [])),
      ),
      regression: questions.find(({ id }) => id === "regression-tested"),
    };
  },

  async recordTrial({ repo, actor, body }) {
    const { gate: id, kind, tree, snapshot, exit, output, duration_ms, platform, unfit } = body;
    const { commit } = await placeOfRun(repo, actor, snapshot);
    const ask = await askOfRunner(repo, actor, body);
    const { survey } = await judge(repo, { ...ask, harnessDetail: "contents" });
    const gate = gateOf(requireModel(survey.model), id);
    const [own] = survey.harnesses.gates.get(id) ?? [];
    const trials = [...(own?.crossChecks ?? []), own?.proof];
    const trial = trials.find((trial) => trial?.kind === kind && trial.tree === tree);
    if (!trial) {
      const detail = `Gate ${id} needs no such run of this snapshot now. Run: proofhouse gates run`;
      throw Problem.conflict("trial-unknown", detail);
    }
    const run = {
      ...{ gate: id, trial: kind, command: gate.runs, tree, commit, exit, duration_ms, platform },
      inputs_hash: unfit ? unfitHash(trial) : trial.hash,
      fault: unfit ?? faultOf(gate, body),
      trust: actor.role === "ci" ? "ci" : "local",
      // With no task and no branch, it makes no other run look stale.
      branch: "",
    } as const;
    return repo.write(GateRunStore).record(actor, run, undefined, output, body.tests);
  },

  async explainHarness({ repo, actor, body: { why, task_id: task, commit, snapshot } }) {
    const { completion } = await judge(repo, { task, commit, snapshot, harnessDetail: "contents" });
    const doubted = inDoubt(completion.gates);
    const altered = doubted.filter(({ harness }) => awaitsPerson(harness.status));
    if (altered.length === 0) {
      const unrun = completion.gates.some(({ harness }) => harness?.status === "queued");
      const next = unrun ? " yet. Run: proofhouse gates run" : ".";
      throw Problem.conflict("nothing-altered", `No gate's harness is known to be altered${next}`);
    }
    return { items: await repo.write(HarnessStore).explain(actor, altered.map(coverOf), why) };
  },

  diffHarness: ({ repo, body }) => repo.git(gateQueries).harnessDiffs(body),
};

/**
 * Has the working copy's changed tests uploaded, since a task that is given them is held to them
 * and their author may never commit them. Gives what `keepGiven` needs, if there are any.
 */
export async function judgeGiven(
  repo: Repo,
  snapshot: Snapshot | undefined,
  task?: string,
): Promise<Judgement & { given?: Given }> {
  const judgement = await judge(repo, { snapshot, task, harnessDetail: "contents" });
  const { tree, landed, harnesses } = judgement.survey;
  const { baseTree, gates } = harnesses;
  const differs = !landed && [...gates.values()].some(([own]) => own.files.length > 0);
  return { ...judgement, given: differs && tree && baseTree ? { tree, baseTree } : undefined };
}

export async function keepGiven(
  repo: Repo,
  actor: Actor,
  task: string,
  given?: Given,
): Promise<void> {
  if (given) await repo.update(HarnessStore).give(actor, task, given);
}
