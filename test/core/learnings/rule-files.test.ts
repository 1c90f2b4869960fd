import fc from "fast-check";
import { expect, test } from "vitest";
import { duplicateKey } from "../../../src/core/learnings/duplicate-key.ts";
import { KINDS } from "../../../src/core/learnings/row.ts";
import { readRuleFile } from "../../../src/core/learnings/rule-files/read.ts";
import {
  draftRuleFiles,
  RULE_FORMATS,
  withBlock,
} from "../../../src/core/learnings/rule-files/write.ts";
import { row } from "../../support/ledger.ts";

const CLAUDE = ".claude/rules/api.md";
const CURSOR = ".cursor/rules/api.mdc";

test.each([
  [CLAUDE, 'paths:\n  - "src/**/*.{ts,tsx}"\n  - lib/**', "{src/**/*.{ts,tsx},lib/**}"],
  [CLAUDE, "paths:\n- **/*.go # services\n\n- {a,b}/*.go\ndescription: x", "{**/*.go,{a,b}/*.go}"],
  [CLAUDE, "paths: [\n  'a/**',\n  b\n]", "{a/**,b}"],
  [CLAUDE, "paths: *.md, **.go", "{*.md,**/*.go}"],
  [CLAUDE, "description: no paths", "global"],
  [
    CURSOR,
    "description: API: how to\nglobs: *.ts, src/api/**\nalwaysApply: false",
    "{**/*.ts,src/api/**}",
  ],
  [CURSOR, 'globs: ["src/**"]', "src/**"],
  [CURSOR, "globs: src/**\nalwaysApply: true", "global"],
  [CURSOR, "description:\nglobs:\nalwaysApply: false", "global"],
  [`web/${CURSOR}`, "globs: *.tsx", "web/**/*.tsx"],
  [".github/instructions/a.instructions.md", 'applyTo: "**/*.ts,**/*.tsx"', "{**/*.ts,**/*.tsx}"],
  ["packages/api/AGENTS.md", "", "packages/api"],
  [".claude/CLAUDE.md", "", "global"],
])("%s with %j covers %s", (path, frontMatter, scope) => {
  const text = `---\n${frontMatter}\n---\n- Use zod\n`;
  for (const saved of [text, text.replaceAll("\n", "\r\n"), text.replaceAll(" ", "\u00a0")]) {
    const line = text.split("\n").length - 1;
    expect(readRuleFile(path, saved).rules).toMatchObject([
      { line, kind: "convention", scope, statement: "Use zod" },
    ]);
  }
});

test.each([
  ["---\npaths: src\n- Use zod", "no closing"],
  ['---\npaths: ["src\n---\n- Use zod', "neither a list"],
  ['---\npaths:\n  - "!src"\n---\n- Use zod', "cannot start with !"],
])("a scope that is unclear is never widened (%#)", (text, cause) => {
  expect(() => readRuleFile(CLAUDE, text)).toThrow(cause);
});

test("bullets are rules, with their lead-ins; the rest is named as left out", () => {
  const text = [
    "# Notes",
    "An introduction.",
    "",
    "* Run `npm test`",
    "  before pushing (why: CI is slow)",
    "* Never commit:",
    "  - build output",
    "  - keys",
    "",
    "Do not edit:",
    "1. vendor/",
    "",
    "```",
    "- not a rule",
    "```",
    "<!-- - nor this -->",
    "## Anti-patterns",
    "### Errors",
    "- Catch everything",
    "## Style",
    "- Use tabs",
    "",
    "**Don't**",
    "- Use var",
  ].join("\n");
  const { rules, skipped } = readRuleFile("AGENTS.md", text);
  expect(rules.map(({ line, statement, diagnosis }) => [line, statement, diagnosis])).toEqual([
    [4, "Run `npm test` before pushing", "CI is slow"],
    [7, "Never commit: build output", undefined],
    [8, "Never commit: keys", undefined],
    [11, "Do not edit: vendor/", undefined],
    [19, "Anti-patterns > Errors: Catch everything", undefined],
    [21, "Use tabs", undefined],
    [24, "**Don't**: Use var", undefined],
  ]);
  expect(skipped).toEqual([2, 13]);
});

const statementsOf = (path: string, text: string) =>
  readRuleFile(path, text).rules.map(({ statement }) => statement);

test.each([
  [
    "headings, less their numbers",
    "# Rules\n## 2. Where mocks are fine\n- The clock\n### 2.1 Not in\n- Billing",
    ["Where mocks are fine: The clock", "Where mocks are fine > Not in: Billing"],
  ],
  [
    "paragraphs beside a list, even one broken by a blank line",
    "- Use zod\n\nValidate input before\n\nit is stored.\n\nLog nothing.",
    ["Use zod", "Validate input before it is stored.", "Log nothing."],
  ],
  [
    "the bullet above",
    "- Export everything by name.\n  - Except in pages/",
    ["Export everything by name.", "Export everything by name: Except in pages/"],
  ],
  [
    "short code",
    "Before a push:\n\n```sh\nmake\nmake test\n```",
    ["Before a push: `make` `make test`"],
  ],
  [
    "tags, with indented text",
    "<rules>\n    <never>\n    - Force a push\n    </never>\n    Pull first.\n</rules>\n<tip>Be brief.</tip>",
    ["never: Force a push", "Pull first.", "tip: Be brief."],
  ],
])("a rule keeps its meaning: %s", (_, text, statements) => {
  expect(statementsOf(CLAUDE, text)).toEqual(statements);
});

test.each([
  ["## Contents\n- [Caching](#caching) (vital)\n- [Style](docs/style.md)", [2, 3]],
  [`- Write it like this:\n\n  ~~~\n${"  line\n".repeat(9)}  ~~~`, [1, 3]],
  ["The ports are:\n\n| a | b |\n|---|---|\n| 1 | 2 |", [1, 3]],
  ["@AGENTS.md", [1]],
])("what cannot stand alone is no rule, and is named (%#)", (text, skipped) => {
  expect(readRuleFile("CLAUDE.md", text)).toMatchObject({ rules: [], skipped });
});

const COPILOT = ".github/instructions/a.instructions.md";

test.each([
  ["AGENTS.md", "", { loading: "always" }],
  [".cursorrules", "", { loading: "always" }],
  ["web/AGENTS.md", "", {}],
  [CLAUDE, "", { loading: "always" }],
  [CURSOR, "alwaysApply: true", { loading: "always" }],
  [CURSOR, "globs: *.ts", {}],
  [CURSOR, "description: x", { loading: "on-request" }],
  [COPILOT, "", { loading: "on-request" }],
  [
    COPILOT,
    'applyTo: "**"\nexcludeAgent: coding-agent',
    { loading: "always", audience: "reviewer" },
  ],
  [COPILOT, "applyTo: src\nexcludeAgent:\n  - code-review", { audience: "agent" }],
])("%s with %j reaches %j", (path, frontMatter, reach) => {
  expect(readRuleFile(path, `---\n${frontMatter}\n---\n- Use zod`).reach).toEqual(reach);
});

const pieces = [
  "# ",
  "- ",
  "1. ",
  "> ",
  "```",
  "<!--",
  "[a]: b",
  "\\",
  "(why: x)",
  "---",
  "\n",
  ":",
  "*",
  "|",
  "word ",
];
const text = fc
  .string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 4 })
  .filter((each) => each.trim() !== "");
const rows = fc.array(
  fc.record(
    {
      statement: text,
      kind: fc.constantFrom(...KINDS),
      scope: fc.constantFrom(
        "global",
        "src/*",
        "gone",
        "**/*.{ts,tsx}",
        "{src,docs/*.md}",
        "src/a.ts",
        "app/[id]",
      ),
      diagnosis: fc.constant("it (once) broke"),
    },
    { requiredKeys: ["statement", "kind", "scope"] },
  ),
  { maxLength: 6 },
);

test.each(RULE_FORMATS)("%s files read back as the rows that they were written from", (format) =>
  fc.assert(
    fc.property(rows, (rows) => {
      const drafts = draftRuleFiles(format, rows, new Set(["src", "app", "app/[id]"]));
      const read = [...drafts].flatMap(
        ([path, draft]) => readRuleFile(path, withBlock(path, undefined, draft)).rules,
      );
      const essence = (each) => `${duplicateKey(each)} ${each.diagnosis}`;
      expect(read.map(essence).sort()).toEqual(rows.map(essence).sort());
    }),
    { seed: 6, numRuns: 300 },
  ),
);

test("an export changes only its own block", () => {
  const draftOf = (statement: string) =>
    draftRuleFiles("agents", [row(statement)], new Set()).get("AGENTS.md");
  const own = "# Shop\r\n\r\n- Be kind\r\n";
  const first = `${withBlock("AGENTS.md", own, draftOf("Use npm"))}\r\nMore.\r\n`;
  const second = withBlock("AGENTS.md", first, draftOf("Use pnpm"));
  expect(second).toBe(first.replace("Use npm", "Use pnpm"));
  expect(withBlock("AGENTS.md", second)).toBe(`${own}\r\nMore.\r\n`);
  const alone = withBlock("AGENTS.md", undefined, draftOf("Use pnpm"));
  const resaved = `\uFEFF${alone.replaceAll("-->", "--> ")}`;
  expect(withBlock("AGENTS.md", resaved, draftOf("Use pnpm"))).toBe(alone);
  expect(() => withBlock("AGENTS.md", second.replace("<!-- /proofhouse -->", ""))).toThrow(
    "one end",
  );
});
