import * as z from "zod";
import { completionSchema } from "../core/gates/completion.ts";
import { approvalSchema, gateTotalsSchema, pastVerdictSchema } from "../core/gates/history.ts";
import { MAX_GATES } from "../core/gates/model.ts";
import { commandRunSchema, gateRunSchema } from "../core/gates/run.ts";
import { scheduleSchema } from "../core/gates/schedule.ts";
import { MAX_PATH_LENGTH } from "../core/git/files.ts";
import { branchSchema, objectIdSchema, snapshotSchema } from "../core/git/schemas.ts";
import { flakyTestSchema, MAX_RUN_BYTES, testReportSchema } from "../core/tests/results.ts";
import { defineOperation, MAINTAINERS, READERS, REPO, WRITERS } from "./operation.ts";
import { flagQuery, pageOf, pageQuery } from "./paging.ts";

const id = z.string().min(1).max(100);
const why = z.string().trim().min(1).max(500);
const platform = id
  .optional()
  .describe("Such as linux-x64. Only runs from one platform are compared");
const path = z.string().max(MAX_PATH_LENGTH);

const subjectQuery = z
  .object({
    task: id.optional().describe("Alone, it judges the task's last snapshot"),
    commit: objectIdSchema.optional(),
    tree: objectIdSchema.optional().describe("A snapshot; with `task`, it becomes the task's"),
    head: objectIdSchema.optional().describe("With `tree`: the commit that is checked out"),
    branch: branchSchema.optional(),
    dirty_submodules: z
      .union([z.array(path), path.transform((one) => [one])])
      .default([])
      .describe("With `tree`: once for each submodule that has uncommitted edits"),
    checkout: snapshotSchema.shape.checkout,
    trust: z
      .enum(["ci", "merge"])
      .optional()
      .describe("`ci` treats every gate as `trust: ci`; `merge` judges as the commit status does"),
    peek: flagQuery.describe("Leave no record of the asking"),
    job_base: objectIdSchema.optional().describe("From a ci credential: the CI event's base"),
    job_head: objectIdSchema.optional().describe("From a ci credential: the pull request's head"),
  })
  .refine(({ task, commit, tree }) => task || commit || tree, "Give a task, a commit or a tree")
  .refine(({ commit, tree }) => !(commit && tree), "Give a commit or a tree, not both");

export const gateOperations = {
  judgeCompletion: defineOperation({
    method: "POST",
    path: `${REPO}/completion`,
    summary: "Judge whether a task, commit or snapshot may be called finished",
    roles: READERS,
    jobs: true,
    query: subjectQuery,
    body: z.strictObject({
      changed: z
        .array(path)
        .nullish()
        .describe("Paths from the repository's root, in place of the service's own change"),
      base: z.string().max(255).nullish().describe("The commit to measure the change from"),
      on_demand: z.boolean().nullish().describe("Plan the on-demand gates too"),
    }),
    output: completionSchema,
  }),

  scheduleGates: defineOperation({
    method: "POST",
    path: `${REPO}/gate-schedules`,
    summary: "Say which gates the caller has to run, and in what order",
    roles: WRITERS,
    jobs: true,
    body: z.strictObject({
      snapshot: snapshotSchema,
      task_id: id.optional(),
      gates: z.array(id).max(MAX_GATES).default([]).describe("Run these, whatever their status"),
      base: objectIdSchema.optional(),
      on_demand: z.boolean().default(false),
      platform,
      built: z
        .record(id, z.string().max(64))
        .default({})
        .describe("By gate, the `inputs_hash` of its last run in this checkout, if that passed"),
      job: z
        .strictObject({
          base: objectIdSchema.optional(),
          head: objectIdSchema.optional(),
          run: id.optional().describe("The id of its workflow run or pipeline"),
          name: z.string().max(255).optional(),
        })
        .default({})
        .describe("From a ci credential: the CI event's base, and the pull request's head"),
    }),
    output: scheduleSchema,
  }),

  recordGateRun: defineOperation({
    method: "POST",
    path: `${REPO}/gate-runs`,
    summary: "Record a run of a gate's command",
    roles: WRITERS,
    jobs: true,
    maxBodyBytes: MAX_RUN_BYTES,
    body: commandRunSchema.extend({
      gate: id,
      task_id: id.optional(),
      duration_ms: z.int().min(0).optional(),
      ran_at: z.iso.datetime().optional().describe("When it ended, if it is reported late"),
      url: z
        .url({ protocol: /^https?$/ })
        .max(2000)
        .optional()
        .describe("From a ci credential: the job's page"),
      platform,
      tests: testReportSchema.nullish(),
      report_error: why.optional().describe("Why its tests' results are missing or unreadable"),
    }),
    output: gateRunSchema,
    status: 201,
  }),

  listGateRuns: defineOperation({
    method: "GET",
    path: `${REPO}/gate-runs`,
    summary: "List gate runs, newest first, without their output",
    roles: READERS,
    query: z.object({ gate: id.optional(), task: id.optional(), ...pageQuery }),
    output: pageOf(gateRunSchema),
  }),

  getGateRun: defineOperation({
    method: "GET",
    path: `${REPO}/gate-runs/{id}`,
    summary: "Get a gate run, with its tests and the end of its output",
    roles: READERS,
    output: gateRunSchema,
  }),

  listFlakyTests: defineOperation({
    method: "GET",
    path: `${REPO}/flaky-tests`,
    summary: "List the tests that have passed and failed on the same inputs, flakiest first",
    roles: READERS,
    query: z.object({ gate: id.optional(), limit: pageQuery.limit }),
    output: z.object({ items: z.array(flakyTestSchema) }),
  }),

  listGateTotals: defineOperation({
    method: "GET",
    path: `${REPO}/gates`,
    summary: "List each gate's totals: runs, failures, flakiness and reuse",
    roles: READERS,
    query: z.object({
      recent: z.coerce
        .number<number>()
        .int()
        .min(0)
        .max(50)
        .default(0)
        .describe("Runs to show for each"),
      ...pageQuery,
    }),
    output: pageOf(gateTotalsSchema),
  }),

  listVerdicts: defineOperation({
    method: "GET",
    path: `${REPO}/verdicts`,
    summary: "List past verdicts, newest first",
    roles: READERS,
    query: z.object({ task: id.optional(), ...pageQuery }),
    output: pageOf(pastVerdictSchema),
  }),

  approve: defineOperation({
    method: "POST",
    path: `${REPO}/approvals`,
    summary: "Accept a changed model or harness, or waive one gate for its inputs at a commit",
    roles: MAINTAINERS,
    body: z.discriminatedUnion("kind", [
      z
        .strictObject({
          kind: z.literal("model"),
          commit: objectIdSchema.optional(),
          snapshot: snapshotSchema.optional(),
          why: why.optional(),
          task_id: id.optional(),
          harness: z.boolean().default(false).describe("Also accept each harness that waits"),
        })
        .refine(({ commit, snapshot }) => !commit !== !snapshot, "Give a commit or a snapshot"),
      z
        .strictObject({
          kind: z.literal("harness"),
          gate: id,
          commit: objectIdSchema.optional(),
          snapshot: snapshotSchema.optional(),
          task_id: id.optional(),
          why: why.optional(),
        })
        .refine(({ commit, snapshot }) => !commit !== !snapshot, "Give a commit or a snapshot"),
      z.strictObject({ kind: z.literal("waiver"), gate: id, commit: objectIdSchema, why }),
    ]),
    output: approvalSchema,
    status: 201,
  }),

  listApprovals: defineOperation({
    method: "GET",
    path: `${REPO}/approvals`,
    summary: "List approvals and waivers, newest first",
    roles: READERS,
    query: z.object(pageQuery),
    output: pageOf(approvalSchema),
  }),
};
