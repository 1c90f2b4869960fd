import * as z from "zod";
import { checkedText } from "../checked-text.ts";
import { globError } from "../glob.ts";

export const researchSettingsSchema = z.strictObject({
  requirement_paths: z
    .array(checkedText(globError))
    .max(100)
    .default([])
    .describe("Globs or folders whose files say what is wanted, and so can close a strict gap"),
  refuse_caller: z
    .boolean()
    .default(false)
    .describe("Take no gaps and no quoted text that an agent itself supplied"),
  judge: z
    .boolean()
    .default(true)
    .describe("Have the hosted model, if there is one, judge answers"),
  judge_model: z.string().min(1).optional().describe("The judge's model, if not `model.name`"),
  judge_daily_usd: z
    .number()
    .nonnegative()
    .default(5)
    .describe("The most that the judge may cost in any 24 hours"),
});
export type ResearchSettings = z.output<typeof researchSettingsSchema>;
