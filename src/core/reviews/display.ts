/** A review's diff as a person reads it. */

import * as z from "zod";
import { findEntry } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { KIB } from "../limits.ts";
import { type DiffRow, diffRowSchema, diffRows, hunksOf, isChanged } from "./diff.ts";
import { type ChangedFile, changedFiles, textOf, versionOf } from "./files.ts";
import type { Finding } from "./finding.ts";
import type { Review } from "./review.ts";

const CONTEXT_LINES = 3;
const MAX_LINE_CHARS = 500;
/** A page ends with the file that takes it past this. */
const PAGE_ROWS = 1500;
const MAX_FILE_ROWS = 2 * KIB;

export const fileDiffSchema = z.object({
  file: z.string(),
  from: z.string().optional().describe("Its name before it was renamed"),
  change: z.enum(["added", "deleted", "edited", "renamed", "unchanged"]),
  hunks: z.array(z.array(diffRowSchema)),
  omitted: z
    .enum(["unavailable", "too-long"])
    .optional()
    .describe("Why it has no lines, or only those near its findings"),
});
export type FileDiff = z.infer<typeof fileDiffSchema>;

interface Request extends Pick<Review, "tree" | "findings" | "left_out"> {
  baseTree: string;
  cursor?: string;
}

export function isAt({ line, removed }: Finding, { before, after }: DiffRow): boolean {
  return removed ? after === undefined && before === line : after === line;
}

/** Files with findings come first, whether or not the change touches them. */
export function reviewedDiff(
  objects: ObjectSource,
  { tree, baseTree, findings, left_out, cursor }: Request,
): { items: FileDiff[]; next_cursor: string | null } {
  const files = new Map<string, ChangedFile>();
  for (const { file: path } of findings) {
    const version = path === null ? undefined : versionOf(findEntry(objects, tree, path));
    if (path !== null) files.set(path, { path, before: version, after: version });
  }
  const hidden = new Set(left_out.map(({ file }) => file));
  for (const file of changedFiles(objects, baseTree, tree) ?? []) {
    if (files.has(file.path) || !hidden.has(file.path)) files.set(file.path, file);
  }

  const start = Math.max(0, Number.parseInt(cursor ?? "0", 10) || 0);
  const items: FileDiff[] = [];
  let rows = 0;
  for (const file of [...files.values()].slice(start)) {
    if (rows >= PAGE_ROWS) return { items, next_cursor: String(start + items.length) };
    const here = findings.filter((finding) => finding.file === file.path);
    const diff = diffOf(objects, file, here);
    rows += CONTEXT_LINES + diff.hunks.flat().length;
    items.push(diff);
  }
  return { items, next_cursor: null };
}

function diffOf(objects: ObjectSource, file: ChangedFile, findings: readonly Finding[]): FileDiff {
  const heading = { file: file.path, from: file.from, change: changeOf(file) };
  const [old, now] = [textOf(objects, file.before), textOf(objects, file.after)];
  if (old === undefined || now === undefined) {
    return { ...heading, hunks: [], omitted: "unavailable" };
  }
  const rows = diffRows(old, now).map((row) =>
    row.text.length > MAX_LINE_CHARS
      ? { ...row, text: `${row.text.slice(0, MAX_LINE_CHARS).toWellFormed()}…` }
      : row,
  );
  const hasFinding = (row: DiffRow): boolean => findings.some((finding) => isAt(finding, row));
  const hunks = hunksOf(rows, CONTEXT_LINES, (row) => isChanged(row) || hasFinding(row));
  if (hunks.flat().length <= MAX_FILE_ROWS) return { ...heading, hunks };
  return { ...heading, hunks: hunksOf(rows, CONTEXT_LINES, hasFinding), omitted: "too-long" };
}

function changeOf({ from, before, after }: ChangedFile): FileDiff["change"] {
  if (before === after) return "unchanged";
  if (!before || !after) return after ? "added" : "deleted";
  return from ? "renamed" : "edited";
}
