import { expect, it } from "vitest";
import { conditionSchema, evaluate } from "../../../src/core/runs/format/condition.ts";
import { valueAt } from "../../../src/core/runs/paths.ts";

const state = {
  n: 2,
  text: "beta",
  zero: 0,
  none: null,
  list: [1, { a: 1, b: 2 }],
  map: { key: 1 },
  pattern: "^b",
};
const holds = (condition: object) =>
  evaluate(conditionSchema.parse(condition), (path) => valueAt(state, path));

it.each([
  ["n", "eq", 2, true],
  ["n", "eq", "2", false],
  ["none", "eq", null, true],
  ["list", "eq", [1, { b: 2, a: 1 }], true],
  ["n", "ne", "2", true],
  ["n", "gt", 2, false],
  ["n", "gte", 2, true],
  ["n", "gte", "1", false],
  ["none", "lte", 0, false],
  ["text", "lt", "gamma", true],
  ["none", "exists", undefined, true],
  ["zero", "truthy", undefined, false],
  ["text", "includes", "et", true],
  ["list", "includes", { b: 2, a: 1 }, true],
  ["map", "includes", "key", true],
  ["map", "includes", "toString", false],
  ["text", "matches", "^b.+a$", true],
  ["n", "matches", "2", false],
  ["list.length", "exists", undefined, false],
])("%s %s %j is %s", (path, op, value, expected) => {
  expect(holds({ path, op, value })).toBe(expected);
});

it("holds only ne on a missing path, even against another missing path", () => {
  const ops = ["eq", "ne", "gt", "gte", "lt", "lte", "exists", "truthy", "includes", "matches"];
  expect(ops.filter((op) => holds({ path: "gone", op, valueFrom: "also.gone" }))).toEqual(["ne"]);
});

it("reads valueFrom, and combines conditions", () => {
  const [yes, no] = [
    { path: "text", op: "matches", valueFrom: "pattern" },
    { path: "zero", op: "gt", valueFrom: "n" },
  ];
  expect([{ all: [yes, no] }, { any: [yes, no] }, { not: no }, { all: [yes] }].map(holds)).toEqual([
    false,
    true,
    true,
    true,
  ]);
});
