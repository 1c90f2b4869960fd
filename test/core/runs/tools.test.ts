import fc from "fast-check";
import { expect, it } from "vitest";
import { compileRegex } from "../../../src/core/regex.ts";
import { citationChecker } from "../../../src/core/research/file-citations.ts";
import { citationsIn, judgeCitations } from "../../../src/core/runs/citations.ts";
import { MAX_CITATIONS, MAX_TOOL_BYTES } from "../../../src/core/runs/limits.ts";
import { answerToolCall } from "../../../src/core/runs/tools/call.ts";
import type { ToolName } from "../../../src/core/runs/tools/definitions.ts";
import { requiredText } from "../../../src/core/runs/tools/grep.ts";
import { Checkout } from "../../support/checkout.ts";

const checkout = Checkout.create({
  "README.md": "\uFEFF# Shop\r\nThe cart (v2) adds up.\r\n",
  "src/cart.ts": "one\nexport const total = 1;\nthree\nfour\nconst Total = 2;\n",
  "src/deep/tax.ts": "total tax\n",
  "src/logo.png": new Uint8Array([116, 111, 116, 97, 108, 0]),
  "big.txt": `${"x".repeat(99)}\n`.repeat(1000),
});
const files = { objects: checkout.reader(), tree: checkout.tree() };
function call(name: ToolName, input: unknown) {
  const work = answerToolCall(files, { name, input }, (ids) => new Set(ids));
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

it.each([
  ["read", { path: "./README.md" }, "1\t# Shop\n2\tThe cart (v2) adds up."],
  [
    "read",
    { path: "src/cart.ts", offset: 3, limit: 1 },
    "3\tthree\n[The file has 5 lines. Go on with offset 4.]",
  ],
  ["read", { path: "src/cart.ts", offset: 5, limit: null }, "5\tconst Total = 2;"],
  ["read", { path: "src" }, "Error: src is not a file."],
  ["read", { path: "src/logo.png" }, "Error: src/logo.png is not text."],
  ["read", { path: "../outside" }, "Error: Give a path from the repository's root."],
  ["ls", {}, "README.md\nbig.txt\nsrc/"],
  ["ls", { path: "src/", limit: 2 }, "cart.ts\ndeep/\n[Cut at 2 of 3. Raise limit for more.]"],
  ["ls", { path: "lib" }, "Error: lib does not exist."],
  ["find", { pattern: "*.ts", path: "." }, "src/cart.ts\nsrc/deep/tax.ts"],
  ["find", { pattern: "deep/*", path: "src" }, "src/deep/tax.ts"],
  [
    "grep",
    { pattern: "total" },
    "src/cart.ts:2:export const total = 1;\nsrc/deep/tax.ts:1:total tax",
  ],
  ["grep", { pattern: "up\\.$" }, "README.md:2:The cart (v2) adds up."],
  ["grep", { pattern: "(v2)", literal: true, glob: "*.ts" }, "No line matches."],
  [
    "grep",
    { pattern: "TOTAL =", ignoreCase: true, limit: 1 },
    "src/cart.ts:2:export const total = 1;\n[Cut at 1 matches. Raise limit, or narrow the search.]",
  ],
  [
    "grep",
    { pattern: "^(three|four)", context: 1, path: "src/cart.ts" },
    "src/cart.ts-2-export const total = 1;\nsrc/cart.ts:3:three\nsrc/cart.ts:4:four\nsrc/cart.ts-5-const Total = 2;",
  ],
] as const)("%s %j", (name, input, expected) => {
  expect(call(name, input)).toBe(expected);
});

it("tells the model what is wrong with its call", () => {
  expect(call("grep", { pattern: "(" })).toMatch(/^Error: Bad regex/);
  expect(call("read", "README.md")).toMatch(/^Error: .*path/s);
});

it("cuts an answer at 50 KiB and says so", () => {
  for (const answer of [
    call("read", { path: "big.txt" }),
    call("grep", { pattern: "x", limit: 5000 }),
  ]) {
    expect(Buffer.byteLength(answer)).toBeGreaterThan(MAX_TOOL_BYTES - 400);
    expect(Buffer.byteLength(answer)).toBeLessThanOrEqual(MAX_TOOL_BYTES);
    expect(answer).toMatch(/\n\[Cut at 50 KiB\. .*\]$/);
  }
});

it("never sieves out a line that the pattern matches", () => {
  expect(requiredText("export (async )?function\\s+\\w+|TODO", false)).toEqual([
    "function",
    "TODO",
  ]);
  const piece = fc.constantFrom(
    ..."abbA|()*+?.^$",
    "{0,2}",
    "[ab]",
    "[|(]",
    "\\.",
    "\\w",
    "\\b",
    "\\x61",
    "(?:",
    "(?i)",
    "{",
    "]",
  );
  const lines = fc.array(fc.string({ unit: fc.constantFrom(..."abA.|({"), maxLength: 5 }), {
    minLength: 20,
    maxLength: 20,
  });
  const property = fc.property(
    fc.array(piece, { maxLength: 6 }),
    fc.boolean(),
    lines,
    (pieces, ignoreCase, texts) => {
      const compiled = compileRegex(pieces.join(""), ignoreCase ? "i" : "");
      const required = requiredText(pieces.join(""), ignoreCase);
      if ("error" in compiled || required.length === 0) return true;
      const matching = texts.filter((text) => compiled.regex.test(text));
      return matching.every((text) =>
        required.some((part) => (ignoreCase ? text.toLowerCase() : text).includes(part)),
      );
    },
  );
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

const good = { file: "src/cart.ts", line: 2, quote: "export const total = 1;" };
const judge = (value: unknown) =>
  judgeCitations(citationsIn(value), citationChecker(files.objects, files.tree));

it.each([
  ["a list", [good], []],
  ["prose", 'See `src/cart.ts:2` "export const total = 1;", served at localhost:80 "always".', []],
  [
    "a false one in the prose beside true ones",
    { text: 'src/cart.ts:2 "export const total = 2;"', citations: [good] },
    ["quote_not_found"],
  ],
  [
    "a false one deep inside",
    { citations: [good], learnings: [{ citations: [{ ...good, file: "gone.ts" }] }] },
    ["file_missing"],
  ],
  [
    "a draft that poses as a true one",
    { ...good, citations: [{ ...good, file: "gone.ts" }] },
    ["file_missing"],
  ],
  [
    "a false one inside a true one",
    { citations: [{ ...good, also: { ...good, file: "gone.ts" } }] },
    ["file_missing"],
  ],
  ["a list of them in prose", { citations: ['src/cart.ts:2 "export const total = 1;"'] }, []],
  [
    "an artifact's preview",
    { report: { kind: "artifact", preview: 'src/cart.ts:2 "export const total = 1;"' } },
    ["malformed"],
  ],
  [
    "a draft that poses as an artifact and a true one",
    { ...good, kind: "artifact", preview: "", citations: [{ ...good, file: "gone.ts" }] },
    ["malformed"],
  ],
  ["one that is no citation", { citations: [good, "trust me"] }, ["malformed"]],
])("citations in %s", (_, value, codes) => {
  const { ok, failed } = judge(value);
  expect([ok, failed.map(({ code }) => code)]).toEqual([codes.length === 0, codes]);
});

const greeting = Checkout.create({
  "src/hi.ts": 'const message = "Refund accepted today";\nshow(message, "twice");\n',
  Makefile: "build: compile link\n",
});
const inProse = (text: string) =>
  judgeCitations(citationsIn(text), citationChecker(greeting.reader(), greeting.tree()));

it.each([
  'src/hi.ts:1 "const message = "Refund WORD today";"',
  'src/hi.ts:1 "message = "Refund WORD today"" is shown, and "other words" are not.',
  'src/hi.ts:1 "const message = \\"Refund WORD today\\";".',
  'src/hi.ts:1-2 "message = "Refund WORD today";\nshow(message, "twice");"',
  '**src/hi.ts:1** "Refund WORD today"',
  "(`src/hi.ts:1:7`) — “Refund WORD today”",
  'src/hi.ts#L1 says: "Refund WORD today"',
  'src/hi.ts:1 - "Refund WORD today',
])("checks all of the quote in %j", (form) => {
  expect(inProse(form.replace("WORD", "accepted"))).toMatchObject({ ok: true, checked: 1 });
  expect(inProse(form.replace("WORD", "denied"))).toMatchObject({ ok: false, checked: 1 });
});

it.each([
  ['api.example.com:443 "Too many requests" at 12:30 "on the dot"', true, 1],
  ['Makefile:1 "build: compile link"', true, 2],
  ['Makefile:1 "build: compile test"', false, 2],
  ['Dockerfile:1 "FROM node:20-slim"', false, 2],
  ['invented.ts:1 "const answer = 42;"', false, 2],
])("tells a file from what only looks like one in %j", (text, ok, checked) => {
  expect(inProse(`src/hi.ts:1 "Refund accepted today". ${text}`)).toMatchObject({ ok, checked });
});

it("gives way during a long search", () => {
  const big = Checkout.create({ a: "line\n".repeat(40_000), b: "line\n".repeat(40_001) });
  const input = { pattern: "[A-Z]" };
  const tree = { objects: big.reader(), tree: big.tree() };
  expect([...answerToolCall(tree, { name: "grep", input }, (ids) => new Set(ids))]).toHaveLength(2);
});

it("passes neither no citations nor too many", () => {
  expect(
    [0, MAX_CITATIONS, MAX_CITATIONS + 1].map((count) => judge(Array(count).fill(good)).ok),
  ).toEqual([false, true, false]);
});
