import { groupBy } from "../lists.ts";
import { ifItRan, whyNotFor } from "./admission.ts";
import { awaiting } from "./awaiting.ts";
import type { JobReport } from "./facts.ts";
import { isVerdict, judgeJob, type Say, standingLegs, worstFirst } from "./legs.ts";
import { type JobSelector, matchesJob, matchesWorkflow } from "./matching.ts";
import type { CiRun } from "./runs.ts";

interface RunSay extends Say {
  path?: string;
}

/**
 * What all the runs of a commit say about a gate, or nothing if none has its job. A workflow's
 * latest verdict stands, and every workflow that has the job must agree on a pass.
 */
export function judgeGate(gate: JobSelector, runs: readonly CiRun[]): Say | undefined {
  const says = runs.flatMap((run): RunSay[] => {
    const say = judgeRun(gate, run);
    return say ? [{ ...say, path: run.reports.find(({ path }) => path)?.path }] : [];
  });

  const standing: RunSay[] = [];
  for (const say of says.sort(byPrecedence)) {
    if (!standing.some((rival) => isSameWorkflow(rival, say))) standing.push(say);
  }
  const [worst] = standing.filter(({ status }) => status !== "silent").sort(worstFirst);
  return worst ?? standing[0];
}

/** Verdicts, then what may yet become one; among those the latest, a failure winning a tie. */
function byPrecedence(a: Say, b: Say): number {
  const weight = (say: Say): number => (isVerdict(say) ? 2 : Number(say.status === "awaiting"));
  return weight(b) - weight(a) || b.job.at - a.job.at || worstFirst(a, b);
}

function isSameWorkflow(a: RunSay, b: RunSay): boolean {
  const mayBeOneFile = a.path === b.path || !a.path || !b.path;
  return a.job.source === b.job.source && a.job.workflow === b.job.workflow && mayBeOneFile;
}

/** What one run says about a gate: every matching job and leg must pass. */
export function judgeRun(gate: JobSelector, run: CiRun): Say | undefined {
  const jobs = jobsOf(gate, run);
  const [job] = jobs;
  if (!job) return undefined;

  const barred = whyNotFor(gate, run);
  if (barred) return { status: "silent", reason: barred, job };

  const awaitedBy = awaiting(gate, run, jobs);
  const says = jobs.map((job): Say => {
    const say = ifItRan(gate, run, judgeJob(gate, job));
    const awaited = say.status === "pass" && awaitedBy(job);
    if (!awaited) return say;
    return { status: "awaiting", reason: `job \`${job.name}\` passed; ${awaited}`, job };
  });

  const legs = standingLegs(says).sort(worstFirst);
  const worst = legs[0] as Say;
  if (worst.status !== "pass" || legs.length >= (gate.legs ?? 0)) return worst;
  const reason = `${legs.length} of the ${gate.legs} legs of job \`${gate.job}\` have reported`;
  return { status: "awaiting", reason, job: worst.job };
}

/** Every verdict that a gate's jobs have given, with those that a rerun has replaced. */
export function allVerdicts(gate: JobSelector, runs: readonly CiRun[]): Say[] {
  return runs
    .filter((run) => !whyNotFor(gate, run))
    .flatMap((run) => jobsOf(gate, run).map((job) => ifItRan(gate, run, judgeJob(gate, job))))
    .filter(isVerdict);
}

/** Whether one job ended one way in one run or attempt, and the other in another. */
export function disagree(verdicts: readonly Say[]): boolean {
  const byJob = groupBy(verdicts, ({ job }) =>
    JSON.stringify([job.source, job.workflow, job.name]),
  );
  const differ = (a: Say, b: Say): boolean =>
    a.status !== b.status && (a.job.run !== b.job.run || a.job.attempt !== b.job.attempt);
  return [...byJob.values()].some((says) => says.some((a) => says.some((b) => differ(a, b))));
}

function jobsOf(gate: JobSelector, run: CiRun): JobReport[] {
  const jobs = run.jobs.filter((job) => matchesJob(gate, job));
  return matchesWorkflow(gate, [...jobs, ...run.reports]) ? jobs : [];
}
