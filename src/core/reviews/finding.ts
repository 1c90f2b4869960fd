import * as z from "zod";

/** Most severe first. */
export const SEVERITIES = ["blocking", "major", "minor"] as const;

export const findingSchema = z.object({
  id: z.string(),
  status: z.enum(["open", "fixed", "refuted", "declined"]),
  severity: z.enum(SEVERITIES),
  file: z.string().nullable().describe("Null, with `line` and `quote`, if it has no true place"),
  line: z.int().nullable(),
  quote: z.string().nullable(),
  removed: z.boolean().optional().describe("The quote is of removed lines, and `line` is theirs"),
  text: z.string(),
  suggestion: z.string().optional(),
  round: z.int().describe("The round that raised it"),
  why: z.string().optional().describe("Why it is refuted or declined"),
  answer: z
    .object({ by: z.string(), why: z.string() })
    .optional()
    .describe("What was said in declining it. An agent's answer leaves it open"),
});
export type Finding = z.infer<typeof findingSchema>;
