import type { CheckOutcomes } from "./checks.ts";
import { outcomeOrQueued } from "./checks.ts";
import type { JudgedGate, Plan } from "./completion.ts";
import {
  type GateEvidence,
  type GateResult,
  NOTHING_TO_DO,
  resultByCheck,
  resultByRuns,
} from "./gate-status.ts";
import { type Gate, type Model, reachable } from "./model.ts";
import { byUrgency, isUnverified, refuses } from "./status.ts";
import type { Survey } from "./survey.ts";

export interface GateFacts {
  evidence: ReadonlyMap<string, GateEvidence>;
  checks: CheckOutcomes;
  now: Date;
}

/** Every gate of the model, what refuses first. */
export function judgeGates(
  model: Model,
  plan: Plan,
  survey: Survey,
  { evidence, checks, now }: GateFacts,
): JudgedGate[] {
  const excluded = new Map(Object.entries(plan.excluded));
  const evaluatedAt = now.toISOString();

  function resultOf(gate: Gate): GateResult {
    const reason = excluded.get(gate.id);
    if (reason !== undefined) return { status: "exempt", reason, remediation: NOTHING_TO_DO };
    if (gate.check) return resultByCheck(gate, outcomeOrQueued(gate.id, gate.check, checks));
    const hash = survey.hashes.gates.get(gate.id);
    return resultByRuns(gate, hash, evidence.get(gate.id) ?? { runs: [] }, now);
  }

  const gates = model.gates.map(
    (gate): JudgedGate => ({
      id: gate.id,
      title: gate.summary ?? gate.id,
      scope: gate.job ?? (gate.check ? "proofhouse" : gate.id),
      required: !excluded.has(gate.id) && !gate.onDemand,
      ...resultOf(gate),
      source: `${model.path}: ${gate.runs ?? (gate.check ? `check ${gate.check}` : `job ${gate.job}`)}`,
      runs: gate.runs,
      requires: gate.requires.length > 0 ? gate.requires : undefined,
      inputs: survey.pathspecs.get(gate.id),
      inputs_hash: survey.hashes.gates.get(gate.id),
      evaluated_at: evaluatedAt,
    }),
  );
  return blockDependants(gates).sort(byUrgency);
}

/** A gate's silence means nothing while something that it needs refuses. */
function blockDependants(gates: readonly JudgedGate[]): JudgedGate[] {
  const silent = gates.filter(({ status }) => isUnverified(status));
  const waitingOn = (id: string): string[] =>
    silent.filter(({ requires }) => requires?.includes(id)).map((gate) => gate.id);
  const refusing = gates.filter(({ status }) => refuses(status)).map(({ id }) => id);
  const stuck = reachable(refusing, waitingOn);
  const awaitingCi = new Map(
    gates.flatMap((gate) =>
      gate.awaits_ci && refuses(gate.status) ? [[gate.id, gate.remediation]] : [],
    ),
  );

  return gates.map((gate) => {
    if (!isUnverified(gate.status) || !stuck.has(gate.id)) return gate;
    const causes = gate.requires?.filter((id) => stuck.has(id)) ?? [];
    return {
      ...gate,
      status: "blocked",
      reason: `it requires ${causes.join(", ")}, which must pass first`,
      remediation: causes.map((id) => awaitingCi.get(id)).find(Boolean) ?? "proofhouse gates run",
      awaits_ci: undefined,
    };
  });
}
