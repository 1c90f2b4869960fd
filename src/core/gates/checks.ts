import { type CheckOutcome, START_PROPOSAL, START_REVIEW } from "../check.ts";

interface Check {
  /** Where its outcome is worked out: beside the git objects, or from the record's tables. */
  source: "snapshot" | "record";
  /** A commit status has no task, so it leaves such a check out. */
  needsTask: boolean;
  /** Why there may be no outcome. */
  whenAbsent: string;
  /** What would give it something to judge. */
  remedy: string;
}

/** The checks that the service judges itself, by the name that a gate gives as its `check`. */
export const CHECKS = {
  artefacts: {
    source: "snapshot",
    needsTask: false,
    whenAbsent: "the plan has no artefacts gate",
    remedy: "proofhouse doctor",
  },
  research: {
    source: "record",
    needsTask: true,
    whenAbsent: "no research is recorded",
    remedy: "proofhouse research sources --issue URL, then proofhouse research check FILE",
  },
  proposal: {
    source: "record",
    needsTask: true,
    whenAbsent: "no proposal has been reviewed",
    remedy: START_PROPOSAL,
  },
  review: {
    source: "record",
    needsTask: false,
    whenAbsent: "no review is recorded",
    remedy: START_REVIEW,
  },
} as const satisfies Record<string, Check>;

export type CheckName = keyof typeof CHECKS;
export const CHECK_NAMES = Object.keys(CHECKS) as CheckName[];

/** Every key is required, so a check that its source forgets to judge does not compile. */
export type CheckOutcomes<Source extends Check["source"] = Check["source"]> = {
  [Name in CheckName as (typeof CHECKS)[Name]["source"] extends Source ? Name : never]:
    | CheckOutcome
    | undefined;
};

/** A check that has had nothing to judge is queued. */
export function outcomeOrQueued(
  gate: string,
  name: CheckName,
  outcomes: CheckOutcomes,
): CheckOutcome {
  const { needsTask, remedy: remediation } = CHECKS[name];
  const outcome = outcomes[name]?.byGate ? outcomes[name].byGate.get(gate) : outcomes[name];
  const reason = `no ${name} is recorded for ${needsTask ? "a task here" : "this change"}`;
  return outcome ?? { status: "queued", trust: "local", reason, remediation };
}
