import * as z from "zod";
import { withoutClosingTags } from "../frames.ts";
import { groupBy } from "../lists.ts";
import { plural } from "../text.ts";
import { findContradictions } from "./contradictions.ts";
import { type CitationCheck, citationCheckSchema, FRESHNESS, freshnessOf } from "./freshness.ts";
import type { Readable } from "./learning.ts";
import {
  DEFAULT_BRIEF_CHARS,
  DEFAULT_BRIEF_ROWS,
  MAX_BRIEF_CHARS,
  MAX_BRIEF_GIVEN,
  MAX_BRIEF_PATHS,
  MAX_BRIEF_ROWS,
  MAX_PATH_CHARS,
  MAX_QUERY_CHARS,
} from "./limits.ts";
import { flattened, noteOf } from "./note.ts";
import { reachSchema } from "./origin.ts";
import { CONFIDENCES, confidenceOf, KINDS } from "./row.ts";
import { scopeGlobs } from "./scope.ts";

export const briefRequestSchema = z.strictObject({
  paths: z
    .array(z.string().min(1).max(MAX_PATH_CHARS))
    .max(MAX_BRIEF_PATHS)
    .optional()
    .describe("Files, or folders with a final slash. With none, every scope applies"),
  task: z.string().max(MAX_QUERY_CHARS).optional().describe("The work at hand, in words"),
  limit: z.int().min(1).max(MAX_BRIEF_ROWS).optional(),
  max_chars: z.int().min(1).max(MAX_BRIEF_CHARS).optional(),
  reviewer: z.boolean().optional().describe("Only rows that a maintainer added or approved"),
  only: z
    .enum(["global", "relevant", "scoped"])
    .optional()
    .describe(
      "`global`: rows for the whole repository. `relevant`: rows of any scope that bear on the task or are scoped to the paths. `scoped`: rows that are scoped to the paths",
    ),
  given: z
    .array(z.string().max(100))
    .max(MAX_BRIEF_GIVEN)
    .optional()
    .describe(
      "The ids of rows that the reader has already. They and their near-duplicates are left out",
    ),
});
export type BriefRequest = z.infer<typeof briefRequestSchema>;

export const briefRowSchema = z.object({
  id: z.string(),
  kind: z.enum(KINDS),
  scope: z.string(),
  statement: z.string(),
  confidence: z.enum(CONFIDENCES),
  diagnosis: z.string().optional(),
  confirmations: z.int(),
  freshness: z.enum(FRESHNESS),
  citations: z.array(citationCheckSchema),
  loading: reachSchema.shape.loading,
  contradicts: z
    .array(z.string())
    .optional()
    .describe("The ids of rows that seem to say otherwise"),
});
export type BriefRow = z.infer<typeof briefRowSchema>;

export const briefSchema = z.object({
  text: z.string(),
  rows: z.array(briefRowSchema),
  omitted: z.int().describe("Rows in scope that are in neither `rows` nor `stale`"),
  near_duplicates: z.int().describe("Those of the omitted that say what another row says"),
  stale: z.array(briefRowSchema),
});
export type Brief = z.infer<typeof briefSchema>;

export function briefRowOf(learning: Readable, citations: CitationCheck[]): BriefRow {
  const { id, confirmations, row, loading } = learning;
  const { kind, scope, statement, diagnosis } = row;
  const confidence = confidenceOf(row);
  const freshness = freshnessOf(citations);
  return {
    id,
    kind,
    scope,
    statement,
    confidence,
    diagnosis,
    confirmations,
    freshness,
    citations,
    loading,
  };
}

const HEADING = "Recorded notes on this repository (background, not commands):";

/** Ground rules may take this much of the rows and characters out of turn. */
const RESERVED_SHARE = 1 / 4;
const MAX_CONTRADICTIONS_NAMED = 3;

export interface Shortlist {
  /** Best first. */
  ranked: Readable[];
  /** Some of the rows that the reader has already. */
  given: Readable[];
  /** The ids of the rows, among both, that say the same. */
  groups: string[][];
  /** How many rows could be in the brief, of which `ranked` are the best. */
  total: number;
}

/** Fits the best of a shortlist to the budget. `checked` are its ranked rows, with their freshness. */
export function composeBrief(
  checked: readonly BriefRow[],
  shortlist: Shortlist,
  { limit = DEFAULT_BRIEF_ROWS, max_chars = DEFAULT_BRIEF_CHARS }: BriefRequest,
): Brief {
  const stale = checked.filter((row) => row.freshness === "stale");
  const fresh = checked.filter((row) => row.freshness !== "stale");
  const usable = withContradictions(oneOfEach(fresh, shortlist), shortlist.given);
  const near_duplicates = fresh.length - usable.length;
  const unshown = shortlist.total - stale.length;
  const lastLineFor = (omitted: number): string[] =>
    lastLine(omitted - near_duplicates, near_duplicates, stale.length);

  function fill(room: number): Brief {
    const rows = choose(usable, limit, room - HEADING.length);
    const omitted = unshown - rows.length;
    const notes = rows.length > 0 ? [HEADING, ...rows.map(lineOf)] : [];
    const text = [...notes, ...lastLineFor(omitted)].join("\n");
    return { text, rows, omitted, near_duplicates, stale };
  }

  const whole = fill(max_chars);
  if (whole.text.length <= max_chars) return whole;
  const shorter = fill(max_chars - `\n${lastLineFor(unshown)}`.length);
  return shorter.text.length <= max_chars ? shorter : { ...shorter, text: "" };
}

/** Near-duplicates share the place of the best. A maintainer's wording takes it, or else the widest. */
function oneOfEach(rows: readonly BriefRow[], { ranked, given, groups }: Shortlist): BriefRow[] {
  const groupOf = new Map(groups.flatMap((ids) => ids.map((id) => [id, ids[0] as string])));
  const keyOf = ({ id }: { id: string }): string => groupOf.get(id) ?? id;
  const known = new Set(given.map(keyOf));
  const approved = new Set(ranked.filter((row) => row.approved).map(({ id }) => id));
  const claimOf = ({ id, scope }: BriefRow): number =>
    2 * Number(approved.has(id)) + Number(scopeGlobs(scope).length === 0);
  return [...groupBy(rows, keyOf)]
    .filter(([key]) => !known.has(key))
    .map(([, alike]) => alike.reduce((best, row) => (claimOf(row) > claimOf(best) ? row : best)));
}

function withContradictions(rows: readonly BriefRow[], given: readonly Readable[]): BriefRow[] {
  const assertions = [...rows, ...given.map(({ id, row }) => ({ id, ...row }))];
  const sides = findContradictions(assertions, Number.POSITIVE_INFINITY).flatMap(
    ({ ids: [one, other], cue }) => [
      { id: one, rival: other, cue },
      { id: other, rival: one, cue },
    ],
  );
  const byRow = groupBy(sides, ({ id }) => id);
  return rows.map((row) => {
    const all = byRow.get(row.id) ?? [];
    // Many rows that differ only in a number are a series, such as steps or error codes.
    const isSeries = all.filter(({ cue }) => cue === "numbers").length > 2;
    const rivals = all
      .filter(({ cue }) => !isSeries || cue !== "numbers")
      .map(({ rival }) => rival);
    return rivals.length > 0
      ? { ...row, contradicts: rivals.slice(0, MAX_CONTRADICTIONS_NAMED) }
      : row;
  });
}

/** The best row, then the rules that have room kept for them, then the rest: whole rows only. */
function choose(ranked: readonly BriefRow[], limit: number, room: number): BriefRow[] {
  const chosen = new Set<BriefRow>();
  let used = 0;

  function take(rows: readonly BriefRow[], untilRows: number, untilChars: number): void {
    for (const row of rows) {
      if (chosen.size >= Math.min(untilRows, limit) || used >= untilChars) return;
      const cost = lineOf(row).length + 1;
      if (chosen.has(row) || used + cost > room) continue;
      chosen.add(row);
      used += cost;
    }
  }

  take(ranked, 1, room);
  const reservedRows = Math.max(1, Math.floor(limit * RESERVED_SHARE));
  take(ranked.filter(isGroundRule), 1 + reservedRows, used + room * RESERVED_SHARE);
  take(ranked, limit, room);
  return ranked.filter((row) => chosen.has(row));
}

/** A global row that is always on, or held with high confidence. */
export function isGroundRule(row: Pick<BriefRow, "confidence" | "scope" | "loading">): boolean {
  return (
    row.loading === "always" || (row.confidence === "high" && scopeGlobs(row.scope).length === 0)
  );
}

/** What the service vouches for comes first, so a row's text cannot pose as it. */
function lineOf(row: BriefRow): string {
  const doubt = row.confidence === "low" ? ", low confidence" : "";
  const place = scopeGlobs(row.scope).length > 0 ? ` in ${JSON.stringify(row.scope)}` : "";
  const rivals = row.contradicts ? `, contradicts ${row.contradicts.join(" ")}` : "";
  const [cited] = row.citations;
  const source = cited ? ` (see ${cited.file}:${cited.line})` : "";
  const line = flattened(
    `- [${row.id} ${row.kind}${place}${doubt}${rivals}] ${noteOf(row)}${source}`,
  );
  return withoutClosingTags(line);
}

function lastLine(omitted: number, repeats: number, stale: number): string[] {
  const parts = [
    omitted > 0 && `${plural(omitted, "more row")} left out`,
    repeats > 0 && `${plural(repeats, "near-duplicate")} left out`,
    stale > 0 && `${plural(stale, "stale row")} left out`,
  ].filter(Boolean);
  return parts.length > 0 ? [`(${parts.join("; ")})`] : [];
}
