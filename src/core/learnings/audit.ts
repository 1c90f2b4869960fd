import * as z from "zod";
import { briefRowSchema } from "./brief.ts";
import { CONTRADICTION_CUES } from "./contradictions.ts";
import { STATUSES } from "./learning.ts";
import { KINDS } from "./row.ts";
import { scopeError } from "./scope.ts";
import { SortedPaths } from "./work-area.ts";

export const countsSchema = z.object({
  total: z.int(),
  by_status: z.record(z.enum(STATUSES), z.int()),
  by_kind: z.record(z.enum(KINDS), z.int()).describe("Of the active rows"),
  never_briefed: z.int().describe("Active rows that no brief has held"),
});
export type Counts = z.infer<typeof countsSchema>;

const assertionSchema = briefRowSchema.pick({ id: true, kind: true, scope: true, statement: true });

export const auditSchema = z.object({
  stale: z.array(briefRowSchema).nullable().describe("Null with no snapshot"),
  unchecked: z.int().describe("Cited rows whose files could not be read"),
  unmatched_scopes: z
    .array(z.object({ scope: z.string(), rows: z.int(), ids: z.array(z.string()) }))
    .nullable()
    .describe("Scopes that cover no file, each with its first rows. Null with no snapshot"),
  contradictions: z.array(
    z.object({ cue: z.enum(CONTRADICTION_CUES), rows: z.array(assertionSchema).length(2) }),
  ),
  near_duplicates: z.array(z.array(assertionSchema)).describe("Groups of rows that say the same"),
  never_briefed: z
    .object({ count: z.int(), rows: z.array(assertionSchema).describe("The oldest of them") })
    .describe("Active rows that no brief has held"),
  truncated: z.boolean().describe("Whether a list reached its limit"),
});
export type Audit = z.infer<typeof auditSchema>;

/** The scopes that are unusable, or cover none of the files. */
export function unmatchedScopes(scopes: readonly string[], files: readonly string[]): string[] {
  const paths = new SortedPaths(files);
  return scopes.filter((scope) => scopeError(scope) || !paths.meet(scope));
}
