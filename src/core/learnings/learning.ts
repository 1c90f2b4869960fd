import * as z from "zod";
import { TOKEN_ROLES } from "../actor.ts";
import { objectIdSchema } from "../git/schemas.ts";
import { refuseCredentials } from "./credentials.ts";
import {
  MAX_CITATIONS,
  MAX_DIAGNOSIS_CHARS,
  MAX_QUOTE_CHARS,
  MAX_STATEMENT_CHARS,
  MAX_TASK_ID_CHARS,
} from "./limits.ts";
import { originSchema, reachSchema } from "./origin.ts";
import { CONFIDENCES, KINDS, rowSchema } from "./row.ts";
import { scopeError } from "./scope.ts";

export const STATUSES = ["active", "proposed", "superseded", "retracted", "redacted"] as const;
export type Status = (typeof STATUSES)[number];

/** Counts characters as people and JSON Schema do: an emoji is one. */
function textOfAtMost(limit: number): z.ZodString {
  const fits = (text: string): boolean => text.length <= 2 * limit && [...text].length <= limit;
  return z
    .string()
    .trim()
    .refine(fits, { error: `Longer than the limit of ${limit} characters`, abort: true })
    .superRefine(refuseCredentials)
    .meta({ maxLength: limit });
}

const citationSchema = z.strictObject({
  file: z.string().min(1),
  line: z.int().min(1),
  quote: textOfAtMost(MAX_QUOTE_CHARS).min(1),
});
export type Citation = z.infer<typeof citationSchema>;

/** A citation that was verified, with the id of the file's contents at that time. */
const heldCitationSchema = z.object({
  file: z.string(),
  line: z.int(),
  quote: z.string(),
  blob: z.string(),
});
export type HeldCitation = z.infer<typeof heldCitationSchema>;

const scopeSchema = z
  .string()
  .trim()
  .superRefine((scope, context) => {
    const error = scopeError(scope);
    if (error) context.addIssue(`Not a usable scope: ${error}`);
    else refuseCredentials(scope, context);
  });

export const reasonSchema = textOfAtMost(MAX_DIAGNOSIS_CHARS);

/** What a writer supplies. It is also how a graph run offers what it learned. */
export const newLearningSchema = z.strictObject({
  kind: z.enum(KINDS),
  statement: textOfAtMost(MAX_STATEMENT_CHARS)
    .min(1, "A statement cannot be blank")
    .regex(/^[^\n\r\v\f\u0085\u2028\u2029]*$/, "A statement is one line"),
  scope: scopeSchema.optional(),
  confidence: z.enum(CONFIDENCES).optional(),
  diagnosis: reasonSchema.optional(),
  source_task: textOfAtMost(MAX_TASK_ID_CHARS).nullable().optional(),
  citations: z.array(citationSchema).max(MAX_CITATIONS).optional(),
});
export type NewLearning = z.infer<typeof newLearningSchema>;

const authorSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(["root", ...TOKEN_ROLES]),
});

/** A row in its envelope. */
export const learningSchema = z.object({
  id: z.string(),
  status: z.enum(STATUSES),
  author: authorSchema,
  added_at: z.string(),
  approved: z.boolean().describe("Whether a maintainer added or approved it"),
  confirmations: z.int().describe("Repeats from another task or author"),
  superseded_by: z.string().nullable(),
  citations: z.array(heldCitationSchema),
  origin: originSchema.optional().describe("What it was drawn from, unless it was typed in"),
  ...reachSchema.shape,
  row: rowSchema.nullable().describe("Null once redacted"),
});
export type Learning = z.infer<typeof learningSchema>;

/** A learning that still has its text. */
export type Readable = Learning & { row: NonNullable<Learning["row"]> };

const ACTIONS = [
  "added",
  "confirmed",
  "approved",
  "superseded",
  "retracted",
  "restored",
  "redacted",
] as const;
export type Action = (typeof ACTIONS)[number];

export const historyEntrySchema = z.object({
  action: z.enum(ACTIONS),
  at: z.string(),
  by: authorSchema,
  why: z.string().optional(),
  source_task: z.string().optional(),
});
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

/** The snapshot in which citations are looked up. */
export const atSchema = z.strictObject({
  tree: objectIdSchema.optional(),
  commit: objectIdSchema.optional(),
});
export type At = z.infer<typeof atSchema>;

export const additionSchema = z.object({
  id: z.string(),
  status: z.enum(["added", "proposed", "duplicate"]),
  existing: z.enum(STATUSES).optional().describe("For a duplicate, the status of the row `id`"),
  approved: z.boolean().optional().describe("For a duplicate, whether reviewers get that row"),
});
export type Addition = z.infer<typeof additionSchema>;

export const importCountsSchema = z.object({
  added: z.int(),
  duplicates: z.int().describe("Rows that the ledger already holds"),
  withdrawn: z.int().describe("Rows that were superseded, retracted or redacted, and stay so"),
});
export type ImportCounts = z.infer<typeof importCountsSchema>;
