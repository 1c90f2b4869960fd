import * as z from "zod";
import { objectIdSchema } from "../git/schemas.ts";
import { link, text, time } from "./payload.ts";

// Only the fields that are read. GitHub adds others all the time, and they are dropped.

const attempt = z.int().default(1);
const repositoryId = z.object({ id: z.int() }).nullish();
const sender = z.object({ login: z.string() });

const target = z.object({
  ref: z.string(),
  sha: objectIdSchema.optional(),
  repo: z.object({ id: z.int().optional() }).nullish(),
});
export type PullTarget = z.output<typeof target>;

export const aboutRepository = z.object({ repository: z.object({ full_name: z.string() }) });

export const workflowJobEvent = z.object({
  workflow_job: z.object({
    id: z.int(),
    run_id: z.int(),
    run_attempt: attempt,
    head_sha: objectIdSchema,
    head_branch: text,
    name: z.string(),
    workflow_name: text,
    status: z.string(),
    conclusion: text,
    started_at: time.nullish(),
    completed_at: time.nullish(),
    html_url: link,
    steps: z.array(z.object({ name: z.string(), conclusion: text })).nullish(),
  }),
});

export const workflowRunEvent = z.object({
  action: z.string(),
  repository: z.object({ id: z.int() }),
  workflow: z.object({ name: text }).nullish(),
  workflow_run: z.object({
    id: z.int(),
    run_attempt: attempt,
    head_sha: objectIdSchema,
    head_repository: z.object({ id: z.int() }).nullish(),
    event: z.string(),
    pull_requests: z.array(z.object({ base: target }).nullable()).nullish(),
    name: text,
    path: z.string().optional(),
    conclusion: text,
    updated_at: time,
  }),
});

export const checkRunEvent = z.object({
  action: z.string(),
  sender,
  check_run: z.object({
    head_sha: objectIdSchema,
    name: z.string(),
    conclusion: text,
    started_at: time.nullish(),
    completed_at: time.nullish(),
    html_url: link,
    app: z.object({ id: z.int(), slug: text, name: text }),
    check_suite: z.object({ head_branch: text }).optional(),
  }),
});

export const statusEvent = z.object({
  sender,
  sha: objectIdSchema,
  context: z.string(),
  state: z.string(),
  updated_at: time,
  target_url: link,
  branches: z.array(z.object({ name: z.string(), commit: z.object({ sha: text }) })).default([]),
});

export const pushEvent = z.object({
  ref: z.string(),
  before: objectIdSchema,
  after: objectIdSchema,
  // In this event alone it is a count of seconds.
  repository: z.object({ pushed_at: z.union([z.int().transform((s) => s * 1000), time]) }),
});

export const pullRequestEvent = z.object({
  pull_request: z.object({
    number: z.int(),
    merged: z.boolean().nullish(),
    updated_at: time.nullish(),
    state: text,
    title: text,
    body: text,
    head: z.object({ sha: objectIdSchema, ref: text, repo: repositoryId }),
    base: target,
  }),
});

export const reviewEvent = z.object({
  action: z.string(),
  review: z.object({
    id: z.int(),
    state: z.string(),
    commit_id: objectIdSchema,
    submitted_at: time.nullish(),
    user: sender.nullish(),
  }),
  pull_request: z.object({ user: sender.nullish() }),
});
