import { type CheckOutcome, START_PROPOSAL } from "../check.ts";
import { plural } from "../text.ts";
import { hasEnded, type RunSummary } from "./document.ts";

/** A run of a graph that has a reviewer. */
export interface ReviewRun extends RunSummary {
  /** The passing score that the run was given, and the score that its reviewer gave. */
  threshold?: number;
  score?: number | null;
  /** How many findings the reviewer called blocking. */
  blocking?: number;
}

/**
 * A task's standing from its review runs, newest first. As with a gate's runs, `ci` outranks
 * `local`, and then the latest decides.
 */
export function reviewOutcome(
  runs: readonly ReviewRun[],
  threshold: number,
): CheckOutcome | undefined {
  const [latest] = runs;
  if (!latest) return undefined;
  const admissible = runs.filter((run) => !objection(run, threshold));
  const judged = admissible.filter(({ status }) => status === "completed");
  const decisive = judged.find(({ trust }) => trust === "ci") ?? judged[0];
  if (decisive) return outcomeOf(decisive, threshold);

  const [run = latest] = admissible;
  const why = objection(run, threshold) ?? `is ${run.status}`;
  const next = `proofhouse run ${hasEnded(run.status) ? "resume" : "watch"} ${run.id}`;
  return {
    status: "queued",
    trust: run.trust,
    reason: `Review run ${run.id} ${why}.`,
    remediation: admissible.length > 0 ? next : START_PROPOSAL,
  };
}

function objection(run: ReviewRun, threshold: number): string | undefined {
  if (run.origin !== "built-in" && run.origin !== "trusted-tip") {
    return "does not count: its graph is neither built in nor from the trusted tip";
  }
  if (run.threshold !== undefined && run.threshold < threshold) {
    return `does not count: it asked for a score of ${run.threshold}, and the repository asks for ${threshold}`;
  }
  return undefined;
}

function outcomeOf(run: ReviewRun, threshold: number): CheckOutcome {
  const { id, title, verdict, score, blocking = 0, trust } = run;
  // A graph may have a threshold of its own, or take 85 for a pass. Neither is the repository's.
  const scoreHolds = typeof score === "number" && score >= threshold && score <= 1;
  const isApproved = verdict === "approved" && scoreHolds && blocking === 0;
  const scored = `, scoring ${score ?? "no number"} where ${threshold} to 1 passes`;
  const blocked = blocking > 0 ? `, with ${plural(blocking, "blocking finding")}` : "";
  return {
    status: isApproved ? "pass" : "fail",
    trust,
    reason: `Review run ${id} of ${JSON.stringify(title)} ended ${verdict ?? "with no verdict"}${scored}${blocked}.`,
    remediation: isApproved && trust === "ci" ? `proofhouse run show ${id}` : START_PROPOSAL,
  };
}
