import { expect, test } from "vitest";
import { MAX_NESTING } from "../../src/core/limits.ts";
import { parseYaml } from "../../src/core/yaml.ts";

test("a value's line is found by its path, and an absent one's by its parent", () => {
  const yaml = parseYaml("a: 1\r\nlist:\r\n  - id: x\r\n  - id: y\r\n    runs: z\r\n");
  expect(yaml.lineOf(["list", 1, "runs"])).toBe(5);
  expect(yaml.lineOf(["list", 1, "absent"])).toBe(4);
});

test("a repeated key is an error with its line", () => {
  expect(parseYaml("a: 1\na: 2\n").errors).toMatchObject([{ code: "DUPLICATE_KEY", line: 2 }]);
});

test("nesting is allowed up to the limit", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(parseYaml(nested(MAX_NESTING)).ok).toBe(true);
  expect(parseYaml(nested(MAX_NESTING + 1)).ok).toBe(false);
  expect(parseYaml(nested(100_000)).ok).toBe(false);
});

test("aliases can neither explode nor loop", () => {
  const levels = Array.from(
    { length: 9 },
    (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`,
  );
  expect(parseYaml(["l0: &l0 x", ...levels].join("\n")).ok).toBe(false);
  expect(parseYaml("a: &a [*a]").ok).toBe(false);
});

test.each([
  ["a:\n\t- id: x\n", "TAB_AS_INDENT", 2],
  ["a:\n  - id: x\n  \tb: 1\n", "TAB_AS_INDENT", 3],
  ["a:\n\u00a0\u00a0- id: x\n", "NO_BREAK_SPACE", 2],
  ["a:\n  -\u00a0id: x\n", "NO_BREAK_SPACE", 2],
  ["version:\u00a01\nb: 2\n", "NO_BREAK_SPACE", 1],
  ["a: 1\nb: [x,\u00a0y]\n", "NO_BREAK_SPACE", 2],
])("the space that cannot be seen in %j is named, and nothing else", (text, code, line) => {
  expect(parseYaml(text).errors).toMatchObject([{ code, line }]);
});

test("tabs and no-break spaces inside text are left alone", () => {
  const text = "a: 10\u00a0km,\u00a0or\tso\nb: |\n  \u00a0x\n  \ty\nc: '\u00a0'\n";
  expect(parseYaml(text).value).toEqual({
    a: "10\u00a0km,\u00a0or\tso",
    b: "\u00a0x\n\ty\n",
    c: "\u00a0",
  });
});
