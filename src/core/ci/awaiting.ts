import { type JobReport, type RunReport, verdictOf } from "./facts.ts";
import type { JobSelector } from "./matching.ts";
import type { CiRun } from "./runs.ts";

/**
 * Says, for each of a gate's `jobs` in a run, what must still arrive before its pass counts. A job
 * does not say how many other legs there are, nor whether it ran for a fork.
 */
export function awaiting(
  gate: JobSelector,
  run: CiRun,
  jobs: readonly JobReport[],
): (job: JobReport) => string | undefined {
  const hasRunEvent = run.reports.length > 0;
  const mayLackLegs = gate.legs === undefined && jobs.some(({ name }) => name !== gate.job);
  const when = (holds: boolean, awaited: string) => () => (holds ? awaited : undefined);

  if (run.otherCi) {
    return () => `awaiting the trees of \`${run.otherCi?.branch}\`, to compare its CI definitions`;
  }
  if (run.source === "check") {
    return when(mayLackLegs, "give the gate `legs`, as a check does not name its others");
  }
  if (run.source === "gitlab") {
    // Every pipeline event lists all of its jobs.
    return when(mayLackLegs && !hasRunEvent, `awaiting an event of pipeline ${run.id}`);
  }
  if (gate.legs !== undefined) {
    return when(!hasRunEvent, "awaiting a `workflow_run` event, to rule out a fork");
  }

  const endings = run.reports.filter(({ conclusion }) => conclusion !== undefined);
  const complete = mayLackLegs ? endings.filter((ending) => isExplained(ending, run)) : endings;
  return (job) => {
    const covers = ({ attempt }: RunReport): boolean => attempt >= job.attempt;
    if (complete.some(covers)) return undefined;
    return endings.some(covers)
      ? `awaiting the job that spoiled run ${run.id}, which may be another leg`
      : `awaiting the end of workflow run ${run.id}`;
  };
}

/** GitHub never repeats a delivery, so the one that told of a failed leg may be late or lost. */
function isExplained(ending: RunReport, run: CiRun): boolean {
  if (!isSpoiled(ending)) return true;
  const jobs = run.jobs
    .filter(({ attempt }) => attempt <= ending.attempt)
    .sort((a, b) => a.attempt - b.attempt);
  const lastAttempts = new Map(jobs.map(({ name, attempt }) => [name, attempt]));
  return jobs.some((job) => isSpoiled(job) && job.attempt === lastAttempts.get(job.name));
}

function isSpoiled({ conclusion }: JobReport | RunReport): boolean {
  return conclusion === "cancelled" || verdictOf(conclusion) === "fail";
}
