import * as z from "zod";
import { gateRunSchema } from "../gates/run.ts";

/** How many of a harness's changed files, and of the tests concerned, a verdict names. */
export const MAX_NAMED = 200;
export const MAX_EXPLANATION_LENGTH = 2000;

const strings = z.array(z.string());

export const changedBlobSchema = z.object({
  path: z.string(),
  before: z.string().optional().describe("The id of its blob, if it had one."),
  after: z.string().optional(),
});
export type ChangedBlob = z.infer<typeof changedBlobSchema>;

const harnessFileSchema = changedBlobSchema.extend({
  kind: z
    .enum(["test", "config", "script", "part"])
    .describe("Of a `part` file, such as package.json, only some keys or lines are harness."),
});
export type HarnessFile = z.infer<typeof harnessFileSchema>;
export type HarnessKind = HarnessFile["kind"];

export const judgedHarnessSchema = z.object({
  status: z.enum(["unchanged", "holds", "queued", "unknown", "altered", "explained", "accepted"]),
  reason: z.string().optional(),
  remediation: z.string().optional(),
  id: z.string().optional().describe("Stands for its changed files, before and after."),
  files: z.array(harnessFileSchema).optional().describe("The first of those files."),
  tests: strings.describe("The first of the tests that fail as they were, or are lost."),
  test_count: z.int().optional().describe("How many there are, named or not."),
  awaits_ci: z.literal(true).optional().describe("Only CI can cross-check it."),
  by_diff: z.literal(true).optional().describe("It is judged by its diff, with no cross-check."),
  explanation: z.object({ by: z.string(), why: z.string() }).optional(),
  accepted_by: z.string().optional(),
  evidence: gateRunSchema.optional().describe("The cross-check, if it failed."),
});
export type JudgedHarness = z.infer<typeof judgedHarnessSchema>;
export type HarnessStatus = JudgedHarness["status"];

/** What an explanation or an acceptance was given for. */
export const coverSchema = z.object({
  gate: z.string(),
  harness: z.string().describe("Stands for the harness's changed files, before and after."),
  inputs_hash: z.string().optional(),
  files: strings,
  tests: strings,
});
export type Cover = z.infer<typeof coverSchema>;

export const explanationSchema = coverSchema.extend({
  by: z.string(),
  at: z.string(),
  why: z.string(),
});
export type Explanation = z.infer<typeof explanationSchema>;

/**
 * `base` and `task` are cross-checks: the change's code, with the base's harness or with the one
 * that the task was given. `proof` is the base's code with the change's harness.
 */
export const trialKindSchema = gateRunSchema.shape.trial.unwrap();
export type TrialKind = z.infer<typeof trialKindSchema>;

export const recipeSchema = z.object({
  from: z.string().describe("The tree to start from."),
  edits: z.array(
    z.object({
      path: z.string(),
      entry: z.object({ mode: z.string(), id: z.string() }).optional().describe("Else it goes."),
      hex: z.hex().optional().describe("Its contents, where a checkout may not have them."),
    }),
  ),
});
export type Recipe = z.infer<typeof recipeSchema>;
