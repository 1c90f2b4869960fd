import { judgeHarnesses } from "../harness/judge.ts";
import type { HarnessFacts } from "../harness/status.ts";
import type { CheckOutcomes } from "./checks.ts";
import { CHECKS } from "./checks.ts";
import type { Completion, JudgedGate, JudgedObligation } from "./completion.ts";
import { type ModelApproval, weighDoubts } from "./doubts.ts";
import { type GateEvidence, isFlaky, resultByRuns } from "./gate-status.ts";
import { judgeGates } from "./judge-gates.ts";
import { byId, type Gate, type Model } from "./model.ts";
import { explainNewer } from "./newer-gates.ts";
import { judgeObligations, type ObligationFacts } from "./obligations.ts";
import { excuse, include } from "./plan.ts";
import { answerQuestions } from "./questions.ts";
import { modelOrNone } from "./read-model.ts";
import type { GateRun } from "./run.ts";
import { isUnverified, refuses } from "./status.ts";
import type { Survey } from "./survey.ts";
import type { Task } from "./task.ts";
import { listed } from "./wording.ts";

/**
 * `model` trusts what the model says. `ci` treats every gate as `trust: ci`. `merge` is the commit
 * status: it also ignores local failures and leaves out the gates that need a task.
 */
export type Strictness = "model" | "ci" | "merge";

export interface Waiver {
  gate: string;
  by: string;
  why?: string;
  /** Of the gate at the commit that it was given for. Without one, it holds at that commit alone. */
  inputs_hash?: string;
}

/** All that a verdict needs to know from the record. */
export interface Facts extends Omit<ObligationFacts, "declared" | "proof"> {
  task?: Task;
  evidence: Map<string, GateEvidence>;
  harnesses: Map<string, HarnessFacts>;
  /** Of the snapshot's definitions. */
  approvals: ModelApproval[];
  /** At HEAD, or at the gates' hashes. */
  waivers: Waiver[];
  checks: CheckOutcomes<"record">;
}

/** The one verdict that every surface shows. */
export function verdict(
  survey: Survey,
  facts: Facts,
  strictness: Strictness,
  now: Date,
): Completion {
  const { task } = facts;
  const model = modelUnder(strictness, survey);
  const evidence = strictness === "merge" ? ciRunsOnly(facts.evidence) : facts.evidence;
  const failing = unplannedFailures(model, survey, evidence, now);
  const needed = survey.asLandedCommit
    ? include(survey.plan, failing, "CI fails it on the default branch")
    : survey.plan;
  const waivers = facts.waivers.filter(
    (waiver) => Object.hasOwn(needed.selected, waiver.gate) && holds(waiver, survey),
  );
  const plan = excuse(needed, excuses(model, waivers, strictness));
  const checks = { ...survey.checks, ...facts.checks };

  const definitions = byId(model.gates);
  const byRuns = judgeGates(model, plan, survey, { evidence, checks, now }).map(
    (gate): JudgedGate => {
      if (waivers.some((waiver) => waiver.gate === gate.id)) {
        const failure = failureOf(definitions.get(gate.id) as Gate, survey, evidence, now);
        return { ...gate, waived: true, evidence: failure };
      }
      if (!gate.required && failing.includes(gate.id)) return { ...gate, fails_at_base: true };
      return explainNewer(gate, survey);
    },
  );
  const { gates, proof, ...harnesses } = judgeHarnesses(model, byRuns, {
    surveys: survey.harnesses.gates,
    facts: facts.harnesses,
    ciOnly: strictness === "merge",
    // A task that has undone all that it was given is back at its base, and has landed nothing.
    landed: survey.landed && survey.tree !== survey.harnesses.baseTree,
  });
  const declared = task?.requires ?? [];
  const obligations = judgeObligations(model, survey, { ...facts, declared, proof });
  const required = gates.filter((gate) => gate.required);
  const blocking = required.filter(({ status }) => refuses(status)).map(({ id }) => id);
  const unverified = required.filter(({ status }) => isUnverified(status)).map(({ id }) => id);

  const { fatal, doubts, notes, awaitsApproval, approval } = weighDoubts(survey, facts.approvals);
  doubts.push(...harnesses.doubts);
  if (strictness === "merge" && !survey.tip) {
    doubts.push(
      "A commit cannot be verified for merging until the default branch has been reported.",
    );
  }
  const asides = [...(task ? undeclared(obligations) : []), ...model.findings];
  const finishable = blocking.length === 0 && fatal.length === 0;
  return {
    present: task !== undefined,
    task,
    tree: survey.tree,
    commit: survey.committed ? survey.head : undefined,
    on_default_branch: survey.landed || undefined,
    base: survey.base,
    model: survey.model.status === "broken" ? survey.model.path : model.path,
    model_status: survey.model.status,
    model_id: model.id || undefined,
    plan,
    finishable,
    verified: finishable && unverified.length === 0 && doubts.length === 0,
    doubts: [...fatal, ...doubts],
    awaits_approval: awaitsApproval,
    rule_change: ruleChangeOf(survey, approval),
    awaits_acceptance: harnesses.awaitsAcceptance || undefined,
    blocking,
    unverified,
    tallies: tally(gates),
    gates,
    obligations,
    questions: answerQuestions({ survey, task, gates, obligations, checks, proof }),
    findings: [
      ...fatal,
      ...doubts,
      ...gateFindings(gates, evidence),
      ...waivers.map(({ gate, by, why }) => `${by} waived gate ${gate} for these inputs: ${why}`),
      ...harnesses.notes,
      ...suppressions(survey),
      ...notes,
      ...asides,
    ],
    asides,
  };
}

function modelUnder(strictness: Strictness, { model: read }: Survey): Model {
  const model = modelOrNone(read);
  if (strictness === "model") return model;
  return { ...model, gates: model.gates.map((gate) => ({ ...gate, trust: "ci" })) };
}

function ciRunsOnly(evidence: Facts["evidence"]): Facts["evidence"] {
  const only = (all: GateEvidence): GateEvidence => ({
    ...all,
    runs: all.runs.filter(({ trust }) => trust === "ci"),
  });
  return new Map([...evidence].map(([gate, all]) => [gate, only(all)]));
}

function ruleChangeOf({ rules }: Survey, approval?: ModelApproval): Completion["rule_change"] {
  if (rules.standing !== "changed") return undefined;
  const approved = approval && { by: approval.by, at: approval.at, why: approval.why };
  return { files: rules.files, approved };
}

/** The run that fails a gate on these inputs, whether or not the gate is planned. */
function failureOf(
  gate: Gate,
  { hashes }: Survey,
  evidence: Facts["evidence"],
  now: Date,
): GateRun | undefined {
  const known = evidence.get(gate.id);
  const result = known && resultByRuns(gate, hashes.gates.get(gate.id), known, now);
  return result?.status === "fail" ? result.evidence : undefined;
}

/** The gates that the change does not select, and that CI fails on the inputs that it has. */
function unplannedFailures(
  { gates }: Model,
  survey: Survey,
  evidence: Facts["evidence"],
  now: Date,
): string[] {
  return gates
    .filter(
      ({ id, onDemand, check }) => !onDemand && !check && !Object.hasOwn(survey.plan.selected, id),
    )
    .filter((gate) => failureOf(gate, survey, evidence, now)?.trust === "ci")
    .map(({ id }) => id);
}

function holds({ gate, inputs_hash }: Waiver, { committed, hashes }: Survey): boolean {
  return !!committed || (!!inputs_hash && inputs_hash === hashes.gates.get(gate));
}

function excuses(model: Model, waivers: Waiver[], strictness: Strictness): Map<string, string> {
  const dropped = model.gates.filter((gate) => gate.package?.dropped);
  const reasons = new Map<string, string>([
    ...dropped.map(({ id }) => [id, "its package no longer has it to run"] as const),
    ...waivers.map(({ gate, by, why }) => [gate, `${by} waived it: ${why}`] as const),
  ]);
  for (const { id, check } of strictness === "merge" ? model.gates : []) {
    if (check && CHECKS[check].needsTask) reasons.set(id, "it needs a task");
  }
  return reasons;
}

function tally(gates: readonly JudgedGate[]): Record<string, number> {
  const tallies: Record<string, number> = {};
  for (const { status } of gates) tallies[status] = (tallies[status] ?? 0) + 1;
  return tallies;
}

function* gateFindings(
  gates: readonly JudgedGate[],
  evidence: Facts["evidence"],
): Generator<string> {
  for (const { id, status, required, reason, fails_at_base } of gates) {
    if (fails_at_base) {
      yield `Gate ${id} already fails in CI, on inputs that this change leaves alone. That does not block it.`;
    }
    if (status === "unknown") yield `Gate ${id} cannot be judged: ${reason}.`;
    if (status === "fail" && !required) {
      yield `The on-demand gate ${id} failed; it refuses nothing.`;
    }
    const elsewhere = evidence.get(id)?.elsewhere;
    if (elsewhere && status !== "exempt") {
      yield `Gate ${id} passed here, and then failed on the same inputs for ${elsewhere.session} in another checkout (run ${elsewhere.id}).`;
    }
    if (status !== "exempt" && isFlaky(evidence.get(id)?.runs ?? [])) {
      yield `Gate ${id} is flaky: it has both passed and failed on the same inputs.`;
    }
  }
}

export function undeclared(obligations: readonly JudgedObligation[]): string[] {
  const ids = obligations.filter((o) => o.applicable && !o.declared).map(({ id }) => id);
  if (ids.length === 0) return [];
  return [`The change implies obligations that the task does not declare: ${ids.join(", ")}.`];
}

function suppressions({ suppressions: places }: Survey): string[] {
  return places.length > 0 ? [`The change silences a checker at ${listed(places)}.`] : [];
}
