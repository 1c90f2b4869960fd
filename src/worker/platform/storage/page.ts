import type { Page } from "../../../api/paging.ts";
import { MIB } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";

export interface PageRequest {
  cursor?: string;
  limit: number;
}

/** For a newest-first list: the `seq` that the page's rows come before. */
export function seqBefore(cursor: string | undefined): number {
  return cursor === undefined ? Number.MAX_SAFE_INTEGER : seqAfter(cursor);
}

/** For an oldest-first list: the `seq` that the page's rows come after. */
export function seqAfter(cursor = "0"): number {
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw invalidCursor();
}

export function invalidCursor(): Problem {
  return Problem.invalid("invalid-cursor", "The cursor is not one that this list gave out.");
}

/** Makes a page from `limit + 1` rows: the extra row only says that there are more. */
export function toPage<Row extends { seq: number }, Item>(
  rows: readonly Row[],
  limit: number,
  toItem: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(toItem), next_cursor: last ? String(last.seq) : null };
}

const BULK_PAGE_BYTES = 2 * MIB;
const BULK_PAGE_ROWS = 2_000;

/** The first rows of a long result, as many as fit one page of a bulk read, and at least one. */
export function takeBounded<Row>(
  source: Iterable<Row>,
  sizeOf: (row: Row) => number,
): { rows: Row[]; more: boolean } {
  const rows: Row[] = [];
  let bytes = 0;
  for (const row of source) {
    if (bytes >= BULK_PAGE_BYTES || rows.length === BULK_PAGE_ROWS) return { rows, more: true };
    rows.push(row);
    bytes += sizeOf(row);
  }
  return { rows, more: false };
}
