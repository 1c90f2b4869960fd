import * as z from "zod";
import { questionSchema } from "../core/gates/completion.ts";
import { commandRunSchema, gateRunSchema } from "../core/gates/run.ts";
import { objectIdSchema, snapshotSchema } from "../core/git/schemas.ts";
import { fileDiffSchema } from "../core/harness/diffs.ts";
import {
  explanationSchema,
  judgedHarnessSchema,
  MAX_EXPLANATION_LENGTH,
  MAX_NAMED,
  trialKindSchema,
} from "../core/harness/schemas.ts";
import { trialStepSchema } from "../core/harness/trials.ts";
import { MAX_RUN_BYTES } from "../core/tests/results.ts";
import { gateOperations } from "./gates.ts";
import { defineOperation, READERS, REPO, WRITERS } from "./operation.ts";

const id = z.string().min(1).max(100);
const scheduling = gateOperations.scheduleGates.body;
const runner = scheduling.pick({ snapshot: true, task_id: true, base: true, job: true });

export const harnessOperations = {
  scheduleTrials: defineOperation({
    method: "POST",
    path: `${REPO}/trial-schedules`,
    summary: "Say which cross-checks and proofs the caller has to run, now that its gates have run",
    roles: WRITERS,
    jobs: true,
    body: runner.extend({
      gates: scheduling.shape.gates,
      prove: z.boolean().default(false).describe("Also run the change's tests on the base's code"),
    }),
    output: z.object({
      trials: z.array(trialStepSchema),
      harnesses: z.record(z.string(), judgedHarnessSchema).describe("By gate, as things stand."),
      regression: questionSchema.optional(),
    }),
  }),

  recordTrial: defineOperation({
    method: "POST",
    path: `${REPO}/trials`,
    summary: "Record a cross-check or a proof",
    roles: WRITERS,
    jobs: true,
    maxBodyBytes: MAX_RUN_BYTES,
    body: runner.extend({
      ...commandRunSchema.pick({ exit: true, output: true }).shape,
      ...gateOperations.recordGateRun.body.pick({
        gate: true,
        duration_ms: true,
        tests: true,
        report_error: true,
        platform: true,
      }).shape,
      kind: trialKindSchema,
      tree: objectIdSchema.describe("The tree that it ran on"),
      unfit: z
        .string()
        .min(1)
        .max(1000)
        .optional()
        .describe("Why its place, not its tree, is at fault"),
    }),
    output: gateRunSchema,
    status: 201,
  }),

  explainHarness: defineOperation({
    method: "POST",
    path: `${REPO}/explanations`,
    summary: "Say why a change alters what its gates check",
    roles: WRITERS,
    body: z
      .strictObject({
        why: z.string().trim().min(1).max(MAX_EXPLANATION_LENGTH),
        task_id: id.optional().describe("Alone, it stands for the task's last snapshot"),
        commit: objectIdSchema.optional(),
        snapshot: snapshotSchema.optional(),
      })
      .refine(
        (body) => body.task_id || body.commit || body.snapshot,
        "Give a task, a commit or a snapshot",
      ),
    output: z.object({ items: z.array(explanationSchema) }),
    status: 201,
  }),

  diffHarness: defineOperation({
    method: "POST",
    path: `${REPO}/harness-diffs`,
    summary:
      "Show what changed in the files that a verdict gives as `harness.files` or `rule_change.files`",
    roles: READERS,
    body: z.strictObject({
      files: z
        .array(
          z.object({
            path: z.string(),
            before: objectIdSchema.optional(),
            after: objectIdSchema.optional(),
          }),
        )
        .max(MAX_NAMED),
    }),
    output: z.object({ items: z.array(fileDiffSchema) }),
  }),
};
