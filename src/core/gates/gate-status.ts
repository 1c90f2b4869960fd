import type { CheckOutcome } from "../check.ts";
import { describeCounts } from "../tests/results.ts";
import type { JudgedGate } from "./completion.ts";
import type { Gate } from "./model.ts";
import { type GateRun, isPass } from "./run.ts";
import { listed, NAMED } from "./wording.ts";

/** What the record holds about one gate of one snapshot. */
export interface GateEvidence {
  /** The latest pass and the latest failure of each trust, at the gate's hash or its stand-in's. */
  runs: GateRun[];
  /** The latest run at another hash by this task, or by CI on its branch since it began. */
  earlier?: GateRun;
  /** The first of the inputs that have changed since `earlier`. */
  staleFiles?: string[];
  /** Why CI's reports at this hash are no verdict yet. */
  awaited?: string;
  /** A later failure in someone else's checkout, which does not undo the asker's own pass. */
  elsewhere?: GateRun;
  /** Whether the local failure in `runs` is someone else's. */
  isOthersFailure?: boolean;
}

export type GateResult = Pick<
  JudgedGate,
  | "status"
  | "reason"
  | "remediation"
  | "trust"
  | "awaits_ci"
  | "evidence"
  | "stale_files"
  | "findings"
>;

export const NOTHING_TO_DO = "nothing to do";
const PUSH = "git push";

/** The standing of a planned gate that is settled by running it. The first rule that holds wins. */
export function resultByRuns(
  gate: Gate,
  hash: string | undefined,
  { runs, earlier, staleFiles, awaited, isOthersFailure }: GateEvidence,
  now: Date,
): GateResult {
  const remediation = gate.runs ? `proofhouse gates run ${gate.id}` : PUSH;
  if (!hash) {
    const reason = "its inputs cannot be hashed: a tree is missing, or a submodule has edits";
    return { status: "unknown", reason, remediation: "git status" };
  }

  const best = decidingRun(runs.filter((run) => !isExpired(gate, run, now)));
  const isCiOnly = gate.trust === "ci" || !gate.runs;
  if (best && (best.trust === "ci" || !isCiOnly || !isPass(best))) {
    const passed = isPass(best);
    // No local run outranks CI's. One is worth making only to see the failure here.
    const passesHere = isPassingLocally(runs);
    const needsCi = !passed && best.trust === "ci" && (passesHere || !gate.runs);
    let aside = needsCi && passesHere ? ", although it passes locally" : "";
    if (!passed && best.trust === "local" && isOthersFailure)
      aside = `, for ${best.session} in another checkout`;
    return {
      status: passed ? "pass" : "fail",
      reason: describe(best, hash) + aside,
      remediation: passed ? NOTHING_TO_DO : needsCi ? rerunRemedy(best) : remediation,
      awaits_ci: (needsCi && passesHere) || undefined,
      trust: best.trust,
      evidence: passed ? withoutOutput(best) : best,
    };
  }

  const awaiting = awaited ? `; CI: ${awaited}` : "";
  if (best) {
    const reason = `it passed locally, but trust is ci, so it awaits a run in CI${awaiting}`;
    const evidence = withoutOutput(best);
    return { status: "queued", reason, remediation: PUSH, awaits_ci: true, evidence };
  }
  const expired = runs.length > 0 && "its runs for these inputs are older than its max-age";
  if (earlier) {
    const others = staleFiles && staleFiles.length > NAMED ? " and others" : "";
    const files = staleFiles?.length ? `: ${listed(staleFiles.slice(0, NAMED))}${others}` : "";
    return {
      status: "stale",
      reason: (expired || `its inputs have changed since it last ran${files}`) + awaiting,
      remediation,
      awaits_ci: gate.runs ? undefined : true,
      evidence: withoutOutput(earlier),
      stale_files: staleFiles,
    };
  }
  const silence = expired || "no run has reported for these inputs";
  const rule = isCiOnly ? ", and only one in CI counts" : "";
  return {
    status: "queued",
    reason: awaited ?? silence + rule,
    remediation: isCiOnly ? PUSH : remediation,
    awaits_ci: isCiOnly || undefined,
  };
}

/** The standing of a planned gate that the service judges itself. */
export function resultByCheck(gate: Gate, outcome: CheckOutcome): GateResult {
  const { status, trust, remediation, findings } = outcome;
  // A gate's reason is a clause, which each surface ends in its own way.
  const reason = outcome.reason.replace(/\.$/, "");
  if (status === "pass" && gate.trust === "ci" && trust === "local") {
    return {
      status: "queued",
      reason: `it holds only on an agent's word, and trust is ci: ${reason}`,
      remediation,
      awaits_ci: true,
    };
  }
  const isVerdict = status === "pass" || status === "fail";
  return { status, reason, remediation, findings, trust: isVerdict ? trust : undefined };
}

function isPassingLocally(runs: readonly GateRun[]): boolean {
  const [latest] = runs.filter(({ trust }) => trust === "local").sort(byRank);
  return latest !== undefined && isPass(latest);
}

function rerunRemedy({ url }: GateRun): string {
  return `rerun its CI job${url ? ` at ${url}` : ""}, or change the gate's inputs to mend it`;
}

export function isFlaky(runs: readonly GateRun[]): boolean {
  const disagree = (one: GateRun, other: GateRun): boolean =>
    one.inputs_hash === other.inputs_hash && isPass(one) && !isPass(other);
  return runs.some((one) => one.flaky || runs.some((other) => disagree(one, other)));
}

function isExpired({ maxAgeSeconds }: Gate, run: GateRun, now: Date): boolean {
  if (maxAgeSeconds === undefined) return false;
  const ranAt = Math.min(Date.parse(run.recorded_at), Date.parse(run.ran_at ?? run.recorded_at));
  return now.getTime() - ranAt > maxAgeSeconds * 1000;
}

/** If CI tested both a commit and its merge, a pass of one does not erase the other's failure. */
function decidingRun(runs: readonly GateRun[]): GateRun | undefined {
  const ranked = runs.toSorted(byRank);
  const isFirstAtItsHash = (run: GateRun): boolean =>
    run === ranked.find(({ inputs_hash }) => inputs_hash === run.inputs_hash);
  const failedInCi = ranked.filter((run) => run.trust === "ci" && !isPass(run));
  return failedInCi.find(isFirstAtItsHash) ?? ranked[0];
}

/** `ci` before `local`, then the latest; a failure wins a tie. */
function byRank(a: GateRun, b: GateRun): number {
  return (
    Number(b.trust === "ci") - Number(a.trust === "ci") ||
    Date.parse(b.recorded_at) - Date.parse(a.recorded_at) ||
    Number(isPass(a)) - Number(isPass(b))
  );
}

function describe(run: GateRun, hash: string): string {
  const result = run.fault
    ? "exited with 0"
    : isPass(run)
      ? "passed"
      : `failed with exit ${run.exit}`;
  const over = run.inputs_hash === hash ? "these inputs" : "this change's pull request";
  return `it ${result} ${run.trust === "ci" ? "in CI" : "locally"} on ${over}${aboutTests(run)}`;
}

/** What ends a clause that says how a run went. */
export function aboutTests({ fault, tests }: Pick<GateRun, "fault" | "tests">): string {
  if (fault) return `, but ${fault}`;
  if (!tests) return "";
  const flaky = tests.flaky ? `; flaky: ${listed(tests.flaky)}` : "";
  return ` (${describeCounts(tests)}${flaky})`;
}

/** Output is there to help mend a failure; elsewhere it would only crowd the verdict. */
function withoutOutput({ output: _, ...run }: GateRun): GateRun {
  return run;
}
