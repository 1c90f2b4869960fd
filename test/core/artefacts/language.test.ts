import { describe, expect, test } from "vitest";
import { check, codes } from "./reports.ts";

const yaml = (text: string) => `---\n${text}\n---\n`;

test.each([
  [{ type: "integer" }, "1.5", ["type"]],
  [{ type: "integer" }, '"12"', []],
  [{ type: "number" }, ".inf", ["type"]],
  [{ type: "string" }, "12", ["type"]],
  [{ type: "string" }, "2026-03-09", []],
  [{ type: "boolean" }, "false", []],
  [{ type: "array" }, "{}", ["type"]],
  [{ type: "object" }, "[]", ["type"]],
  [{ type: "null" }, "~", []],
  [{ enum: [1, true] }, "true", []],
  [{ enum: ["a"] }, "b", ["enum"]],
  [{ enum: [] }, "b", []],
  [{ minimum: 1, maximum: 2 }, "0", ["min"]],
  [{ minimum: 1, maximum: 2 }, "2", []],
  [{ minimum: 1, maximum: 2 }, "3", ["max"]],
  [{ pattern: "^M\\d+$" }, "M1x", ["pattern"]],
  [{ format: "date" }, "2028-02-29", []],
  [{ format: "date" }, "2027-02-29", ["format"]],
  [{ forbid_none: true }, "n/a", ["placeholder"]],
  [{ forbid_todo: true }, "n/a", []],
  [{ forbid_todo: true }, "coming soon", ["placeholder"]],
])("the key rule %j on %s gives %j", (rule, value, expected) => {
  expect(codes(yaml(`a: ${value}`), { frontmatter: { properties: { a: rule } } })).toEqual(
    expected,
  );
});

test("the verdict holds the frontmatter, with quoted digits as numbers", () => {
  const schema = { frontmatter: { properties: { a: { type: "integer" } } } };
  expect(check(yaml("a: '3'\nb: '4'"), schema).frontmatter).toEqual({ a: 3, b: "4" });
});

test("a key is never inherited", () => {
  const schema = { frontmatter: { required: ["constructor", "__proto__"] } };
  expect(codes(yaml("a: 1"), schema)).toEqual(["missing-required", "missing-required"]);
  expect(codes(yaml("constructor: 1\n__proto__: 2"), schema)).toEqual([]);
});

describe("invariants", () => {
  const FILE = yaml(
    "a: 1\nb: '2'\nx: 0.1\ny: 0.2\non: true\nlist: [p, q]\nmap: {k-1: 3}\nword: hi",
  );

  test.each([
    ["frontmatter.a", "=", 1, true],
    ["frontmatter.a", "==", 2, false],
    ["frontmatter.a+frontmatter.b", "===", "frontmatter.map.k-1", true],
    ["frontmatter.x + frontmatter.y", "==", 0.3, true],
    ["frontmatter.a", "!=", 1, false],
    ["frontmatter.on", "!==", false, true],
    ["frontmatter.a", "<", "frontmatter.list.length", true],
    ["frontmatter.b", "<=", "frontmatter.word.length", true],
    [1, ">", "frontmatter.a", false],
    ["frontmatter.a + 1", ">=", "frontmatter.b", true],
    ["frontmatter.word", "==", "'hi'", true],
    ["frontmatter.word + 1", ">=", 0, false],
    ["frontmatter.absent", ">=", 0, false],
    ["frontmatter.absent", "!=", 0, true],
    ["frontmatter.constructor.length", "==", 1, false],
  ])("%s %s %s is %s", (lhs, op, rhs, holds) => {
    expect(check(FILE, { frontmatter: { invariants: [{ lhs, op, rhs }] } }).ok).toBe(holds);
  });

  test.each([
    ["9", "<", "field(B)", "10", true],
    ["10", "<=", "field(B)", "9", false],
    ["1.10", "==", "field(B)", "1.1", false],
    ["2 (flaky)", ">", 0, "-", true],
    ["80%", "<", 90, "-", true],
    ["2026-03-09", ">", 0, "-", false],
    ["True", "==", true, "-", true],
    ["false", "!=", false, "-", false],
  ])("the field %j %s %s, beside %j, is %s", (a, op, rhs, b, holds) => {
    const fields = [{ name: "A" }, { name: "B" }];
    const schema = { body: { fields, invariants: [{ lhs: "field(A)", op, rhs }] } };
    expect(check(`**A:** ${a}\n**B:** ${b}`, schema).ok).toBe(holds);
  });

  test("each broken one is reported, with its own message and path", () => {
    const broken = { lhs: "frontmatter.a", op: ">", rhs: 5 };
    const invariants = [{ ...broken, message: "Too few", path: "counts" }, broken];
    expect(check(FILE, { frontmatter: { invariants } }).violations).toMatchObject([
      { message: "Too few", path: "counts", line: 2 },
      { path: "frontmatter.a", hint: expect.stringContaining("frontmatter.a is 1") },
    ]);
  });

  test("one applies only when its condition holds", () => {
    const when = { lhs: "frontmatter.on", op: "==", rhs: true };
    const schema = {
      frontmatter: { invariants: [{ when, lhs: "frontmatter.a", op: ">", rhs: 1 }] },
    };
    expect(codes(FILE, schema)).toEqual(["invariant"]);
    expect(codes(FILE.replace("true", "false"), schema)).toEqual([]);
  });
});

describe("body patterns", () => {
  const FILE = `${yaml("key: TODO")}## One\r\n\n\`\`\`mermaid\n## Two\nsecret\n\`\`\`\n<!-- made by a tool -->\n`;

  test.each([
    [{ pattern: "^## One$", flags: "m", min: 1, max: 1 }, []],
    [{ pattern: "^## one", flags: "gim", min: 1 }, []],
    [{ pattern: "^```mermaid", min: 1 }, []],
    [{ pattern: "<!-- made by", min: 1 }, []],
    [{ pattern: "TODO", forbidden: true }, []],
    [{ pattern: "^##\\s+Two\\b", min: 1 }, [["body-pattern-min", 4]]],
    [{ pattern: "^```", max: 1 }, [["body-pattern-max", 9]]],
    [{ pattern: "secret", forbidden: true }, [["forbidden-pattern", 8]]],
    [{ pattern: "secret", forbidden: true, prose_only: true }, []],
    [{ pattern: "x*", max: 1000 }, []],
  ])("%j gives %j", (pattern, expected) => {
    const { violations } = check(FILE, { body: { patterns: [pattern] } });
    expect(violations.map(({ code, line }) => [code, line])).toEqual(expected);
  });
});

describe("blocks", () => {
  const owner = {
    name: "Owner",
    forbidden_values: ["nobody", "_?_"],
    forbidden_substring: "<who>",
  };
  const paths = (content: string, heading_pattern: string) =>
    check(content, {
      body: { blocks: { heading_pattern, min_count: 1, required_fields: [owner] } },
    }).violations.map(({ code, path }) => `${code} ${path}`);

  test.each([
    ["nobody", "block-field-forbidden"],
    ["`nobody`", "block-field-forbidden"],
    ["_?_", "block-field-forbidden"],
    ["ask <who>", "block-field-forbidden-substring"],
  ])("the value %s is %s", (value, code) => {
    expect(paths(`## R1\n**Owner:** ${value}`, "^## (R\\d)")).toEqual([
      `${code} body.blocks[R1].Owner`,
    ]);
  });

  test.each([
    ["^###\\s+\\*\\*(R\\d)\\*\\*", "### **R1** a\n**Owner:** ops\n### **R2** b", "R2"],
    ["^\\*\\*Risk (\\d)\\*\\*$", "**Risk 1**\n- **Owner:** ops\n\n**Risk 2**", "2"],
    ["^\\d\\. (R\\d)", "1. R1\n   - **Owner:** ops\n2. R2\n\n## Next\n**Owner:** ops", "R2"],
    ["^## (R\\d)[^\\n]*\\n", "## R1\n**Owner:** ops\n## R2 b", "R2"],
    ["^## Risk", "## Risk\n### Detail\n**Owner:** ops\n## Risk", "#2"],
  ])("%s reads source lines", (pattern, content, id) => {
    expect(paths(content, pattern)).toEqual([`block-field-missing body.blocks[${id}].Owner`]);
  });

  test("a schema that asks for none of the newer rules gets none", () => {
    const content = "## R1\n**Owner:** TBD\n## R1\n**Owner:** —\n### r2\n## Notes\n**Owner:** ops";
    expect(paths(content, "^## (R\\d)")).toEqual([]);
  });
});
