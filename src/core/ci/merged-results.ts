// GitLab reports a merged-results pipeline against a merge commit that is in neither branch, and no
// event of it names the merge request's head. That is the merge's second parent.

import { groupBy } from "../lists.ts";
import type { Fact, JobReport, RunReport } from "./facts.ts";

/** Only a job's own event has this ref. A pipeline on a head that is itself a merge has `/head`. */
const MERGE_REF = /^refs\/merge-requests\/\d+\/merge$/;

export interface MergedResult {
  target: string;
  runs: RunReport[];
  jobs: JobReport[];
}

/** The pipelines among a commit's facts that tested it as the result of a merge request. */
export function mergedResults(facts: readonly Fact[]): MergedResult[] {
  const reports = facts.filter((fact) => fact.kind === "job" || fact.kind === "run");
  return [...groupBy(reports, ({ run }) => run).values()].flatMap((same) => {
    const runs = same.filter((report) => report.kind === "run");
    const jobs = same.filter((report) => report.kind === "job");
    const target = runs.find(({ mergesInto }) => mergesInto)?.mergesInto;
    return target && jobs.some(({ branch }) => MERGE_REF.test(branch))
      ? { target, runs, jobs }
      : [];
  });
}

/** The same reports as GitHub would give them: of the head, and with the target that it met. */
export function asOfHead({ target, runs, jobs }: MergedResult, parents: readonly string[]): Fact[] {
  const [base, commit] = parents;
  if (!base || !commit || parents.length > 2) return [];
  const targets = [{ branch: target, commit: base }];
  return [
    ...runs.map(({ mergesInto: _, ...run }) => ({ ...run, commit, targets })),
    ...jobs.map((job) => ({ ...job, commit })),
  ];
}
