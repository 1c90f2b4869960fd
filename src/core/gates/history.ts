import * as z from "zod";
import { coverSchema } from "../harness/schemas.ts";
import { inDoubt } from "../harness/status.ts";
import { sum } from "../lists.ts";
import { type Completion, completionSchema } from "./completion.ts";
import { owedObligations } from "./essentials.ts";
import { gateRunSchema } from "./run.ts";

export const REFUSAL_CAUSES = ["fail", "stale", "altered", "model"] as const;

/** What is kept of a verdict. The whole of it can be had again from its tree. */
const verdictSummarySchema = completionSchema
  .pick({
    tree: true,
    commit: true,
    finishable: true,
    verified: true,
    awaits_approval: true,
    awaits_acceptance: true,
  })
  .extend({
    task_id: z.string().optional(),
    branch: z.string().optional(),
    blocking: z.array(z.string()),
    unverified: z.array(z.string()),
    doubts: z.array(z.string()),
    passed: z.array(z.string()).describe("The required gates that passed."),
    reused: z.array(z.string()).describe("Those of them whose run was on another tree."),
    saved_ms: z.int().optional().describe("How long those runs took."),
    refused_for: z.enum(REFUSAL_CAUSES).optional(),
    altered_tests: z.int().optional(),
    owed: z.array(z.string()).optional().describe("Declared obligations that are not discharged."),
  });
export type VerdictSummary = z.infer<typeof verdictSummarySchema>;

export const pastVerdictSchema = verdictSummarySchema.extend({
  at: z.string(),
  by: z.string(),
  task: z.string().optional().describe("The start of its text."),
});
export type PastVerdict = z.infer<typeof pastVerdictSchema>;

export function summarise(completion: Completion, branch: string | undefined): VerdictSummary {
  const { tree, commit, finishable, verified, blocking, unverified, doubts, awaits_approval } =
    completion;
  const passed = completion.gates.filter(({ required, status }) => required && status === "pass");
  const reused = passed.filter(({ evidence }) => evidence && evidence.tree !== tree);
  const owed = owedObligations(completion).map(({ id }) => id);
  return {
    task_id: completion.task?.id,
    branch,
    tree,
    commit,
    finishable,
    verified,
    blocking,
    unverified,
    doubts,
    awaits_approval,
    awaits_acceptance: completion.awaits_acceptance,
    passed: passed.map(({ id }) => id),
    reused: reused.map(({ id }) => id),
    saved_ms: sum(reused.map(({ evidence }) => evidence?.duration_ms ?? 0)) || undefined,
    refused_for: causeOf(completion),
    altered_tests:
      sum(inDoubt(completion.gates).map(({ harness }) => harness.test_count ?? 0)) || undefined,
    owed: owed.length > 0 ? owed : undefined,
  };
}

function causeOf({ gates, finishable }: Completion): VerdictSummary["refused_for"] {
  const required = gates.filter((gate) => gate.required).map(({ status }) => status);
  if (required.includes("fail")) return "fail";
  if (inDoubt(gates).some(({ harness }) => harness.status === "altered")) return "altered";
  if (required.includes("stale")) return "stale";
  return finishable ? undefined : "model";
}

export const gateTotalsSchema = z.object({
  gate: z.string(),
  runs: z.int(),
  failures: z.int(),
  flaky: z.int().describe("How many of its input hashes have seen both a pass and a failure."),
  passes: z.int().describe("How many verdicts it passed in."),
  reused: z.int().describe("How many of those rested on a run on another tree."),
  last_run_at: z.string().nullable(),
  recent: z
    .array(
      gateRunSchema.pick({
        id: true,
        exit: true,
        fault: true,
        trust: true,
        recorded_at: true,
        branch: true,
        duration_ms: true,
      }),
    )
    .describe("Its latest runs, newest first."),
});
export type GateTotals = z.infer<typeof gateTotalsSchema>;

const given = { by: z.string(), at: z.string(), why: z.string().optional() };

const acceptanceSchema = coverSchema.extend({
  kind: z.literal("harness"),
  commit: z.string().optional(),
  review: z.string().optional().describe("The pull request review that gave it."),
  ...given,
});

export const approvalSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("model"),
    definitions: z.string().describe("Stands for the model and the CI definitions together."),
    against: z.string().nullable().describe("The same for the trusted tip, at the time."),
    tree: z.string(),
    commit: z.string().optional(),
    changes: z.array(z.string()),
    accepted: z.array(acceptanceSchema).optional().describe("The harnesses accepted with it."),
    ...given,
  }),
  acceptanceSchema,
  z.object({
    kind: z.literal("waiver"),
    gate: z.string(),
    commit: z.string(),
    inputs_hash: z.string().optional().describe("It holds wherever the gate has these inputs."),
    ...given,
  }),
]);
export type Approval = z.infer<typeof approvalSchema>;
