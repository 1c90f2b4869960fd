import * as z from "zod";
import { completionSchema } from "../core/gates/completion.ts";
import { finishRecordSchema, refusalSchema } from "../core/gates/finish.ts";
import { MAX_OBLIGATIONS } from "../core/gates/model.ts";
import { globSchema, idSchema } from "../core/gates/model-schema.ts";
import { commandRunSchema } from "../core/gates/run.ts";
import { FINISHED_OUTCOMES, OUTCOMES, taskSchema } from "../core/gates/task.ts";
import { branchSchema, snapshotSchema } from "../core/git/schemas.ts";
import { envelopeSchema } from "../core/receipts/dsse.ts";
import { AGENTS, defineOperation, READERS, REPO } from "./operation.ts";
import { pageOf, pageQuery } from "./paging.ts";

export const MAX_TASK_TEXT = 20_000;
export const MAX_SCOPE_GLOBS = 200;

const text = z.string().trim().min(1).max(MAX_TASK_TEXT);
const obligations = z.array(idSchema).max(MAX_OBLIGATIONS);
const TASK = `${REPO}/tasks/{id}`;

export const taskOperations = {
  startTask: defineOperation({
    method: "POST",
    path: `${REPO}/tasks`,
    summary: "Start a task at a commit",
    roles: AGENTS,
    body: snapshotSchema.partial({ tree: true }).extend({
      task: text.describe("What is to be done"),
      profile: idSchema.default("default"),
      scope: z.array(globSchema).max(MAX_SCOPE_GLOBS).default([]),
      requires: obligations.default([]).describe("Obligations to discharge before `completed`"),
      issue: z.string().min(1).max(2048).optional(),
    }),
    output: taskSchema,
    status: 201,
  }),

  listTasks: defineOperation({
    method: "GET",
    path: `${REPO}/tasks`,
    summary: "List tasks, newest first",
    roles: READERS,
    query: z.object({ outcome: z.enum(OUTCOMES).optional(), ...pageQuery }),
    output: pageOf(taskSchema),
  }),

  getTask: defineOperation({
    method: "GET",
    path: TASK,
    summary: "Get a task",
    roles: READERS,
    output: taskSchema.extend({
      finished_on: finishRecordSchema.optional().describe("The verdict that it finished with"),
    }),
  }),

  sendSnapshot: defineOperation({
    method: "POST",
    path: `${TASK}/snapshots`,
    summary: "Say how a task's working copy now stands",
    roles: AGENTS,
    body: snapshotSchema,
    output: taskSchema,
  }),

  renameTask: defineOperation({
    method: "POST",
    path: `${TASK}/rename`,
    summary: "Change what an unfinished task is called",
    roles: AGENTS,
    body: z.strictObject({ task: text }),
    output: taskSchema,
  }),

  handOverTask: defineOperation({
    method: "POST",
    path: `${TASK}/handover`,
    summary: "Leave a task for someone else to resume",
    roles: AGENTS,
    body: z.strictObject({ note: text.optional() }),
    output: taskSchema,
  }),

  resumeTask: defineOperation({
    method: "POST",
    path: `${TASK}/resume`,
    summary: "Take up a task that has not finished",
    roles: AGENTS,
    body: z.strictObject({ branch: branchSchema.nullish().describe("Where the work goes on") }),
    output: taskSchema,
  }),

  leaveTaskUnverified: defineOperation({
    method: "POST",
    path: `${TASK}/unverified`,
    summary: "Record that a task's agent stopped short of a verdict; the task stays open",
    roles: AGENTS,
    body: z.strictObject({ why: text }),
    output: taskSchema,
  }),

  recordEvidence: defineOperation({
    method: "POST",
    path: `${TASK}/evidence`,
    summary: "Record a command that was run to discharge obligations",
    roles: AGENTS,
    body: commandRunSchema.extend({ covers: obligations.min(1) }),
    output: z.object({
      task_id: z.string(),
      tree: z.string(),
      command: z.string(),
      exit: z.int(),
      covers: z.array(z.object({ obligation: z.string(), hash: z.string() })),
      discharged: z.boolean(),
    }),
    status: 201,
  }),

  finishTask: defineOperation({
    method: "POST",
    path: `${TASK}/finish`,
    summary: "Finish a task; only `completed` can be refused",
    roles: AGENTS,
    body: z.strictObject({
      outcome: z.enum(FINISHED_OUTCOMES),
      note: text.optional(),
      snapshot: snapshotSchema.optional().describe("Without one, the task's last"),
    }),
    output: z.object({
      finished: z.boolean(),
      task: taskSchema,
      refusals: z.array(refusalSchema),
      completion: completionSchema,
      receipt: envelopeSchema.optional().describe("Signed, once the task has finished"),
    }),
  }),
};
