import { isObject } from "../../core/json.ts";

type Mapping = Record<string, unknown>;

/** A job that runs on every change, as its reports will name it. */
export interface FoundJob {
  id: string;
  /** Absent when the name is computed as the job runs, so that no gate could match it. */
  name?: string;
  workflow?: string;
  /** Those that run at the repository's root, need nothing from CI, and fail the job if they fail. */
  commands: { command: string; step?: string }[];
}

/** GitHub cuts a longer name short in its reports. */
const MAX_NAME_LENGTH = 100;
const CHANGE_EVENTS = ["push", "pull_request", "merge_group"];
const GITLAB_KEYWORDS = ["default", "include", "stages", "variables", "workflow", "spec"];

export function githubJobs(file: string, workflow: unknown): FoundJob[] {
  if (!isObject(workflow) || !runsOnEveryChange(workflow.on)) return [];
  return mappingsOf(workflow.jobs)
    .filter(([, job]) => isUnconditional(job) && !job.environment)
    .map(([id, job]) => {
      const steps = changesFolder(workflow) || changesFolder(job) ? [] : [job.steps].flat();
      return {
        id,
        // A called workflow's jobs report under their own names.
        name: job.uses ? undefined : fixedName(job.name ?? id),
        workflow: file,
        commands: steps.filter(isObject).flatMap(commandsOfStep),
      };
    });
}

export function gitlabJobs(pipeline: unknown): FoundJob[] {
  const optional = ["rules", "only", "except", "when", "allow_failure", "environment"];
  return mappingsOf(pipeline)
    .filter(([id, job]) => !id.startsWith(".") && !GITLAB_KEYWORDS.includes(id) && job.script)
    .filter(([, job]) => !optional.some((key) => job[key]))
    .map(([id, job]) => {
      const commands = linesOf([job.before_script, job.script].flat(2));
      return { id, name: fixedName(id), commands: commands.map((command) => ({ command })) };
    });
}

function runsOnEveryChange(on: unknown): boolean {
  if (!isObject(on)) return [on].flat().some((event) => CHANGE_EVENTS.includes(String(event)));
  return CHANGE_EVENTS.some((event) => {
    const filter = on[event];
    if (!isObject(filter)) return event in on;
    return !filter.paths && !(filter.tags && !filter.branches);
  });
}

function commandsOfStep(step: Mapping): FoundJob["commands"] {
  if (typeof step.run !== "string" || !isUnconditional(step) || step["working-directory"]) {
    return [];
  }
  const name = fixedName(step.name ?? `Run ${step.run.trim().split("\n")[0]}`);
  return linesOf([step.run]).map((command) => ({ command, step: name }));
}

/** A script's commands, up to where it leaves the root or stops being a plain list of them. */
function linesOf(script: unknown[]): string[] {
  const lines = script
    .filter((part) => typeof part === "string")
    .flatMap((part) => part.replace(/\s*\\\n\s*/g, " ").split(/\n|&&/))
    .map((line) => line.trim());
  const end = lines.findIndex((line) => /^(cd|pushd|if|for|while|case|set \+e)\b/.test(line));
  return lines.slice(0, end === -1 ? undefined : end).filter((line) => !/[$`|;<>]/.test(line));
}

function fixedName(name: unknown): string | undefined {
  const text = typeof name === "string" ? name.trim() : "";
  return text === "" || text.length > MAX_NAME_LENGTH || text.includes("${{") ? undefined : text;
}

function isUnconditional(jobOrStep: Mapping): boolean {
  return jobOrStep.if === undefined && !jobOrStep["continue-on-error"];
}

function changesFolder({ defaults }: Mapping): boolean {
  const folder = isObject(defaults) && isObject(defaults.run) && defaults.run["working-directory"];
  return Boolean(folder) && folder !== ".";
}

function mappingsOf(value: unknown): [string, Mapping][] {
  const entries = Object.entries(isObject(value) ? value : {});
  return entries.filter((entry): entry is [string, Mapping] => isObject(entry[1]));
}
