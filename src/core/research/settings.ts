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
});
export type ResearchSettings = z.output<typeof researchSettingsSchema>;
