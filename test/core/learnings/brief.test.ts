import fc from "fast-check";
import { expect, test } from "vitest";
import { briefRowOf, composeBrief } from "../../../src/core/learnings/brief.ts";
import { CONFIDENCES } from "../../../src/core/learnings/row.ts";
import { learning } from "../../support/ledger.ts";

const briefRow = (id: string, fields = {}, checks = []) =>
  briefRowOf({ ...learning("Use pnpm", fields), id }, checks);

const among = (total: number) => ({ ranked: [], given: [], groups: [], total });

test("a row is one line, with its cause and its citation", () => {
  const cited = { file: "a.ts", line: 3, freshness: "moved" };
  const rows = [
    briefRow("lrn_1", { scope: "src", diagnosis: "it is faster", confidence: "low" }, [cited]),
    briefRow("lrn_2", {}, [cited, { ...cited, freshness: "stale" }]),
  ];
  expect(composeBrief(rows, among(5), {}).text.split("\n").slice(1)).toEqual([
    '- [lrn_1 convention in "src", low confidence] Use pnpm (why: it is faster) (see a.ts:3)',
    "(3 more rows left out; 1 stale row left out)",
  ]);
});

test("an empty ledger gives an empty brief", () => {
  expect(composeBrief([], among(0), {})).toEqual({
    text: "",
    rows: [],
    omitted: 0,
    near_duplicates: 0,
    stale: [],
  });
});

test("a row that is too long gives way to the next, and is counted", () => {
  const rows = [briefRow("long", { statement: "x".repeat(5000) }), briefRow("short")];
  expect(composeBrief(rows, among(2), {})).toMatchObject({ rows: [{ id: "short" }], omitted: 1 });
});

const hostile = fc.string({
  unit: fc.constantFrom(
    "\n",
    "\r",
    "\u2028",
    "\u0085",
    "\x1b",
    "# ",
    "- [",
    "(1 more row left out)",
    "word ",
    "é",
  ),
  minLength: 1,
  maxLength: 30,
});
const fields = fc.record({
  statement: hostile,
  diagnosis: hostile,
  scope: fc.oneof(fc.constant("global"), hostile),
  confidence: fc.constantFrom(...CONFIDENCES),
});
const budget = fc.record({
  limit: fc.integer({ min: 1, max: 12 }),
  max_chars: fc.integer({ min: 30, max: 1500 }),
});

test("a brief keeps its budget, order and structure whatever its rows hold", () =>
  fc.assert(
    fc.property(fc.array(fields, { maxLength: 15 }), budget, (each, budget) => {
      const ranked = each.map((fields, index) => briefRow(`lrn_${index}`, fields));
      const { text, rows, omitted } = composeBrief(ranked, among(ranked.length), budget);
      expect(text.length).toBeLessThanOrEqual(budget.max_chars);
      expect(rows.length).toBeLessThanOrEqual(budget.limit);
      const ids = rows.map(({ id }) => id);
      expect(ids).toEqual(ranked.map(({ id }) => id).filter((id) => ids.includes(id)));
      expect(rows.length + omitted).toBe(ranked.length);

      const lines = text === "" ? [] : text.split(/[\p{Cc}\u2028]/u);
      if (omitted > 0) expect(lines.pop()).toMatch(`(${omitted} more row`);
      expect(lines.slice(1).map((line) => line.split(" ")[1])).toEqual(
        rows.map(({ id }) => `[${id}`),
      );
    }),
    { seed: 6, numRuns: 500 },
  ));
