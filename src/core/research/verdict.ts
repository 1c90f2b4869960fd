import * as z from "zod";
import { CATEGORIES, GAP_KINDS, LABELS } from "./submission.ts";

export const originSchema = z
  .enum(["git", "server", "trusted", "caller"])
  .describe("Who vouches for the text. A match in the caller's own text shows only consistency.");
export type Origin = z.infer<typeof originSchema>;

export const SEVERITIES = ["blocker", "warning", "question"] as const;

const sourceVerdictSchema = z.object({
  label: z.enum(LABELS),
  pointer: z.string().describe("Where the source is in the submission."),
  code: z.enum([
    "verified",
    "ref_unknown",
    "ref_has_no_text",
    "quote_too_short",
    "quote_not_found",
    "negation_clipped",
    "wrong_line",
    "path_unsafe",
    "file_missing",
    "commit_unknown",
    "commit_ambiguous",
    "removed_text",
    "circular",
    "origin_refused",
    "inference",
    "unavailable",
  ]),
  origin: originSchema,
  hint: z.string(),
  sentence: z
    .string()
    .optional()
    .describe("A verified quote's whole sentence, or its statement in code."),
  found_in: z.enum(["message", "diff"]).optional().describe("For a commit."),
  file: z.string().optional().describe("The file that `line` and `excerpt` are from."),
  line: z.int().optional(),
  excerpt: z.string().optional().describe("The passage that matched, or the nearest one."),
  match: z.string().optional().describe("The quote as the source spells it, if it was found."),
});
export type SourceVerdict = z.infer<typeof sourceVerdictSchema>;

/** What looking one quote up gave. */
export type CitationResult = Omit<SourceVerdict, "label" | "pointer" | "origin">;
export type CheckedCitation = CitationResult & { origin: Origin };

export const gapVerdictSchema = z.object({
  id: z.string(),
  sentences: z.array(z.string()).describe("The answer of record: what the quoted sources say."),
  support: z
    .enum(["quoted", "judged", "unchecked"])
    .describe(
      "Whether `answer` is those sentences, was found by a judge to follow from them, or neither.",
    ),
  answer: z.string().describe("The agent's wording."),
  judge: z
    .object({ origin: originSchema, reason: z.string() })
    .optional()
    .describe("If one ruled: whose judge it was, and why."),
  severity: z.enum(SEVERITIES),
  category: z.enum(CATEGORIES),
  cue: z.string().nullable().describe("What made the gap strict; null if it is not."),
  status: z.enum(["closed", "open"]),
  reason: z
    .enum([
      "no_finding",
      "inference_only",
      "needs_evidence",
      "source_failed",
      "non_answer",
      "unsupported_detail",
      "unsupported_answer",
      "unavailable",
    ])
    .nullable(),
  warnings: z.array(z.enum(["unsupported_detail", "unrelated_answer"])),
  hint: z.string().describe("What to do about the reason and the warnings."),
  sources: z.array(sourceVerdictSchema),
});
export type GapVerdict = z.infer<typeof gapVerdictSchema>;

export const questionsSchema = z.array(z.object({ gap: z.string(), question: z.string() }));

export const verdictSchema = z.object({
  verdict: z.enum(["proceed", "revise", "ask"]),
  kind: z.enum(GAP_KINDS),
  origin: originSchema.describe("Who supplied the list of gaps."),
  gaps: z.array(gapVerdictSchema),
  ignored: z.array(z.string()).describe("Gaps that findings name and the task does not have."),
  feedback: z.string().describe("The text to hand to the agent for its next try."),
  attempts_left: z.int().optional().describe("For a task."),
  questions: questionsSchema.optional().describe("With `ask`: what a person must answer."),
});
export type Verdict = z.infer<typeof verdictSchema>;

export function isFailure({ code }: CitationResult): boolean {
  return code !== "verified" && code !== "inference";
}

/** Whether the gap keeps the task from proceeding. */
export function isBlocking({ status, severity }: GapVerdict): boolean {
  return status === "open" && severity !== "warning";
}

export function hasUnavailable({ reason, sources }: GapVerdict): boolean {
  return reason === "unavailable" || sources.some(({ code }) => code === "unavailable");
}
