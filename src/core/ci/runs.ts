import { groupBy } from "../lists.ts";
import {
  type Fact,
  type JobReport,
  type RunReport,
  type Source,
  type Target,
  verdictOf,
} from "./facts.ts";

/** All that is known of one workflow run or pipeline, over all its attempts. */
export interface CiRun {
  source: Source;
  id: string;
  /** The report that stands for each job. */
  jobs: JobReport[];
  reports: RunReport[];
  /** A pull request's run has the workflow files of a merge with this branch, which differ or may. */
  otherCi?: { branch: string; isCertain: boolean };
  runners: GateRunner[];
}

/** A job that ran plain `proofhouse gates run`, as far as its environment named it. */
export interface GateRunner {
  run?: string;
  job?: string;
  /** The gates with both a command and a `job` that it did not run. */
  leftOut: string[];
}

/** What bears on a commit's deliveries, and is in none of them. */
export interface Circumstances {
  defaultBranch: string;
  /** For a target's commit: whether its CI definitions are this commit's or the trusted tip's. */
  hasSameCi: ReadonlyMap<string, boolean>;
  runners: readonly GateRunner[];
}

/** Sorts a commit's facts into runs. What comes out does not depend on the order that went in. */
export function groupRuns(facts: readonly Fact[], circumstances: Circumstances): CiRun[] {
  const reports = facts
    .filter((fact) => fact.kind === "job" || fact.kind === "run")
    .map((report) => ({ report, text: JSON.stringify(report) }))
    .sort((a, b) => (a.text < b.text ? -1 : 1))
    .map(({ report }) => report);

  const requested = facts.flatMap((fact) => (fact.kind === "pull-request" && fact.targets) || []);
  return Array.from(groupBy(reports, ({ source, run }) => `${source} ${run}`).values(), (same) => {
    const run = toRun(same);
    const runners = circumstances.runners.filter(
      (runner) => run.source !== "check" && (runner.run ?? run.id) === run.id,
    );
    return { ...run, runners, otherCi: otherCiOf(run.reports, requested, circumstances) };
  });
}

/** `requested` stands in when the run lists no pull request, as it does once that is closed. */
function otherCiOf(
  reports: readonly RunReport[],
  requested: readonly Target[],
  { defaultBranch, hasSameCi }: Circumstances,
): CiRun["otherCi"] {
  const testsMerge = ({ source, trigger, targets }: RunReport): boolean | undefined =>
    source === "gitlab" ? targets !== undefined : trigger?.startsWith("pull_request");
  if (!reports.some(testsMerge)) return undefined;
  const listed = reports.flatMap(({ targets = [] }) => targets);
  const [worst] = (listed.length > 0 ? listed : requested)
    .filter(({ branch, commit }) => branch !== defaultBranch && !hasSameCi.get(commit))
    .map(({ branch, commit }) => ({ branch, isCertain: hasSameCi.has(commit) }))
    .sort((a, b) => Number(b.isCertain) - Number(a.isCertain) || (a.branch < b.branch ? -1 : 1));
  return worst;
}

/** Which try at a job this is, from 1. GitLab does not say, but gives a retry a higher id. */
export function attemptNumber(job: JobReport, run: CiRun): number {
  if (job.source !== "gitlab") return job.attempt;
  return (
    1 + run.jobs.filter(({ name, attempt }) => name === job.name && attempt < job.attempt).length
  );
}

function toRun(reports: (JobReport | RunReport)[]): Omit<CiRun, "runners"> {
  const jobs = new Map<string, JobReport>();
  for (const job of reports.filter((report) => report.kind === "job").sort(byAuthority)) {
    jobs.set(`${job.attempt} ${job.id}`, job);
  }
  const { source, run: id } = reports[0] as JobReport | RunReport;
  const own = reports.filter((report) => report.kind === "run");
  return { source, id, jobs: [...jobs.values()], reports: own };
}

/** Of two reports of one job, the one that sorts last stands. */
function byAuthority(a: JobReport, b: JobReport): number {
  return finality(a) - finality(b) || a.at - b.at || failed(a) - failed(b);
}

function finality({ conclusion }: JobReport): number {
  if (conclusion === undefined) return 0;
  return verdictOf(conclusion) ? 2 : 1;
}

function failed({ conclusion }: JobReport): number {
  return Number(verdictOf(conclusion) === "fail");
}
