import type { JobReport, RunReport } from "./facts.ts";

/** The part of a gate that says which of CI's jobs speak for it. */
export interface JobSelector {
  id: string;
  job?: string;
  workflow?: string;
  step?: string;
  legs?: number;
}

/** GitHub cuts a long name short with three dots, bracket and all. */
const GITHUB_LEG = /^ \(.*(\)|\.\.\.)$/s;
const GITLAB_LEG = /^( \d+\/\d+|: \[.*\])$/s;
const CALLER_END = " / ";
const EXPRESSION = /\$\{\{.*?\}\}/s;

/** Whether a job is the gate's own, one of its legs, or either inside a called workflow. */
export function matchesJob(
  { job }: Pick<JobSelector, "job">,
  { name, source }: Pick<JobReport, "name" | "source">,
): boolean {
  const parts = job?.split(EXPRESSION) ?? [];
  if (!job || !parts.every((part) => name.includes(part))) return false;
  const leg = source === "gitlab" ? GITLAB_LEG : GITHUB_LEG;
  const starts = source === "actions" ? calleeStarts(name) : [0];
  return starts.some((start) => {
    if (parts.length > 1) return fillsIn(parts, name.slice(start));
    if (!name.startsWith(job, start)) return false;
    const rest = name.slice(start + job.length);
    return rest === "" || leg.test(rest);
  });
}

/** Whether a name is these parts with any text between them, where the workflow has expressions. */
function fillsIn([first = "", ...later]: readonly string[], name: string): boolean {
  const last = later.pop() ?? "";
  let at = first.length;
  for (const part of later) {
    at = name.indexOf(part, at);
    if (at === -1) return false;
    at += part.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}

/** Where a job's own name may start. A slash among a leg's values separates nothing. */
function calleeStarts(name: string): number[] {
  const starts = [0];
  let depth = 0;
  for (let at = 0; at < name.length; at++) {
    if (name[at] === "(") depth++;
    else if (name[at] === ")") depth = Math.max(0, depth - 1);
    else if (depth === 0 && name.startsWith(CALLER_END, at)) starts.push(at + CALLER_END.length);
  }
  return starts;
}

/** A gate may give its workflow's name, its file's path, or that file's name. */
export function matchesWorkflow(
  { workflow }: JobSelector,
  reports: readonly (JobReport | RunReport)[],
): boolean {
  if (workflow === undefined) return true;
  return reports.some((report) => {
    const path = report.kind === "run" ? report.path : undefined;
    return [report.workflow, path, path?.split("/").at(-1)].includes(workflow);
  });
}
