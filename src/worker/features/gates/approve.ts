import type { Actor } from "../../../core/actor.ts";
import type { Approval } from "../../../core/gates/history.ts";
import { requireModel } from "../../../core/gates/read-model.ts";
import { gateOf } from "../../../core/gates/schedule.ts";
import { Problem } from "../../../core/problem.ts";
import type { Repo } from "../../platform/repo.ts";
import { type Ask, judge } from "./judge.ts";
import { ApprovalStore } from "./store/approvals.ts";

/** Accepts the model and CI definitions of a commit or snapshot, or the model's removal. */
export async function approveModel(
  repo: Repo,
  actor: Actor,
  { commit, snapshot, why }: Pick<Ask, "commit" | "snapshot"> & { why?: string },
): Promise<Approval> {
  const { survey, completion } = await judge(repo, { commit, snapshot });
  const { model, rules, tree, tip } = survey;
  if (model.status !== "absent") requireModel(model);
  if (!tree || !rules.own || (tip && !rules.tip)) {
    const detail =
      "The snapshot or the default branch has not been uploaded. Run `git fetch` first.";
    throw Problem.invalid("model-unavailable", detail);
  }
  return repo.write(ApprovalStore).approve(actor, {
    kind: "model",
    tree,
    commit: completion.commit,
    changes: rules.changes,
    why,
    definitions: rules.own.id,
    against: rules.tip?.id ?? null,
  });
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
