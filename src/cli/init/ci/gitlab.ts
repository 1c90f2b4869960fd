import { resolvePath } from "../../../core/git/paths.ts";
import { isObject } from "../../../core/json.ts";
import { type Mapping, mappingOf, mappingsOf, type Sources, textOf, textsOf } from "../sources.ts";
import {
  type Job,
  lastingVariables,
  MAY_FAIL,
  NOT_ON_PULL_REQUESTS,
  withVariables,
} from "./job.ts";

const PIPELINE = ".gitlab-ci.yml";
const KEYWORDS = ["default", "include", "stages", "variables", "workflow", "spec"];
const MAX_NESTING = 5;
const MAX_NAME_LENGTH = 255;
/** A rule's condition that holds only for a tag, a schedule or one branch. */
const ELSEWHERE =
  /^\W*CI_COMMIT_TAG(?! *== *null)|CI_COMMIT_(BRANCH|REF_NAME) *==|== *["'](schedule|web|trigger|api)["']/;

export function gitlabJobs(sources: Sources): Job[] {
  const pipeline = withIncludes(sources);
  const defaults = { before_script: pipeline.before_script, ...mappingOf(pipeline.default) };
  return mappingsOf(pipeline)
    .filter(([id]) => !id.startsWith(".") && !KEYWORDS.includes(id))
    .map(([id, own]): [string, Mapping] => [id, { ...defaults, ...inherit(own, pipeline, 0) }])
    .filter(([, job]) => job.script)
    .map(([id, job]) => {
      const env = { ...mappingOf(pipeline.variables), ...mappingOf(job.variables) };
      const script = linesOf([job.before_script, job.script], pipeline, 0).join("\n");
      return {
        file: PIPELINE,
        id,
        leg: 0,
        link: id.trim() && id.length <= MAX_NAME_LENGTH ? { job: id } : undefined,
        skipped: whyNotRun(job),
        needs: (job.services ?? pipeline.services) ? "services" : undefined,
        steps: [
          { label: id, script: withVariables(script, env), cwd: "", env: lastingVariables(env) },
        ],
      };
    });
}

function withIncludes(sources: Sources): Mapping {
  const files = new Set([PIPELINE]);
  // A set's iterator also visits what is added while it runs.
  for (const file of files) {
    for (const entry of [sources.value(file).include].flat()) {
      const local = textOf(isObject(entry) ? entry.local : entry);
      if (local) files.add(resolvePath("", local.replace(/^\//, "")) ?? "");
    }
  }
  return Object.assign({}, ...[...files].reverse().map((file) => sources.value(file)));
}

/** A job with what it takes from others, by `extends` or YAML's `<<`. */
function inherit(job: Mapping, pipeline: Mapping, depth: number): Mapping {
  if (depth >= MAX_NESTING) return job;
  const parents = [...textsOf(job.extends).map((name) => pipeline[name]), job["<<"]].flat();
  const layers = [...parents.filter(isObject).map((one) => inherit(one, pipeline, depth + 1)), job];
  const variables = Object.assign({}, ...layers.map((layer) => mappingOf(layer.variables)));
  return Object.assign({}, ...layers, { variables });
}

/** A script's lines. `!reference [job, key]` arrives here as a plain list. */
function linesOf(script: unknown, pipeline: Mapping, depth: number): string[] {
  if (!Array.isArray(script)) return textsOf(script);
  if (depth >= 2 * MAX_NESTING) return [];
  const [name = "", key = ""] = textsOf(script);
  const referred = script.length === 2 ? mappingOf(pipeline[name])[key] : undefined;
  return (referred ? [referred] : script).flatMap((part) => linesOf(part, pipeline, depth + 1));
}

function whyNotRun(job: Mapping): string | undefined {
  if (job.environment) return "it deploys";
  if (job.allow_failure === true) return MAY_FAIL;
  const isAutomatic = ({ when }: Mapping): boolean => when !== "manual" && when !== "never";
  const isForChanges = (rule: Mapping): boolean => {
    const condition = textOf(rule.if) ?? "";
    return isAutomatic(rule) && (/merge_request/i.test(condition) || !ELSEWHERE.test(condition));
  };
  const only = textsOf(isObject(job.only) ? job.only.refs : job.only);
  const runs =
    isAutomatic(job) &&
    (!Array.isArray(job.rules) || job.rules.map(mappingOf).some(isForChanges)) &&
    (only.length === 0 || only.some((ref) => /^(merge_requests|branches|pushes)$/.test(ref)));
  return runs ? undefined : NOT_ON_PULL_REQUESTS;
}
