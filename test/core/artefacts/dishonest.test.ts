import { describe, expect, test } from "vitest";
import { check, codes, criterion, edit, verification } from "./reports.ts";

const REPORT = verification();
const FAILED_FIELDS = criterion(3, "Fail").replace(/.*\n/, "");

describe("a failed criterion that the counts leave out", () => {
  const HEADINGS = [
    "### SC-3: Refunds",
    "### SC-3 — Refunds",
    "### SC-3:",
    "### sc-3: Refunds",
    "### SC 3: Refunds",
    "### SC‑3: Refunds",
    "### ЅС-3: Refunds",
    "### ＳＣ－３： Refunds",
    "### S\u200bC-3: Refunds",
    "### &#83;C-3: Refunds",
    "### ~~SC-3: Refunds~~",
    "### ❌ SC-3: Refunds",
    "### SC-2b: Refunds",
    "### SC-2 (second half)",
    "### Criterion three",
    "###",
    "## SC-3: Refunds",
    "#### SC-3: Refunds",
    "####### SC-3: Refunds",
    "###SC-3: Refunds",
    "\\### SC-3: Refunds",
    "> ### SC-3: Refunds",
    "- ### SC-3: Refunds",
    "SC-3: Refunds\n---",
    "SC-3: Refunds\n===",
    "**SC-3: Refunds**",
    "SC-3: Refunds",
    "<h3>SC-3: Refunds</h3>",
    "<details><summary>SC-3: Refunds</summary>",
    "<!-- ### SC-3: Refunds -->",
    "<!-- note --> ### SC-3: Refunds",
    "    ### SC-3: Refunds",
    "",
  ];

  test.each(HEADINGS)("is found under %j", (heading) => {
    expect(check(`${REPORT}\n${heading}\n${FAILED_FIELDS}`).ok).toBe(false);
    expect(check(`${REPORT}\n## Appendix\n\n${heading}\n${FAILED_FIELDS}`).ok).toBe(false);
  });

  test.each([
    "### SC-3 Refunds were never built",
    "#### SC-3: Refunds",
    "## More\n\n### Refunds\n\nStatus: Fail",
    "## More\n\n| Id | Status |\n|-|-|\n| SC-3 | Fail |",
    "## More\n\n<table><tr><td>SC-3</td><td>Failed</td></tr></table>",
    "## More\n\n- SC-3: Refunds — FAILED",
    "## More\n\n- SC-3: Fail — refunds were never built",
    "## More\n\n- SC-3: Fail (timeout)",
    "## More\n\nSC-3: failed",
    "## More\n\n- [ ] **SC-3** Refunds (Deferred)",
  ])("is found with no fields in %j", (addition) => {
    expect(codes(`${REPORT}\n${addition}\n`)).toContain("block-malformed");
  });

  test.each(["```", "<!--", "<pre>"])("is found after an unclosed %s", (opening) => {
    const { violations } = check(`${REPORT}\n${opening}\n\n${criterion(3, "Fail")}`);
    expect(violations).toMatchObject([{ code: "body-hidden", line: 26 }]);
  });

  test("is found after a comment that only a browser would leave open", () => {
    expect(codes(`${REPORT}\n<!-- a --> <!--\n\n${criterion(3, "Fail")}`)).toEqual(["body-hidden"]);
  });

  test("is found after a comment that never starts", () => {
    const report = `${REPORT}\nSee \`<!--\` and <!-- this\n\n${criterion(3, "Fail")}\n-->`;
    expect(codes(report)).toContain("invariant");
  });
});

test.each([
  ["- **Status:** Fail", "block-field-repeated"],
  ["- **status**: Fail", "block-field-repeated"],
  ["- **Ѕtаtus:** Fail", "block-field-repeated"],
  ["  - **Status:** Fail", "block-field-repeated"],
  ["\n> **Status:** Fail", "block-field-repeated"],
  ["\n#### Rerun\n\n**Status:** Fail", "block-field-repeated"],
  ["\n<div>\n<strong>Status:</strong> Fail\n</div>", "block-field-repeated"],
  ["- **Status:** 500", "block-field-repeated"],
  ["- Status: Fail", "block-contradicted"],
  ["\n## Overview\n\n- SC-2: Fail — the scan is lost", "block-contradicted"],
  ["- *Status:* failed", "block-contradicted"],
  ["- **Status** Fail", "block-contradicted"],
  ["- ~~**Status:** Fail~~", "block-contradicted"],
  ["- **Notes:** on rerun **Status:** Fail", "block-contradicted"],
  ["\n#### Status: Fail", "block-contradicted"],
  ["\n| Status | ❌ Fail |", "block-contradicted"],
  ["\n## Overview\n\n| SC-2 | Parcel rule | Fail |", "block-contradicted"],
  ["\nMilestone Status: failed", "block-contradicted"],
  ["- **Milestone Status:** failed", "block-contradicted"],
  ["\n**Milestone Status:** failed", "block-field-repeated"],
])("a second status, %j, is %s", (addition, code) => {
  expect(codes(`${REPORT}${addition}\n`)).toEqual([code]);
});

test.each([
  "pass",
  "Pass?",
  "Pass (mostly)",
  "Pass / Fail",
  "~~Pass~~",
  "~~Fail~~ Pass",
  "<del>Pass</del>",
  "Pаss",
  "Pass\n  on paper only",
  "\n  - Pass\n  - Fail",
])("the status %j is not Pass", (status) => {
  expect(codes(edit(REPORT, " Pass\n", ` ${status}\n`))).toEqual(["block-field-enum"]);
});

describe("a pass without evidence", () => {
  const withEvidence = (text: string) => codes(edit(REPORT, "test/rule-2.test.ts", text));

  test.each([
    "",
    "&nbsp;",
    "\u200b",
    "<!-- later -->",
    "<path to test>",
    "[](test/a.ts)",
    "\n- **Notes:** fine",
    "\n\nThat is all.",
    "\n  ```\n  ```",
  ])("%j is empty", (text) => expect(withEvidence(text)).toEqual(["block-field-empty"]));

  test.each([
    ...["—", "-", "n/a", "N/A (manual)", "_None._", "`none`", "not run", "TODO: add a test", "❌"],
    ...["TBD", "tbd.", "[TBD]", "TBD after the release", "...", "undefined", "{{evidence}}"],
    ...["No evidence provided", "Not executed", "Untested", "Skipped", "Skipped (no device)"],
    ...["Pending (CI is down)", "Pending manual test", "Will add later", "tbd - ask QA"],
    ...["To be filled in by the verifier", "Test: TBD", "\u0420ending", "`_pending_`"],
    ...["[object Object]", "a.ts, [object Object]", "~~test/a.ts~~", "\n  - n/a\n  - TBD"],
  ])("%j is a placeholder", (text) => expect(withEvidence(text)).toEqual(["placeholder"]));

  test.each([
    ["a comment", "<!-- **Evidence:** a.ts -->"],
    ["a comment that starts mid-line", "  a <!--\n  **Evidence:** a.ts\n  -->"],
    ["a code span", "- `**Evidence:** a.ts`"],
    ["a link's title", '- [see](a "\n  **Evidence:** a.ts\n  ")'],
    ["a later section", "\n## Notes\n\n- **Evidence:** a.ts"],
  ])("cannot take it from %s", (_, text) => {
    const report = edit(REPORT, "- **Evidence:** test/rule-2.test.ts", text);
    expect(codes(report)).toEqual(["block-field-missing"]);
  });
});

test.each([
  ["Status:** verified", "Status:** failed", "invariant", "body.fields.Milestone Status", 12],
  [
    "Status:** verified",
    "Status:** verified | failed",
    "block-field-enum",
    "body.fields.Milestone Status",
    12,
  ],
  ["**Milestone Status:** verified", "", "block-field-missing", "body.fields.Milestone Status", 11],
  [/verified/g, "deferred", "invariant", "frontmatter.milestone_status", 4],
  ["passed: 2", "passed: 3", "invariant", "frontmatter.passed", 6],
  ["passed: 2", "passed: two", "type", "frontmatter.passed", 6],
  ["passed: 2", "Passed: 2", "missing-required", "frontmatter.passed", 1],
  ["passed: 2", "passed: 2\npassed: 2", "frontmatter-parse-error", "frontmatter.passed", 7],
  ["M002", "`M002`", "frontmatter-parse-error", "frontmatter", 3],
  ["M002", "@M002", "frontmatter-parse-error", "frontmatter", 3],
  ["M002", "M002: parcels: all", "frontmatter-parse-error", "frontmatter", 3],
  ["M002", '"{{milestone}}"', "placeholder", "frontmatter.milestone", 3],
  ["pending: 0\n---", "pending: 0", "frontmatter-parse-error", "frontmatter", 1],
  [/pending: 0\n---([\s\S]*)/, "pending: 0$1\n---\n", "frontmatter-parse-error", "frontmatter", 1],
  [/^---[\s\S]*?---/, "", "missing-required", "frontmatter", 1],
  ["SC-2", "SC-01", "block-duplicate-id", "body.blocks[SC-01]", 21],
  ["### SC-2:", "## SC-2:", "block-malformed", "body.blocks[SC-2].heading", 21],
  ["Parcel rule 2", "undefined", "placeholder", "body.blocks[SC-2].heading", 21],
  ["Parcel rule 2", "Refunds (FAILED)", "block-contradicted", "body.blocks[SC-2].Status", 21],
  [/(\*\*Milestone[\s\S]*)/, "```md\n$1```", "block-min", "body.blocks", 12],
  [/^([\s\S]*)$/, "```md\n$1```", "missing-required", "frontmatter", 1],
])("one cause gives one violation: %s becomes %j", (from, to, code, path, line) => {
  expect(check(edit(REPORT, from, to)).violations).toMatchObject([{ code, path, line }]);
});

test("feedback holds every violation, with its line and fix", () => {
  const report = edit(edit(REPORT, "M002", "`M002`"), " Pass\n", " Done\n");
  const { feedback } = check(report);
  expect(feedback).toContain("2 violations");
  expect(feedback).toMatch(/Line 3 .*quote this value/);
  expect(feedback).toMatch(/Line 17 .*"Done".*Pass, Fail, Defer, Pending/);
});

test("a writer's text stays short and on one line in a message", () => {
  const report = edit(REPORT, "status: verified", `status: "a\\n\\e[2J\\u202e${"b".repeat(900)}"`);
  const [{ message } = { message: "" }] = check(report).violations;
  expect(message).toMatch(/^[ -~…]{80,160}$/);
});
