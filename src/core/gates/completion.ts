import * as z from "zod";
import { changedBlobSchema, judgedHarnessSchema } from "../harness/schemas.ts";
import { findingSchema } from "../reviews/finding.ts";
import { TRUSTS } from "./model.ts";
import { gateRunSchema } from "./run.ts";
import { taskSchema } from "./task.ts";

const STATUSES = ["fail", "stale", "blocked", "queued", "unknown", "pass", "exempt"] as const;
const statusSchema = z.enum(STATUSES);

const strings = z.array(z.string());

const planSchema = z.object({
  mode: z.enum(["affected", "full"]),
  reason: z.string(),
  changed: strings,
  classes: z.array(z.object({ id: z.string(), paths: strings })),
  unclassified: strings,
  selected: z.record(z.string(), z.string()).describe("Each planned gate, and why it is in."),
  excluded: z.record(z.string(), z.string()).describe("Each other gate, and why it is out."),
});

export const judgedGateSchema = z.object({
  id: z.string(),
  title: z.string(),
  scope: z.string().describe("The CI job that runs it."),
  required: z.boolean(),
  status: statusSchema,
  reason: z.string(),
  remediation: z.string(),
  source: z.string(),
  runs: z.string().optional().describe("Its command."),
  requires: strings.optional(),
  trust: z.enum(TRUSTS).optional().describe("For a pass or a fail: whose word it rests on."),
  awaits_ci: z.literal(true).optional().describe("Only CI, and no local run, can settle it."),
  waived: z.literal(true).optional().describe("It is exempt only because a maintainer said so."),
  fails_at_base: z
    .literal(true)
    .optional()
    .describe("CI fails it, but on inputs that this change leaves alone, so it is exempt."),
  evidence: gateRunSchema.optional(),
  harness: judgedHarnessSchema.optional().describe("Whether the change weakened what it checks."),
  findings: z.array(findingSchema).optional().describe("For a review: those that fail it."),
  stale_files: strings.optional().describe("Inputs that changed since the stale run."),
  inputs: strings.optional(),
  inputs_hash: z.string().optional(),
  evaluated_at: z.string(),
});

const judgedObligationSchema = z.object({
  id: z.string(),
  title: z.string(),
  applicable: z.boolean(),
  declared: z.boolean(),
  status: statusSchema.describe("`pass` once it is discharged."),
  reason: z.string(),
  because: strings.optional(),
  remediation: z.string(),
});

export const questionSchema = z.object({
  id: z.string(),
  question: z.string(),
  status: statusSchema,
  evidence: z.string(),
  source: z.string(),
  remediation: z.string(),
});

export const completionSchema = z.object({
  present: z.boolean().describe("Whether a task was judged."),
  task: taskSchema.optional(),
  tree: z.string().optional(),
  commit: z.string().optional().describe("The commit whose tree this is, if there is one."),
  on_default_branch: z.literal(true).optional().describe("The default branch holds that commit."),
  base: z.string().optional().describe("The commit that the change was measured from."),
  model: z.string().describe("The model's path."),
  model_status: z.enum(["ok", "absent", "broken", "unavailable"]),
  model_id: z.string().optional().describe("The id of the model's blob."),
  plan: planSchema,
  finishable: z.boolean().describe("Nothing refuses. Silence does not."),
  verified: z.boolean().describe("Every required gate passed, under rules that the team accepts."),
  doubts: strings.describe("What stands against `verified` apart from the gates themselves."),
  awaits_approval: z.boolean().describe("A maintainer has yet to accept its changed rules."),
  rule_change: z
    .object({
      files: z.array(changedBlobSchema),
      approved: z.object({ by: z.string(), at: z.string(), why: z.string().optional() }).optional(),
    })
    .optional()
    .describe("How the model and the CI definitions differ from the base's, if they do."),
  awaits_acceptance: z.literal(true).optional().describe("A person has yet to accept a harness."),
  blocking: strings,
  unverified: strings,
  tallies: z.record(z.string(), z.int()),
  gates: z.array(judgedGateSchema),
  obligations: z.array(judgedObligationSchema),
  questions: z.array(questionSchema),
  findings: strings,
  asides: strings.describe("The findings that ask nothing of anyone, and are printed on request."),
});

export type Plan = z.infer<typeof planSchema>;
export type JudgedGate = z.infer<typeof judgedGateSchema>;
export type JudgedObligation = z.infer<typeof judgedObligationSchema>;
export type Question = z.infer<typeof questionSchema>;
export type Completion = z.infer<typeof completionSchema>;
export type Status = z.infer<typeof statusSchema>;
