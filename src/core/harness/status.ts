import type { JudgedGate } from "../gates/completion.ts";
import type { Gate } from "../gates/model.ts";
import { isPass } from "../gates/run.ts";
import type { Proof } from "./proof.ts";
import type { Reading } from "./readings.ts";
import type { Cover, Explanation, HarnessStatus, JudgedHarness } from "./schemas.ts";
import type { HarnessSurvey } from "./survey.ts";

/** What the record holds about one gate's harness. */
export interface HarnessFacts {
  /** Of this snapshot, and then of the merge that CI tested in its place, if there is one. */
  readings: Record<"all" | "ci", Reading>[];
  proof?: Proof;
  /** Those for these harness files, newest first. */
  explanations: Explanation[];
  acceptances: (Cover & { by: string })[];
}

export interface HarnessCase {
  /** With the trust that this verdict asks of it. */
  gate: Gate;
  judged: JudgedGate;
  survey: HarnessSurvey;
  facts: HarnessFacts | undefined;
  /** For the commit status, which takes no local run into account. */
  ciOnly: boolean;
  /** The default branch holds the snapshot. */
  landed: boolean;
}

const RESTORE_OR_EXPLAIN =
  'restore the checks and mend the code or, if this is meant: proofhouse gates explain "WHY"';
const RUN = "proofhouse gates run";
const APPROVE = "a maintainer accepts it with: proofhouse gates approve";

/** The statuses under which a gate's pass counts towards `verified`. */
export function isSound(status: HarnessStatus): boolean {
  return status === "unchanged" || status === "holds" || status === "accepted";
}

export function awaitsPerson(status: HarnessStatus): boolean {
  return status === "altered" || status === "explained" || status === "unknown";
}

/** A gate that has yet to pass has bought nothing, so its harness is not yet the trouble. */
export function hasPassed({ status, evidence }: JudgedGate): boolean {
  return status === "pass" || (status === "queued" && !!evidence && isPass(evidence));
}

export function judgeHarness(harnessCase: HarnessCase): JudgedHarness {
  const { survey, facts, judged, landed } = harnessCase;
  const found = byEvidence(harnessCase);
  if (found.status === "unchanged") return found;
  const harness = { ...found, id: survey.id, files: survey.files };

  const isHeld = landed || survey.isOnTip;
  if (isHeld && found.status !== "holds") {
    const { id, files } = harness;
    return { status: "accepted", reason: "the default branch holds it", id, files, tests: [] };
  }
  if (!awaitsPerson(found.status)) return harness;

  const applies = (cover: Cover): boolean => covers(cover, harness, judged.inputs_hash);
  const explained = facts?.explanations.find(applies);
  const explanation = explained && { by: explained.by, why: explained.why };
  const accepted_by = facts?.acceptances.find(applies)?.by;
  if (accepted_by) {
    const settled = { remediation: undefined, evidence: undefined };
    return { ...harness, ...settled, status: "accepted", explanation, accepted_by };
  }
  if (found.status === "unknown" || !explanation) return { ...harness, explanation };
  return { ...harness, status: "explained", explanation, remediation: APPROVE };
}

function byEvidence({ gate, judged, survey, facts, ciOnly }: HarnessCase): JudgedHarness {
  const fromCi = decidingReading(facts, "ci");
  const fromAll = ciOnly ? fromCi : decidingReading(facts, "all");
  const needsCi = gate.trust === "ci";
  // As with a gate itself, a local failure stands until CI has spoken.
  const mayUseLocal = !needsCi || (fromAll.state === "altered" && fromCi.state !== "holds");
  const { state, reason, tests = [], count, run } = mayUseLocal ? fromAll : fromCi;

  if (gate.package?.dropped) {
    const lost = "its package has lost the script, or left the workspace";
    return { status: "altered", reason: lost, remediation: RESTORE_OR_EXPLAIN, tests: [] };
  }
  if (survey.unknown) return unknown(survey.unknown, "git fetch");
  if (state === "altered" && hasPassed(judged)) {
    const remediation = RESTORE_OR_EXPLAIN;
    return { status: "altered", reason, remediation, tests, test_count: count, evidence: run };
  }
  if (survey.files.length === 0) return { status: "unchanged", tests: [] };
  if (survey.crossChecks.length === 0) return holds("the base has no such check to weaken");
  if (state === "holds") return holds("the base's harness passes on this code");
  if (state === "unknown")
    return unknown(reason, `give gate ${gate.id} a setup command, or ${APPROVE}`);

  const isByWebhook = state === "unrun" && (!gate.runs || judged.status === "pass");
  if (isByWebhook && survey.onlyAddsTests) {
    return { ...holds("it only adds tests, and they were not cross-checked"), by_diff: true };
  }
  if (isByWebhook && (needsCi || !gate.runs)) {
    return { ...unknown("CI reports it only by webhook", APPROVE), by_diff: true };
  }
  const awaitsCi = needsCi && (ciOnly || fromAll.state === "holds" || fromAll.state === "unknown");
  return {
    status: "queued",
    reason: `it has not been cross-checked${awaitsCi ? " in CI" : ""}`,
    remediation: awaitsCi ? "git push" : RUN,
    awaits_ci: awaitsCi || undefined,
    tests: [],
  };
}

/** If CI tested both a commit and its merge, a pass of one does not erase the other's failure. */
function decidingReading(facts: HarnessFacts | undefined, runs: "all" | "ci"): Reading {
  const readings = facts?.readings.map((reading) => reading[runs]) ?? [];
  const states = ["altered", "holds", "unknown", "queued"];
  const [deciding] = states.flatMap((wanted) => readings.filter(({ state }) => state === wanted));
  return deciding ?? { state: "unrun" };
}

function holds(reason: string): JudgedHarness {
  return { status: "holds", reason, tests: [] };
}

function unknown(cause: string | undefined, remediation: string): JudgedHarness {
  return {
    status: "unknown",
    reason: `it cannot be cross-checked: ${cause}`,
    remediation,
    tests: [],
  };
}

/** On the very inputs that it was given for; elsewhere, only for the tests that it names. */
function covers(cover: Cover, { tests, test_count = 0 }: JudgedHarness, hash?: string): boolean {
  if (hash && cover.inputs_hash === hash) return true;
  const named = new Set(cover.tests);
  return test_count <= tests.length && tests.every((test) => named.has(test));
}

export function coverOf({ id, inputs_hash, harness }: JudgedGate): Cover {
  const files = harness?.files?.map(({ path }) => path) ?? [];
  return { gate: id, harness: harness?.id ?? "", inputs_hash, files, tests: harness?.tests ?? [] };
}

/** The gates whose pass does not count yet, for what was done to their harness. */
export function inDoubt(gates: readonly JudgedGate[]): (JudgedGate & { harness: JudgedHarness })[] {
  return gates.flatMap(({ harness, ...gate }) => {
    const isWaiting = harness && !isSound(harness.status);
    // A gate that is exempt and has a harness is one that its package dropped.
    return isWaiting && (hasPassed(gate) || gate.status === "exempt") ? { ...gate, harness } : [];
  });
}

/** Whether the agent has to act: to cross-check, to restore or to explain. */
export function refusesFinish({ status, awaits_ci }: JudgedHarness): boolean {
  return status === "altered" || (status === "queued" && !awaits_ci);
}
