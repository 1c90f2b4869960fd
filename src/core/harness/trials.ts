// The runs on derived trees that `gates run` owes, once the gates themselves have passed.

import * as z from "zod";
import type { Completion } from "../gates/completion.ts";
import { expandIds } from "../gates/package-gates.ts";
import { requireModel } from "../gates/read-model.ts";
import { stepSchema, stepsEndingIn } from "../gates/schedule.ts";
import type { Survey } from "../gates/survey.ts";
import type { Facts } from "../gates/verdict.ts";
import { recipeSchema, trialKindSchema } from "./schemas.ts";
import { hasPassed } from "./status.ts";
import type { Trial } from "./survey.ts";

export const trialStepSchema = z.object({
  gate: z.string(),
  kind: trialKindSchema,
  tree: z.string(),
  base: z
    .string()
    .optional()
    .describe("The commit that holds the files that it takes from the base."),
  recipe: recipeSchema,
  steps: z.array(stepSchema).describe("The gate's prerequisites, and then the gate."),
  skipped: z.int().optional().describe("How many tests the gate's own run skipped."),
});
export type TrialStep = z.infer<typeof trialStepSchema>;

export interface TrialRequest {
  /** Gates whose trials are to be made again. If there are any, no other gate's are made. */
  named: readonly string[];
  prove: boolean;
  inCi: boolean;
}

export function dueTrials(
  { completion, survey, facts }: { completion: Completion; survey: Survey; facts: Facts },
  { prove, inCi, ...request }: TrialRequest,
): TrialStep[] {
  const model = requireModel(survey.model);
  const { base } = survey.harnesses;
  const named = expandIds(model, request.named);
  const isOwed = completion.obligations.some(
    ({ id, applicable }) => id === "regression" && applicable,
  );

  return completion.gates.flatMap((gate) => {
    const [own] = survey.harnesses.gates.get(gate.id) ?? [];
    const { readings = [], proof } = facts.harnesses.get(gate.id) ?? {};
    const reading = readings[0]?.[inCi ? "ci" : "all"];
    const isNamed = named.includes(gate.id);
    const isLeftOut = named.length > 0 && !isNamed;
    if (!own || !reading || reading.state === "unrun" || !hasPassed(gate) || isLeftOut) return [];

    const isDue = ({ hash }: Trial): boolean =>
      gate.harness?.status !== "accepted" && (isNamed || !!reading.due?.includes(hash));
    const isProving = own.proof && (prove || isOwed) && (isNamed || proof?.isDue);
    const trials = [
      ...own.crossChecks.filter(isDue),
      ...(own.proof && isProving ? [own.proof] : []),
    ];
    const skipped = gate.evidence?.tests?.skipped;
    return trials.flatMap(({ kind, tree, recipe }) =>
      recipe
        ? { gate: gate.id, kind, tree, base, recipe, steps: stepsEndingIn(model, gate.id), skipped }
        : [],
    );
  });
}
