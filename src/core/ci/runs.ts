import { groupBy } from "../lists.ts";
import { type Fact, type JobReport, type RunReport, type Source, verdictOf } from "./facts.ts";

/** All that is known of one workflow run or pipeline, over all its attempts. */
export interface CiRun {
  source: Source;
  id: string;
  /** The report that stands for each job. */
  jobs: JobReport[];
  reports: RunReport[];
}

/** Sorts a commit's facts into runs. What comes out does not depend on the order that went in. */
export function groupRuns(facts: readonly Fact[]): CiRun[] {
  const reports = facts
    .filter((fact) => fact.kind === "job" || fact.kind === "run")
    .map((report) => ({ report, text: JSON.stringify(report) }))
    .sort((a, b) => (a.text < b.text ? -1 : 1))
    .map(({ report }) => report);

  return Array.from(groupBy(reports, ({ source, run }) => `${source} ${run}`).values(), toRun);
}

function toRun(reports: (JobReport | RunReport)[]): CiRun {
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
