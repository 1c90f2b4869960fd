import type { Finding } from "./reviews/finding.ts";

/**
 * What one of the service's own checks says about a task. It is how artefacts, research and
 * reviews reach the completion verdict, as `check:` gates and as done questions.
 */
export interface CheckOutcome {
  /** `queued`: nothing to judge has arrived. `unknown`: what it needs could not be read. */
  status: "pass" | "fail" | "stale" | "queued" | "unknown";
  /** `local` when the outcome rests on an agent's word. */
  trust: "ci" | "local";
  /** What was read, in words that an agent can act on. */
  reason: string;
  /** The command that would settle it. */
  remediation: string;
  /** A review's open findings. */
  findings?: Finding[];
  /** For a check whose answer depends on the files that select a gate, each such gate's own. */
  byGate?: ReadonlyMap<string, CheckOutcome | undefined>;
}

export const START_REVIEW = "proofhouse review --exec CMD";
export const START_PROPOSAL = 'proofhouse run start "WHAT TO REVIEW" --exec CMD';
