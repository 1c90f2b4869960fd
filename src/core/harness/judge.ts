import type { JudgedGate } from "../gates/completion.ts";
import { byId, type Model } from "../gates/model.ts";
import type { Harnesses } from "../gates/survey-harnesses.ts";
import { bestProof, type Proof } from "./proof.ts";
import {
  awaitsPerson,
  type HarnessCase,
  type HarnessFacts,
  inDoubt,
  judgeHarness,
} from "./status.ts";
import { describeHarness } from "./wording.ts";

export interface HarnessEvidence extends Pick<HarnessCase, "ciOnly" | "landed"> {
  surveys: Harnesses["gates"];
  facts: ReadonlyMap<string, HarnessFacts>;
}

export interface JudgedHarnesses {
  gates: JudgedGate[];
  /** These withhold `verified`. */
  doubts: string[];
  notes: string[];
  awaitsAcceptance: boolean;
  proof: Proof;
}

/** Adds to each planned gate whether the change has weakened what it checks. */
export function judgeHarnesses(
  model: Model,
  byRuns: readonly JudgedGate[],
  { surveys, facts, ...setting }: HarnessEvidence,
): JudgedHarnesses {
  const definitions = byId(model.gates);
  const gates = byRuns.map((judged): JudgedGate => {
    const gate = definitions.get(judged.id);
    const [survey] = surveys.get(judged.id) ?? [];
    if (!gate || !survey || judged.waived) return judged;
    const harness = judgeHarness({ gate, judged, survey, facts: facts.get(gate.id), ...setting });
    return { ...judged, harness };
  });
  const doubted = inDoubt(gates);
  return {
    gates,
    awaitsAcceptance: doubted.some(({ harness }) => awaitsPerson(harness.status)),
    doubts: doubted.map(({ id, harness }) => describeHarness(id, harness)),
    notes: gates.flatMap(({ id, harness }) =>
      harness?.accepted_by || (harness?.status === "holds" && harness.by_diff)
        ? describeHarness(id, harness)
        : [],
    ),
    proof: bestProof([...facts.values()].flatMap(({ proof }) => proof ?? [])),
  };
}
