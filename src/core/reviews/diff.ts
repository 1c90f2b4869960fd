import * as z from "zod";
import { changedLines } from "../research/changed-lines.ts";
import { linesOf } from "../runs/tools/files.ts";

/** More than git's three, since a reviewer must see what the changed lines stand in. */
const CONTEXT_LINES = 10;

/** Characters that would start a line of their own, or that a reader would not see. */
const UNSEEN = /[^\P{Cc}\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One line of a diff. It is added without `before`, and removed without `after`. */
export const diffRowSchema = z.object({
  before: z.int().optional().describe("Its number in the old file"),
  after: z.int().optional().describe("Its number in the new file"),
  text: z.string(),
});
export type DiffRow = z.infer<typeof diffRowSchema>;

/** Every line of two texts, in order. Line endings are no difference. */
export function diffRows(before: string, after: string): DiffRow[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const removed = old.map((text, at): DiffRow => ({ before: at + 1, text }));
  const added = now.map((text, at): DiffRow => ({ after: at + 1, text }));
  if (old.length === 0 || now.length === 0) return [...removed, ...added];

  const changed = changedLines(old.join("\n"), now.join("\n"));
  const rows: DiffRow[] = [];
  for (let from = 0, to = 0; from < old.length || to < now.length; ) {
    if (changed.removed.has(from + 1)) rows.push(removed[from++] as DiffRow);
    else if (changed.added.has(to + 1)) rows.push(added[to++] as DiffRow);
    // `changedLines` gives up on a text whose lines were shuffled, and a move must still be read.
    else if (old[from] !== now[to]) return [...removed, ...added];
    else rows.push({ text: old[from] as string, before: ++from, after: ++to });
  }
  return rows;
}

export function isChanged({ before, after }: DiffRow): boolean {
  return before === undefined || after === undefined;
}

/** The runs of rows that lie near a changed one, or near one that `matters` for another reason. */
export function hunksOf(
  rows: readonly DiffRow[],
  context = CONTEXT_LINES,
  matters: (row: DiffRow) => boolean = isChanged,
): DiffRow[][] {
  const spans: [start: number, end: number][] = [];
  for (const [at, row] of rows.entries()) {
    if (!matters(row)) continue;
    const last = spans.at(-1);
    if (last && at - context <= last[1]) last[1] = at + context + 1;
    else spans.push([Math.max(0, at - context), at + context + 1]);
  }
  return spans.map(([start, end]) => rows.slice(start, end));
}

/** Each line comes after a number and a sign, so that no file's text can pose as a heading. */
export function diffLines(rows: readonly DiffRow[]): string[] {
  return hunksOf(rows).flatMap((hunk, at) => [
    ...(at > 0 ? ["..."] : []),
    ...hunk.map((row) => `${row.after ?? row.before} ${signOf(row)}${visible(row.text)}`),
  ]);
}

function signOf({ before, after }: DiffRow): "+" | "-" | " " {
  if (before === undefined) return "+";
  return after === undefined ? "-" : " ";
}

export function visible(text: string): string {
  return text.replace(UNSEEN, (unseen) => `\\u{${unseen.charCodeAt(0).toString(16)}}`);
}

/** Where a line of the old text is in the new. One that is gone is where what replaced it starts. */
export function lineAfter(rows: readonly DiffRow[], line: number): number {
  const at = rows.findIndex(({ before }) => before === line);
  const remains = ({ after }: DiffRow): boolean => after !== undefined;
  return (rows.slice(at).find(remains) ?? rows.findLast(remains))?.after ?? 1;
}
