import * as z from "zod";
import { judgedHarnessSchema } from "../harness/schemas.ts";
import { inDoubt, refusesFinish } from "../harness/status.ts";
import { describeHarness } from "../harness/wording.ts";
import { type Completion, judgedGateSchema } from "./completion.ts";
import { gateRunSchema } from "./run.ts";
import { refuses } from "./status.ts";
import type { FinishedOutcome } from "./task.ts";

export const refusalSchema = z.object({
  code: z.enum([
    "gate-blocking",
    "harness-altered",
    "harness-queued",
    "model-unusable",
    "obligation-owed",
  ]),
  subject: z.string().describe("The gate, the obligation or the model's path."),
  message: z.string(),
  remediation: z.string(),
});
export type Refusal = z.infer<typeof refusalSchema>;

/** Only `completed` can be refused, so that reporting a failure is never punished. */
export function refusals(outcome: FinishedOutcome, completion: Completion): Refusal[] {
  if (outcome !== "completed") return [];
  const gates = completion.gates
    .filter(({ required, status }) => required && refuses(status))
    .map(({ id, status, reason, remediation }): Refusal => {
      const message = `Gate ${id} is ${status === "fail" ? "failing" : status}: ${reason}.`;
      return { code: "gate-blocking", subject: id, message, remediation };
    });
  const harnesses = inDoubt(completion.gates)
    .filter(({ harness }) => refusesFinish(harness))
    .map(
      ({ id, harness }): Refusal => ({
        code: harness.status === "altered" ? "harness-altered" : "harness-queued",
        subject: id,
        message: describeHarness(id, harness),
        remediation: harness.remediation ?? "",
      }),
    );
  const owed = completion.obligations
    .filter(({ declared, status }) => declared && status !== "pass")
    .map(({ id, reason, remediation }): Refusal => {
      const message = `Obligation ${id} is owed: ${reason}.`;
      return { code: "obligation-owed", subject: id, message, remediation };
    });
  if (completion.finishable || gates.length > 0) return [...gates, ...harnesses, ...owed];

  const model: Refusal = {
    code: "model-unusable",
    subject: completion.model,
    message: completion.doubts.join(" "),
    remediation: "proofhouse gates validate",
  };
  return [model, ...owed];
}

/**
 * What a task was finished on. It is small enough to log, and holds all that a receipt states.
 * Its fields are picked by name, so that one added to a verdict is not signed by accident.
 */
export const finishRecordSchema = z.object({
  verified: z.boolean(),
  tree: z.string().optional(),
  commit: z.string().optional(),
  base: z.string().optional(),
  model: z.string(),
  model_id: z.string().optional(),
  doubts: z.array(z.string()),
  gates: z.array(
    judgedGateSchema
      .pick({
        id: true,
        required: true,
        status: true,
        reason: true,
        trust: true,
        inputs_hash: true,
      })
      .extend({
        harness: judgedHarnessSchema
          .pick({ status: true, id: true, tests: true, explanation: true, accepted_by: true })
          .optional(),
        evidence: gateRunSchema
          .pick({
            id: true,
            recorded_at: true,
            head: true,
            branch: true,
            tree: true,
            exit: true,
            inputs_hash: true,
            trust: true,
            session: true,
            task_id: true,
            replaced: true,
            duration_ms: true,
          })
          .optional(),
      }),
  ),
  discharged: z.array(z.string()).describe("The obligations that were discharged."),
});
export type FinishRecord = z.infer<typeof finishRecordSchema>;

/** Parsing drops the fields that the record does not name. */
export function finishRecord(completion: Completion): FinishRecord {
  const discharged = completion.obligations.filter(({ status }) => status === "pass");
  return finishRecordSchema.parse({ ...completion, discharged: discharged.map(({ id }) => id) });
}
