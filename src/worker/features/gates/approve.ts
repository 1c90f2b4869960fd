import type { Actor } from "../../../core/actor.ts";
import type { Approval } from "../../../core/gates/history.ts";
import { requireModel } from "../../../core/gates/read-model.ts";
import { gateOf } from "../../../core/gates/schedule.ts";
import { verdict } from "../../../core/gates/verdict.ts";
import type { Cover, HarnessStatus } from "../../../core/harness/schemas.ts";
import { awaitsPerson, coverOf } from "../../../core/harness/status.ts";
import { groupBy } from "../../../core/lists.ts";
import { Problem } from "../../../core/problem.ts";
import type { Repo } from "../../platform/repo.ts";
import { type Ask, type Judgement, judge } from "./judge.ts";
import { type ApprovalEvents, ApprovalStore } from "./store/approvals.ts";

type Subject = Pick<Ask, "commit" | "snapshot"> & { task_id?: string; why?: string };

/** Accepts the model and CI definitions of a commit or snapshot, or the model's removal. */
export async function approveModel(
  repo: Repo,
  actor: Actor,
  { commit, snapshot, task_id: task, why, harness }: Subject & { harness: boolean },
): Promise<Approval> {
  const judgement = await judge(repo, { commit, snapshot, task });
  const { survey, completion } = judgement;
  const { model, rules, tree, tip } = survey;
  if (model.status !== "absent") requireModel(model);
  if (!tree || !rules.own || (tip && !rules.tip)) {
    const detail =
      "The snapshot or the default branch has not been uploaded. Run `git fetch` first.";
    throw Problem.invalid("model-unavailable", detail);
  }
  const approval = {
    kind: "model",
    tree,
    commit: completion.commit,
    changes: rules.changes,
    why,
    definitions: rules.own.id,
    against: rules.tip?.id ?? null,
  } as const;
  const accepted = harness ? acceptancesFor(judgement, awaitsPerson) : [];
  return repo.write(ApprovalStore).approve(
    actor,
    approval,
    accepted.map((one) => ({ ...one, why })),
  );
}

export async function acceptHarness(
  repo: Repo,
  actor: Actor,
  { gate, commit, snapshot, task_id: task, why }: Subject & { gate: string },
): Promise<Approval> {
  const waiting = acceptancesFor(await judge(repo, { commit, snapshot, task }), awaitsPerson);
  const acceptance = waiting.find((one) => one.gate === gate);
  if (acceptance) return repo.write(ApprovalStore).accept(actor, { ...acceptance, why });
  throw Problem.conflict(
    "nothing-altered",
    `The harness of gate ${gate} is not waiting for a person.`,
  );
}

/**
 * One for each harness that the usual verdict or the commit status has in such a state. The two can
 * name different tests, since one counts local runs too.
 */
export function acceptancesFor(
  { completion, survey, facts }: Judgement,
  isWaiting: (status: HarnessStatus) => boolean,
): ApprovalEvents["harness.accepted"][] {
  const gates = [...completion.gates, ...verdict(survey, facts, "merge", new Date()).gates];
  const covers = gates.filter(({ harness }) => harness && isWaiting(harness.status)).map(coverOf);
  return [...groupBy(covers, ({ gate }) => gate).values()].map((ofGate) => ({
    ...(ofGate[0] as Cover),
    kind: "harness",
    commit: completion.commit,
    tests: [...new Set(ofGate.flatMap(({ tests }) => tests))],
  }));
}

export async function waiveGate(
  repo: Repo,
  actor: Actor,
  waiver: { gate: string; commit: string; why: string },
): Promise<Approval> {
  const { survey } = await judge(repo, { commit: waiver.commit, strictness: "merge" });
  // A fork's commit may not have arrived yet, and then there is no model to check the id against.
  if (survey.model.status !== "unavailable") gateOf(requireModel(survey.model), waiver.gate);
  const inputs_hash = survey.hashes.gates.get(waiver.gate);
  return repo.write(ApprovalStore).waive(actor, { kind: "waiver", ...waiver, inputs_hash });
}
