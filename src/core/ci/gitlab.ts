import * as z from "zod";
import { objectIdSchema } from "../git/schemas.ts";
import { validate } from "../validation.ts";
import type { JobReport, Reading, RunReport } from "./facts.ts";
import { assertRepository, link, text, time } from "./payload.ts";

const SUBJECT = "The payload";
const ENDED = new Set(["success", "failed", "canceled", "skipped", "manual"]);

const project = z.object({ path_with_namespace: z.string(), web_url: link });

const jobHook = z.object({
  sha: objectIdSchema,
  ref: text,
  pipeline_id: z.int(),
  build_id: z.int(),
  build_name: z.string(),
  build_status: z.string(),
  build_started_at: time.nullish(),
  build_finished_at: time.nullish(),
  // Its `id` is the pipeline's, and so is its name.
  commit: z.object({ name: text }).optional(),
  project: project.optional(),
  project_name: text,
});

const pipelineHook = z.object({
  project,
  object_attributes: z.object({
    id: z.int(),
    sha: objectIdSchema,
    ref: text,
    name: text,
    source: text,
    status: z.string(),
    created_at: time.nullish(),
    finished_at: time.nullish(),
  }),
  merge_request: z
    .object({
      source_project_id: z.int().nullish(),
      target_project_id: z.int(),
      target_branch: text,
    })
    .nullish(),
  builds: z.array(
    z.object({
      id: z.int(),
      name: z.string(),
      status: z.string(),
      started_at: time.nullish(),
      finished_at: time.nullish(),
    }),
  ),
});

type Build = z.output<typeof pipelineHook>["builds"][number];
type Pipeline = Pick<JobReport, "commit" | "run" | "workflow" | "branch">;

/** `expected` is the project's full path, such as `group/subgroup/name`. */
export function readGitlabDelivery(payload: unknown, expected: string): Reading {
  const { object_kind: kind } = validate(z.object({ object_kind: text }), payload, SUBJECT);
  if (kind === "build") return readJob(payload, expected);
  if (kind === "pipeline") return readPipeline(payload, expected);
  return { ignored: "only job and pipeline events say something about gates" };
}

function readJob(payload: unknown, expected: string): Reading {
  const hook = validate(jobHook, payload, SUBJECT);
  // Older servers give only the display name, as in `Group / Name`.
  const path = hook.project?.path_with_namespace ?? hook.project_name.replaceAll(" / ", "/");
  assertRepository(path, expected);

  const pipeline = {
    commit: hook.sha,
    run: String(hook.pipeline_id),
    workflow: hook.commit?.name ?? "",
    branch: hook.ref,
  };
  const build = {
    id: hook.build_id,
    name: hook.build_name,
    status: hook.build_status,
    started_at: hook.build_started_at,
    finished_at: hook.build_finished_at,
  };
  return { facts: [jobReport(build, pipeline, hook.project?.web_url)] };
}

function readPipeline(payload: unknown, expected: string): Reading {
  const hook = validate(pipelineHook, payload, SUBJECT);
  assertRepository(hook.project.path_with_namespace, expected);

  const { object_attributes: attributes, merge_request: request } = hook;
  const about = { commit: attributes.sha, run: String(attributes.id), workflow: attributes.name };
  const run: RunReport = {
    kind: "run",
    source: "gitlab",
    ...about,
    at: attributes.finished_at ?? attributes.created_at ?? 0,
    attempt: 1,
    // A child pipeline does not say which file defines it, so it stands in for no other.
    path: attributes.source === "parent_pipeline" ? `child ${attributes.id}` : ".gitlab-ci.yml",
    conclusion: conclusionOf(attributes.status),
    untrusted: request?.source_project_id === request?.target_project_id ? undefined : "fork",
    mergesInto: attributes.source === "merge_request_event" ? request?.target_branch : undefined,
  };
  const pipeline = { ...about, branch: attributes.ref };
  const jobs = hook.builds.map((build) => jobReport(build, pipeline, hook.project.web_url));
  return { facts: [run, ...jobs] };
}

function jobReport(build: Build, pipeline: Pipeline, projectUrl: string | undefined): JobReport {
  return {
    kind: "job",
    source: "gitlab",
    ...pipeline,
    at: build.finished_at ?? build.started_at ?? 0,
    // A retry is a new build of the same name, with a higher id.
    attempt: build.id,
    id: String(build.id),
    name: build.name,
    conclusion: conclusionOf(build.status),
    url: projectUrl && `${projectUrl}/-/jobs/${build.id}`,
  };
}

function conclusionOf(status: string): string | undefined {
  return ENDED.has(status) ? status : undefined;
}
