import { whyBarred } from "./admission.ts";
import type { LoggedDelivery } from "./delivery.ts";
import type { JobReport, PullRequest, PullReview, Push, RunReport } from "./facts.ts";
import { judgeRun } from "./fold.ts";
import type { Say } from "./legs.ts";
import { type JobSelector, matchesJob } from "./matching.ts";
import { attemptNumber, type CiRun } from "./runs.ts";

const MAX_NOTES = 10;

export type Explanation = Pick<LoggedDelivery, "outcome" | "detail">;

/** The gates of a commit's model, or why there are none to match. */
export type CommitGates = JobSelector[] | "absent" | "broken" | "unavailable";

const NO_GATES: Record<Exclude<CommitGates, JobSelector[]>, Explanation> = {
  absent: { outcome: "ignored", detail: "the commit has no gate model" },
  broken: {
    outcome: "ignored",
    detail: "the commit's gate model is broken: see `proofhouse gates validate`",
  },
  unavailable: {
    outcome: "waiting",
    detail:
      "kept until the commit's trees are in, and those of any branch that it is to be merged into, by anyone's upload or from the forge",
  },
};

const OUTCOMES: Record<Say["status"], Explanation["outcome"]> = {
  pass: "counted",
  fail: "counted",
  awaiting: "waiting",
  silent: "ignored",
};

/** What has become of a report of a job or a run, given all that is now known of that run. */
export function explainReport(
  report: JobReport | RunReport,
  gates: CommitGates,
  run: CiRun,
): Explanation {
  if (typeof gates === "string") return NO_GATES[gates];
  const barred = whyBarred(run);
  if (barred) return { outcome: "ignored", detail: barred };

  const named = report.kind === "job" ? gates.filter((gate) => matchesJob(gate, report)) : gates;
  const notes = named.flatMap((gate) => {
    const say = judgeRun(gate, asOf(report, run));
    return say ? [{ outcome: OUTCOMES[say.status], detail: describe(gate, say) }] : [];
  });
  if (notes.length === 0) {
    return { outcome: "ignored", detail: unmatched(report, named) };
  }

  const has = (outcome: string): boolean => notes.some((note) => note.outcome === outcome);
  const details = notes.slice(0, MAX_NOTES).map(({ detail }) => detail);
  if (notes.length > MAX_NOTES) details.push(`And ${notes.length - MAX_NOTES} more`);
  const outcome = (["counted", "waiting"] as const).find(has) ?? "ignored";
  const attempt = attemptOf(report, run);
  const isRerun = run.jobs.some((job) => attemptNumber(job, run) > 1);
  return { outcome, detail: (isRerun ? `attempt ${attempt}: ` : "") + details.join(". ") };
}

/** A report's own place in its run, which later deliveries do not change. */
export function ownAccount(
  report: JobReport | RunReport,
  run: CiRun,
): Pick<LoggedDelivery, "attempt" | "conclusion"> {
  return { attempt: attemptOf(report, run), conclusion: report.conclusion };
}

function attemptOf(report: JobReport | RunReport, run: CiRun): number {
  return report.kind === "job" ? attemptNumber(report, run) : report.attempt;
}

/** The run without the attempts that followed this report's, or those that its job replaced. */
function asOf(report: JobReport | RunReport, run: CiRun): CiRun {
  const isShown = (job: JobReport): boolean =>
    report.kind === "job" && job.name === report.name
      ? job.attempt === report.attempt
      : run.source !== "actions" || job.attempt <= report.attempt;
  return { ...run, jobs: run.jobs.filter(isShown) };
}

function describe({ id }: JobSelector, { status, reason }: Say): string {
  const verb = { pass: "passes", fail: "fails", awaiting: "waits", silent: "is untouched" }[status];
  return `gate \`${id}\` ${verb}: ${reason}`;
}

function unmatched(report: JobReport | RunReport, named: readonly JobSelector[]): string {
  if (report.kind === "run") return `no job reported for run ${report.run} matches a gate`;
  const [gate] = named;
  if (!gate) return `job \`${report.name}\` matches no gate`;
  return `job \`${report.name}\` ran in \`${report.workflow}\`, but gate \`${gate.id}\` names the workflow \`${gate.workflow}\``;
}

export function explainStall(error: string): Explanation {
  const detail = `kept until \`proofhouse webhook replay\`, as reading its commit failed: ${error}`;
  return { outcome: "waiting", detail };
}

export function explainReview({ by, dismissed }: PullReview, hasForge: boolean): Explanation {
  if (dismissed) return { outcome: "counted", detail: `the review by \`${by}\` was dismissed` };
  if (!hasForge) {
    const detail = `with no forge token, the service cannot ask whether \`${by}\` has write access`;
    return { outcome: "ignored", detail };
  }
  const detail = `an approval, which accepts a changed harness if \`${by}\` has write access`;
  return { outcome: "counted", detail };
}

export function explainChange(change: Push | PullRequest, defaultBranch: string): Explanation {
  if (change.kind === "pull-request") {
    const state = change.mergedInto ? `was merged into \`${change.mergedInto}\`` : "has this head";
    return { outcome: "counted", detail: `pull request ${change.number} ${state}` };
  }
  const effect =
    change.branch === defaultBranch
      ? "the latest of which is the trusted tip"
      : `while the trusted tip follows \`${defaultBranch}\` (the setting default_branch)`;
  return { outcome: "counted", detail: `a push to \`${change.branch}\`, ${effect}` };
}
