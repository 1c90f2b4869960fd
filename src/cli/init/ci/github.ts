import { matchesJob } from "../../../core/ci/matching.ts";
import { resolvePath } from "../../../core/git/paths.ts";
import { isObject } from "../../../core/json.ts";
import { type Mapping, mappingOf, mappingsOf, type Sources, textOf, textsOf } from "../sources.ts";
import { commandOfAction, needAmong, obstacleAmong, type Use, useOf } from "./actions.ts";
import { Scope } from "./expressions.ts";
import {
  CI_VALUE,
  FOR_OTHER_LEG,
  type Job,
  lastingVariables,
  MAY_FAIL,
  type Need,
  NOT_ON_PULL_REQUESTS,
  SETS_UP,
  type Step,
  withVariables,
} from "./job.ts";
import { legsOf } from "./matrix.ts";

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
/** GitHub cuts a longer name short in its reports. */
const MAX_NAME_LENGTH = 100;
/** How deep workflows and actions are followed into those that they use. */
const MAX_NESTING = 4;
/** Of the jobs, legs and steps that are read, since matrices multiply through called workflows. */
const MAX_WORK = 50_000;
const CHANGE_TYPES = ["opened", "synchronize"];

/** The jobs of every workflow, but for those that only other workflows call. */
export function githubJobs(sources: Sources): Job[] {
  const budget = { left: MAX_WORK };
  return sources.files
    .filter((file) => WORKFLOW.test(file))
    .flatMap((file) => {
      const events = eventsOf(sources.value(file).on);
      const filters = filtersOfChanges(events);
      if (filters.length === 0 && "workflow_call" in events) return [];
      const skipped = whyNotRun(filters);
      if (skipped) {
        const ids = Object.keys(mappingOf(sources.value(file).jobs));
        return ids.map((id): Job => ({ file, id, leg: 0, skipped, steps: [] }));
      }
      const place = { sources, budget, file, scope: new Scope(), depth: 0, leg: 0 };
      const isForSomePaths = filters.every((filter) => filter.paths ?? filter["paths-ignore"]);
      return withDistinctLinks(jobsIn(file, place)).map((job) => ({ ...job, isForSomePaths }));
    });
}

function eventsOf(on: unknown): Mapping {
  return isObject(on) ? on : Object.fromEntries(textsOf(on).map((event) => [event, null]));
}

/** The filter of each event that a pull request's commits set off. */
function filtersOfChanges(events: Mapping): Mapping[] {
  return ["pull_request", "push"].flatMap((event): Mapping[] => {
    if (!(event in events)) return [];
    const filter = mappingOf(events[event]);
    const [types, branches] = [textsOf(filter.types), textsOf(filter.branches)];
    if (event === "pull_request") {
      return types.length === 0 || types.some((type) => CHANGE_TYPES.includes(type))
        ? [filter]
        : [];
    }
    // A push runs for a pull request too, unless it is only to some branches or tags.
    const isToAny = filter.branches ? branches.some((one) => /^\*+$/.test(one)) : !filter.tags;
    return isToAny || filter["branches-ignore"] ? [filter] : [];
  });
}

function whyNotRun(filters: readonly Mapping[]): string | undefined {
  if (filters.length === 0) return NOT_ON_PULL_REQUESTS;
  const isForItself = ({ paths }: Mapping): boolean =>
    paths !== undefined && textsOf(paths).every((path) => path.startsWith(".github/"));
  return filters.every(isForItself) ? "it runs only when CI's own files change" : undefined;
}

/** Where in the workflows a job is read. */
interface Place {
  sources: Sources;
  budget: { left: number };
  /** The workflow that the event starts, which is the one that reports. */
  file: string;
  scope: Scope;
  depth: number;
  leg: number;
  caller?: string;
}

type NamedJob = Job & { names: { written: string; filled: string } };

function jobsIn(path: string, place: Place): NamedJob[] {
  const workflow = place.sources.value(path);
  const jobs = new Map(mappingsOf(workflow.jobs));
  const verdicts = new Map<string, boolean>();
  // A job that waits for one that is skipped is skipped too, unless its `if` says otherwise.
  function runs(id: string): boolean {
    const job = jobs.get(id) ?? {};
    if (!verdicts.has(id)) {
      verdicts.set(id, true);
      const isRegardless = /always\(|cancelled\(|failure\(/.test(textOf(job.if) ?? "");
      const holds = place.scope.holds(job.if) !== false;
      verdicts.set(id, holds && (isRegardless || textsOf(job.needs).every(runs)));
    }
    return verdicts.get(id) === true;
  }

  return [...jobs].flatMap(([id, job]) => {
    const legs = runs(id) ? legsOf(job, place.scope) : [{}];
    return legs.flatMap((matrix, rank) => {
      if (place.budget.left-- <= 0) return [];
      const here = { ...place, scope: place.scope.with({ matrix }), leg: place.leg + rank };
      const called = localPath(job.uses);
      if (!runs(id)) return { ...headOf(id, job, here), skipped: NOT_ON_PULL_REQUESTS, steps: [] };
      if (!called || place.depth >= MAX_NESTING) return readJob(id, job, workflow, here);
      const { inputs: declared } = mappingOf(
        eventsOf(place.sources.value(called).on).workflow_call,
      );
      const scope = new Scope().with({ inputs: inputsOf(declared, job.with, here.scope) });
      return jobsIn(called, { ...here, scope, depth: place.depth + 1, caller: id });
    });
  });
}

function headOf(id: string, job: Mapping, place: Place): Omit<NamedJob, "steps"> {
  const written = textOf(job.name)?.trim() || id;
  return {
    file: place.file,
    id: place.caller ? `${place.caller} / ${id}` : id,
    leg: place.leg,
    names: { written, filled: place.scope.text(written) },
  };
}

function readJob(id: string, job: Mapping, workflow: Mapping, place: Place): NamedJob {
  const runner = JSON.stringify(place.scope.value(job["runs-on"]) ?? "");
  const system = /windows/i.test(runner) ? "windows" : /macos/i.test(runner) ? "macos" : undefined;
  const os = system === "windows" ? "Windows" : system === "macos" ? "macOS" : "Linux";
  const defaults = { ...runDefaults(workflow), ...runDefaults(job) };
  const uses: Use[] = [];
  const steps = stepsOf(job.steps, {
    ...place,
    scope: place.scope.with({ runner: { os, arch: "X64" } }),
    env: { ...mappingOf(workflow.env), ...mappingOf(job.env) },
    folder: defaults["working-directory"],
    uses,
  });

  const reasons: [unknown, string | undefined][] = [
    [job.uses, "it calls a workflow of another repository"],
    [job.environment, "it deploys"],
    [place.scope.value(job["continue-on-error"]) === true, MAY_FAIL],
    [true, obstacleAmong(uses)],
  ];
  const needs: Need | undefined = system ?? (job.services ? "services" : needAmong(uses));
  return { ...headOf(id, job, place), skipped: reasons.find(([is]) => is)?.[1], needs, steps };
}

interface StepPlace extends Place {
  /** As written, expressions and all. */
  env: Mapping;
  folder?: unknown;
  /** Takes each action that the job uses. */
  uses: Use[];
}

function stepsOf(written: unknown, place: StepPlace): Step[] {
  const steps = Array.isArray(written) ? written.filter(isObject) : [];
  return steps.flatMap((step): Step[] => {
    if (place.budget.left-- <= 0) return [];
    const env = { ...place.env, ...mappingOf(step.env) };
    const scope = place.scope.with({ env: place.scope.values(env) });
    const action = textOf(step.uses);
    const title = textOf(step.name) ?? `Run ${action ?? textOf(step.run)?.trim().split("\n")[0]}`;
    const use = action ? useOf(action, scope.values(mappingOf(step.with))) : undefined;
    const folder =
      step["working-directory"] ?? (use ? use.inputs["working-directory"] : place.folder);
    const holds = scope.holds(step.if);
    const common = {
      label: title.replace(/^Run /, (run) => (step.name ? run : "")).replace(/@[\da-f]{40}/, ""),
      // A leg that skips a step never reports it, so such a gate goes by the whole job.
      name: holds && /matrix|runner/.test(textOf(step.if) ?? "") ? undefined : fixedName(title),
      cwd: resolvePath("", scope.text(folder)) ?? CI_VALUE,
      env: variablesOf(env, scope),
    };

    // Whichever leg installs a tool, that is no check.
    if (holds === false && use && commandOfAction(use).skipped === SETS_UP) {
      return [{ ...common, script: "", skipped: SETS_UP }];
    }
    if (holds === false) return [{ ...common, script: "", skipped: whySkipped(step.if) }];
    if (use) place.uses.push(use);
    if (scope.value(step["continue-on-error"]) === true) {
      return [{ ...common, script: "", skipped: MAY_FAIL }];
    }
    const inner = compositeSteps(step, { ...place, scope, env });
    if (inner) return inner.map((one) => ({ ...one, name: common.name }));
    if (use) return [{ ...common, ...commandOfAction(use) }];
    const isShell = !/python|node|ruby|perl/.test(textOf(step.shell) ?? "");
    const script = withVariables(scope.text(step.run), scope.values(env));
    return [{ ...common, script, skipped: isShell ? undefined : "it is not a shell command" }];
  });
}

function compositeSteps(step: Mapping, place: StepPlace): Step[] | undefined {
  const folder = localPath(step.uses);
  if (folder === undefined || place.depth >= MAX_NESTING) return undefined;
  const files = ["action.yml", "action.yaml"].map((name) => resolvePath(folder, name) ?? "");
  const action = place.sources.value(files.find((file) => place.sources.has(file)) ?? "");
  const { steps } = mappingOf(action.runs);
  if (!steps) return undefined;
  const scope = place.scope.with({ inputs: inputsOf(action.inputs, step.with, place.scope) });
  return stepsOf(steps, { ...place, scope, folder: undefined, depth: place.depth + 1 });
}

function whySkipped(condition: unknown): string {
  const isByLeg = /matrix|runner|inputs/.test(textOf(condition) ?? "");
  return isByLeg ? FOR_OTHER_LEG : NOT_ON_PULL_REQUESTS;
}

/** A value that comes from the run or its leg says where CI is, but for what tox or nox should run. */
function variablesOf(env: Mapping, scope: Scope): Record<string, string> {
  const own = Object.entries(env).filter(
    ([name, value]) => /^[TN]OX/.test(name) || !/\$\{\{/.test(textOf(value) ?? ""),
  );
  return lastingVariables(scope.values(Object.fromEntries(own)));
}

function inputsOf(declared: unknown, given: unknown, scope: Scope): Mapping {
  const defaults = mappingsOf(declared).map(([name, input]) => [name, input.default ?? null]);
  return scope.values({ ...Object.fromEntries(defaults), ...mappingOf(given) });
}

function localPath(uses: unknown): string | undefined {
  const path = /^[.$]\/(.*)/.exec(textOf(uses) ?? "")?.[1];
  return path === undefined ? undefined : resolvePath("", path);
}

function runDefaults({ defaults }: Mapping): Mapping {
  return mappingOf(mappingOf(defaults).run);
}

function fixedName(name: string): string | undefined {
  const text = name.trim();
  return text === "" || text.length > MAX_NAME_LENGTH || text.includes("${{") ? undefined : text;
}

/**
 * A name with expressions stands for all of a job's legs. Where it would take in another job too,
 * only this leg's name is safe.
 */
function withDistinctLinks(jobs: readonly NamedJob[]): Job[] {
  const reported = [...new Map(jobs.map((job) => [`${job.id} ${job.names.filled}`, job])).values()];
  return jobs.map(({ names, ...job }) => {
    const isOwn = (name: string): boolean =>
      !name.includes("${{") ||
      !reported.some(
        (other) =>
          other.id !== job.id &&
          matchesJob({ job: name }, { name: other.names.filled, source: "actions" }),
      );
    const name = isOwn(names.written) ? names.written : names.filled;
    const isUsable = name.trim() && names.filled.length <= MAX_NAME_LENGTH && name.length <= 255;
    if (!isUsable || name.includes(CI_VALUE) || name.includes("\n")) return job;
    return { ...job, link: { job: name, workflow: job.file.split("/").at(-1) } };
  });
}
