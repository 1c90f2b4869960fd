// A delivery says that a job ended some way for a commit. These are the cases in which that says
// nothing of a gate.

import type { JobReport, RunReport } from "./facts.ts";
import type { Say } from "./legs.ts";
import { type JobSelector, matchesJob } from "./matching.ts";
import type { CiRun, GateRunner } from "./runs.ts";

const UNTRUSTED: Record<NonNullable<RunReport["untrusted"]>, string> = {
  fork: "is from a fork, so it never counts",
  pull_request_target: "is a `pull_request_target` run, so it never counts",
};

/**
 * These events are about a pull request or some other commit, which their workflow mostly checks
 * out. GitHub reports the run against the default branch's head all the same.
 */
const ABOUT_ANOTHER_COMMIT = new Set([
  "issue_comment",
  "workflow_run",
  "check_run",
  "check_suite",
  "status",
]);

/** Why nothing in a run counts for any gate. */
export function whyBarred({ id, reports, otherCi }: CiRun): string | undefined {
  const untrusted = reports.find((report) => report.untrusted)?.untrusted;
  if (untrusted) return `run ${id} ${UNTRUSTED[untrusted]}`;
  if (!otherCi?.isCertain) return undefined;
  return `run ${id} tested a merge into \`${otherCi.branch}\`, which has other CI definitions; merge that branch into this one`;
}

/** Why nothing in a run counts for this gate. */
export function whyNotFor(gate: JobSelector, run: CiRun): string | undefined {
  const trigger = run.reports.find((report) => report.trigger)?.trigger;
  const isMeant = !trigger || !ABOUT_ANOTHER_COMMIT.has(trigger) || gate.workflow !== undefined;
  if (isMeant) return whyBarred(run);
  return (
    whyBarred(run) ??
    `run ${run.id} was started by \`${trigger}\` and may have tested another commit, so it counts only for a gate that names its \`workflow\``
  );
}

/** A job's say, unless that job ran `proofhouse gates run` and this gate was not among those run. */
export function ifItRan(gate: JobSelector, run: CiRun, say: Say): Say {
  const isJobOf = ({ job }: GateRunner, report: JobReport): boolean => matchesJob({ job }, report);
  // A job knows its key and a delivery its display name. If they differ, any job may be the one.
  const mayBe = (runner: GateRunner): boolean =>
    isJobOf(runner, say.job) ||
    (say.status === "pass" && !run.jobs.some((report) => isJobOf(runner, report)));
  if (!run.runners.some((runner) => runner.leftOut.includes(gate.id) && mayBe(runner))) return say;
  const reason = `\`proofhouse gates run\` left this gate out in run ${run.id}, so job \`${say.job.name}\` says nothing of it`;
  return { status: "silent", reason, job: say.job };
}
