import fc from "fast-check";
import { expect, test } from "vitest";
import { check, codes } from "./reports.ts";

const LINES = { frontmatter: { dialect: "lines" } };
const read = (text: string) => check(`---\n${text}\n---\n`, LINES).frontmatter;

test.each([
  ["a:\n  - `draw` owns it\n  - @b, *c", { a: ["`draw` owns it", "@b, *c"] }],
  ["a: size: fixed: A6", { a: "size: fixed: A6" }],
  ['a: "x" and "y", see #12 # why', { a: '"x" and "y", see #12' }],
  ['a: [b, "c, d"]\ne: []\nf: false\ng:', { a: ["b", "c, d"], e: [], f: false, g: null }],
  ["a:\n- b: 1\n  c:\n    - d\n# note\ne:\n  f: g", { a: [{ b: "1", c: ["d"] }], e: { f: "g" } }],
  ["a: >\n  one\n  two", { a: "one two" }],
])("%j is read as %j", (text, values) => {
  expect(read(text)).toEqual(values);
});

test("a schema that does not ask for the dialect stays strict", () => {
  expect(codes("---\na: size: fixed\n---\n", {})).toEqual(["frontmatter-parse-error"]);
});

test("nothing that follows a key's line can undo that key", () => {
  const indented = fc.array(fc.string().map((text) => `  ${text}`));
  fc.assert(
    fc.property(indented, (lines) => {
      expect(read(["id: T01", "notes:", ...lines].join("\n")).id).toBe("T01");
    }),
    { seed: 1 },
  );
});
