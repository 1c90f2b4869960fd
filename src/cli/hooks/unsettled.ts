import type { Completion, JudgedGate } from "../../core/gates/completion.ts";
import type { JudgedHarness } from "../../core/harness/schemas.ts";
import { inDoubt, refusesFinish } from "../../core/harness/status.ts";
import { ANSWER_COMMAND } from "../../core/research/remedies.ts";
import { failureLines } from "../../core/tests/wording.ts";
import { harnessDetails } from "../harness/render.ts";
import { oneLine } from "../output.ts";

const MAX_GATES_NAMED = 12;
/** Shared among the failures, so that one noisy gate cannot crowd out the others. */
const OUTPUT_CHARACTERS = 2400;

/** What a verdict means for an agent that wants to stop. */
export interface Unsettled {
  /** Gates that the agent can settle. */
  gates: JudgedGate[];
  /** Gates that passed, under a harness that the agent has to cross-check, restore or explain. */
  harnesses: (JudgedGate & { harness: JudgedHarness })[];
  /** What is wrong with the model, which the agent can mend too. */
  faults: string[];
  /** What the agent cannot settle, and a person should know. */
  doubts: string[];
}

export function unsettledIn(completion: Completion): Unsettled {
  const { model_status: model, plan, base, finishable, doubts } = completion;
  const none = { gates: [], harnesses: [], faults: [], doubts: [] };
  if (model === "unavailable") return { ...none, doubts };
  // A change that is not known is empty too, but has a full plan.
  const isKnown = model === "ok" ? plan.mode === "affected" : base !== undefined;
  // With no task, a clean checkout of the default branch is judged by someone else's last commit.
  const isUntouched = completion.on_default_branch && !completion.present;
  const isUnchanged = isUntouched || (isKnown && plan.changed.length === 0);
  if (isUnchanged || (model === "absent" && finishable)) return none;
  if (model !== "ok") return { ...none, faults: doubts };

  const required = completion.gates.filter((gate) => gate.required);
  const unknown = required
    .filter(({ status }) => status === "unknown")
    .map(({ id, reason }) => `Gate ${id} cannot be judged: ${reason}.`);
  const asking = required
    .filter(awaitsPerson)
    .map(({ id, reason, remediation }) => `Gate ${id}: ${reason} To settle it: ${remediation}`);
  return {
    gates: required.filter(agentCanSettle),
    harnesses: inDoubt(completion.gates).filter(({ harness }) => refusesFinish(harness)),
    faults: [],
    // With no base there is nothing that the agent could have changed the rules from.
    doubts: [...asking, ...unknown, ...(base === undefined ? [] : doubts)],
  };
}

/** A blocked gate is left to the one that blocks it, which may itself await CI. */
function agentCanSettle(gate: JudgedGate): boolean {
  const isOpen = ["fail", "stale", "queued"].includes(gate.status);
  return isOpen && (gate.status === "fail" || !gate.awaits_ci) && !awaitsPerson(gate);
}

/** Research that has ended in questions has told the agent to stop and ask them. */
function awaitsPerson({ remediation }: JudgedGate): boolean {
  return remediation === ANSWER_COMMAND;
}

/** Whether all that is left fails in CI and passes here. The agent need hear that only once. */
export function isLeftToCi({ gates, harnesses, faults }: Unsettled): boolean {
  return faults.length + harnesses.length === 0 && gates.every(({ awaits_ci }) => awaits_ci);
}

/** The reason for a block: what refuses or never ran, and what to run. */
export function reasonFor(unsettled: Unsettled): string {
  const { gates, harnesses, faults } = unsettled;
  const named = gates.slice(0, MAX_GATES_NAMED);
  const failures = named.filter(
    ({ status, evidence }) => status === "fail" && (evidence?.output || evidence?.tests?.failures),
  );
  const more = gates.length - named.length;
  return [
    "Proofhouse: this work is not finished yet.",
    ...faults.map((fault) => `- ${oneLine(fault)}`),
    ...named.map(lineFor),
    ...(more > 0 ? [`- And ${more} more gates, which \`proofhouse gates check\` lists.`] : []),
    ...harnesses
      .slice(0, MAX_GATES_NAMED)
      .flatMap(({ id, harness }) => [
        oneLine(`- ${id} [${harness.status}]: ${harness.reason}.`),
        ...harnessDetails(harness).map((line) => `  ${line}`),
      ]),
    isLeftToCi(unsettled)
      ? "Running it here again changes nothing. Mend the cause, or have the job run again."
      : "Mend the cause, not the gate, then run `proofhouse gates run`: only what it runs is recorded.",
    "If you cannot, say plainly what is still wrong.",
    ...failures.flatMap((gate) => outputOf(gate, OUTPUT_CHARACTERS / failures.length)),
  ].join("\n");
}

function lineFor({ id, status, reason, remediation, evidence }: JudgedGate): string {
  const page = evidence?.url && !remediation.includes(evidence.url) ? ` (${evidence.url})` : "";
  return oneLine(`- ${id} [${status}]: ${reason}${page}. To settle it: ${remediation}`);
}

/** Quoted line by line, so that nothing a command prints can pose as the hook's own words. */
function outputOf({ id, evidence }: JudgedGate, characters: number): string[] {
  const failures = failureLines(evidence?.tests, { named: 5, linesEach: 4, width: 160 }).join("\n");
  if (failures) {
    return [`The tests that failed in ${id}:`, failures.slice(0, characters).replace(/^/gm, "> ")];
  }
  const tail = (evidence?.output ?? "").trimEnd().slice(-characters);
  return [`The end of what ${id} printed:`, tail.replace(/^/gm, "> ")];
}
