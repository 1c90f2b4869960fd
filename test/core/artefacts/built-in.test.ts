import { describe, expect, test } from "vitest";
import { BUILT_IN_SCHEMAS, Catalog } from "../../../src/core/artefacts/catalog.ts";
import { readSchema } from "../../../src/core/artefacts/parse-schema.ts";
import { catalog, codes, edit, exampleOf } from "./reports.ts";

test.each(BUILT_IN_SCHEMAS)("$name is a valid schema, with an example that passes", (schema) => {
  expect(readSchema(schema)).toEqual({ schema });
  expect(schema.example).toBeDefined();
});

test.each([
  ["M001-VERIFICATION.md", "verification"],
  ["/home/a/.reports/M001/M001-VALIDATION.md", "validation"],
  ["../slices/S001-PLAN.md", "plan"],
  ["./T0001-SUMMARY.md", "summary"],
  [".nubos-pilot/PROJECT-SUMMARY.md", "project-summary"],
  [".planning/phases/03-labels/03-VERIFICATION.md", "get-shit-done-verification"],
  ["app/.planning/phases/07.1-auth/07.1-VALIDATION.md", "get-shit-done-validation"],
  [".planning/milestones/v1.0-phases/03-labels/03-01-PLAN.md", "get-shit-done-plan"],
  [".planning/quick/12-typo/12-SUMMARY.md", "get-shit-done-summary"],
  [".planning/research/SUMMARY.md", undefined],
  ["docs/RELEASE-VERIFICATION.md", undefined],
  ["docs/M1-MAC-VALIDATION.md", undefined],
  ["docs/PROJECT-SUMMARY.md", undefined],
  ["SECURITY-PLAN.md", undefined],
  ["S3-PLAN.md", undefined],
  ["TEST-SUMMARY.md", undefined],
  [".gsd/milestones/M001/M001-VALIDATION.md", "gsd-validation"],
  ["app/.gsd/milestones/M001/slices/S01/S01-SUMMARY.md", "gsd-slice-summary"],
  [".gsd/milestones/M001/slices/S01/tasks/T01-SUMMARY.md", "gsd-task-summary"],
  [".gsd/milestones/M001/slices/S01/S01-PLAN.md", undefined],
  [".gsd/milestones/M001/M001-SUMMARY.md", undefined],
  ["README.md", undefined],
])("%s is claimed by %s", (path, name) => {
  expect(catalog.claiming(path)?.name).toBe(name);
});

test.each([
  ["docs/RELEASE-VERIFICATION.md", "verification"],
  ["docs/PROJECT-SUMMARY.md", "project-summary"],
  ["T7-SUMMARY.md", "summary"],
  [".planning/phases/03-labels/03-VERIFICATION.md", "get-shit-done-verification"],
  [".gsd/milestones/M001/slices/S01/S01-PLAN.md", undefined],
])("%s, asked about by name, is checked as %s", (path, name) => {
  expect(catalog.suggestedFor(path)?.name).toBe(name);
});

test("an own schema goes first, and one that replaces a built-in schema keeps its files", () => {
  const own = new Catalog([{ name: "notes", files: ["docs/**"] }, { name: "plan" }]);
  expect(own.claiming("docs/M001-VERIFICATION.md")?.name).toBe("notes");
  expect(own.claiming("S001-PLAN.md")).toBe(own.named("plan"));
  expect(own.named("plan").body).toBeUndefined();
});

type Case = [string | RegExp, string, string[]];

function edits(name: string, cases: Case[], original = exampleOf(name)) {
  test.each(cases)("%s becomes %j: %j", (from, to, expected) => {
    expect(codes(edit(original, from, to), name)).toEqual(expected);
  });
}

describe("validation", () => {
  const GAP = "### TRACK-03: Sign for a parcel";
  edits("validation", [
    ["_None._", "None", []],
    ["_None._", "*None* — every test asserts.\n\n---", []],
    ["_None._", "- No gaps.", []],
    ["## Under-Sampled", "## 3. Under sampled requirements (0)", []],
    ["## Summary", "Summary\n-------", []],
    ["14:30:00Z", "14:30:00.5+02:00", []],
    ["No test calls", "#### Why\n\n- No test calls", []],
    ["_None._", "No under-sampled requirements.", []],
    ["_None._", "Not checked yet.", ["section-content"]],
    ["_None._", "TODO", ["section-content"]],
    ["_None._", "None, except the signing test.", ["section-content"]],
    ["_None._", "None, but TRACK-03 has no assertion.", ["section-content"]],
    ["_None._", "", ["section-content"]],
    ["_None._", "- TRACK-03 has a weak test", ["section-content"]],
    ["_None._", "None of the tests asserts anything.", ["section-content"]],
    ["_None._", "_None._\n\n| Signing | weak |", ["section-content"]],
    ["_None._", "_None._\n\nTRACK-03 has a weak test.", ["section-content"]],
    ["_None._", "_None._\n\n### Signing", ["section-content"]],
    ["_None._", `_None._\n\n${GAP}`, ["invariant"]],
    ["_None._", GAP.replace(":", " —"), ["invariant", "block-malformed"]],
    ["_None._", `_None._\n\n${GAP.slice(1)}`, ["invariant", "block-malformed"]],
    [/$/, `\n${GAP}`, ["invariant"]],
    [/$/, `\n## Notes\n\n## Uncovered\n\n${GAP}`, ["invariant"]],
    ["## Under-Sampled", "<!-- ## Under-Sampled -->", ["section-missing"]],
    ["## Covered", "### Covered", ["section-missing"]],
    ["compliant: false", "compliant: true", ["invariant"]],
    ["compliant: false", "compliant: no", ["type"]],
    ["issues_found", "clean", ["invariant"]],
    ["total: 2", "total: 3", ["invariant"]],
    ["phase: 2", "phase: 0", ["min"]],
    ["03-09T", "02-30T", ["format"]],
    ["2026-03-09T14:30:00Z", "YYYY-MM-DD", ["placeholder"]],
  ]);

  test("with no gaps, it cannot be other than compliant", () => {
    const clean = edit(exampleOf("validation"), /### TRACK[\s\S]*/, "_None._");
    const counted = edit(clean, /covered: 1([\s\S]*)uncovered: 1/, "covered: 2$1uncovered: 0");
    expect(codes(counted, "validation")).toEqual(["invariant"]);
  });
});

describe("plan", () => {
  const TASK = /<task id[\s\S]*<\/task>\n/;
  const ACTION = "Add POST /scans";
  edits("plan", [
    [/^/, "<!-- Replace each TBD -->\n", []],
    [/$/, "<!-- no TBD is left -->", []],
    [/^ {2}</gm, "\n      <", []],
    ['id="M002-S001-T0001"', "wave='1'\n  id='M002-S001-T0001'", []],
    ["npm test -- scan", "\n<automated>npm test</automated>\n", []],
    [ACTION, "Return a List<Scan> if a < b, with a <name> and a <task> in it", []],
    [ACTION, "Set <name>scans</name> and remove `TBD` and `</action>`", []],
    [ACTION, "Write\n```xml\n<task id='1'>\n\nTBD</action>\n```\n", []],
    [ACTION, "Write\n    ```xml\n    <task id='1'>TBD</action>\n    ```\n", []],
    [ACTION, "Remove each TODO: none is needed", []],
    [ACTION, "Write\n```sh\nnpm test\n", ["body-hidden"]],
    ["npm test -- scan", "TODO: decide how", ["placeholder"]],
    ["<done>", "<Done>", []],
    [TASK, "$&$&", ["block-duplicate-id"]],
    [TASK, "", ["block-min"]],
    [TASK, "<!--\n$&-->\n", ["block-min"]],
    ["</task>\n", "", ["block-malformed"]],
    ["M002-S001-T0001", "1", ["block-malformed"]],
    [' id="M002-S001-T0001"', "", ["block-malformed"]],
    [/(<task id[\s\S]*)<\/tasks>/, "</tasks>\n$1", ["block-malformed"]],
    [/<done>.*/, "", ["block-field-missing"]],
    [/<done>.*/, "$&$&", ["block-field-repeated"]],
    ["npm test -- scan", "<automated></automated><!-- later -->", ["block-field-empty"]],
    ["npm test -- scan", "...", ["placeholder"]],
    [ACTION, "Add TBD", ["forbidden-pattern"]],
    ["</objective>", "", ["section-missing"]],
    [/<\/?tasks>/g, "", ["section-missing"]],
    ["- The whole test suite passes.", "-", ["placeholder"]],
    ["[TRACK-01]", "[]", []],
    ["[TRACK-01]", "[TBD]", ["placeholder"]],
    ["<tasks>", "Each <task> is small.\n<pre-checks>\n<tasks>", []],
    ["[TRACK-01]", "TRACK-01", ["type"]],
  ]);
});

describe("summary", () => {
  const CHANGES = "Added POST /scans in src/scans.ts.";
  edits("summary", [
    [/done([\s\S]*)None\./, "pending$1{{follow_ups}}", []],
    ["None.", "- TODO: cache the lookups", []],
    [CHANGES, "### Source\n\n```diff\n+ scans\n```", []],
    [CHANGES, "{{changes_text}}", ["placeholder"]],
    [CHANGES, "- TBD", ["placeholder"]],
    [CHANGES, "TODO: describe the change", ["placeholder"]],
    [CHANGES, "$&\nTODO: cache the lookups", []],
    [/Ran the.*/, "- Tests: TBD\n- **Lint:** TODO", ["placeholder"]],
    [/Ran the.*/, "Pending", ["placeholder"]],
    [/Ran the.*/, "Not run: only the docs changed.", []],
    [CHANGES, "<!-- fill in -->", ["placeholder"]],
    ["None.", "TBD\n\n---\n*Task T0001*", ["placeholder"]],
    [/Ran the.*/, "## Verification Evidence\n\n6 passed", ["placeholder"]],
    ["## Follow-ups", "## Later", ["section-missing"]],
    ["status: done", "status: Done", ["enum"]],
  ]);
});

describe("project-summary", () => {
  edits("project-summary", [
    ["M001 —", "M001 -", []],
    [/$/, "- **Status:** shipped\n\n## Blockers\n\n- M001: one test is slow", []],
    [/complete\n.*\n([\s\S]*)###[\s\S]*/, "no-project\n**Milestones:** 0\n$1", []],
    ["Milestones:** 1", "Milestones:** 2", ["invariant"]],
    ["Milestones:** 1", "Milestones:** one", ["pattern"]],
    ["2026-03-09", "9 March", ["format"]],
    ["M001 —", "M001:", ["block-malformed"]],
    ["** done", "** shipped", ["block-field-enum"]],
    ["## Milestones", "## History", ["section-missing"]],
    [/$/, "\n## Later\n\n### M002 — Returns\n- **Roadmap status:** pending", ["block-malformed"]],
  ]);
});

describe("gsd-validation", () => {
  edits("gsd-validation", [
    ["## Verdict Rationale", "$&\n$&", []],
    ["verdict: pass", "verdict: fine", ["enum"]],
    [/##[\s\S]*/, "", ["body-pattern-min"]],
  ]);
});

describe("get-shit-done-verification", () => {
  const TRUTH = "✓ VERIFIED | test/label.test.ts, 6 tests";
  const FAILED = /status: passed([\s\S]*?)\*\* passed([\s\S]*?)✓ VERIFIED/;
  edits("get-shit-done-verification", [
    [FAILED, "status: gaps_found$1** gaps_found$2✗ FAILED", []],
    [FAILED, "status: passed\ndeferred:\n- truth: A label: drawn$1** passed$2✗ FAILED", []],
    [FAILED, "status: complete$1** passed$2✗ FAILED", ["invariant"]],
    [TRUTH, "PASSED (override) | Accepted: the depot prints", []],
    [TRUTH, "✗ FAILED → ✓ VERIFIED | fixed in 1a2b3c4", []],
    [TRUTH, "? UNCERTAIN | Could not run the tests", []],
    [TRUTH, "**failed** |", ["invariant"]],
    [TRUTH, "❌ | the tests do not pass", ["invariant"]],
    [TRUTH, "✓ VERIFIED |", ["placeholder"]],
    [TRUTH, "✓ VERIFIED | Could not run the tests", ["evidence-not-checked"]],
    ["A label is drawn | ✓ VERIFIED", "`a|b` is drawn | FAILED", ["invariant"]],
    [/(?=\| Artifact)/, "| 3 | A label is cut | FAILED | no blade |\n\n", ["invariant"]],
    [/$/, "\n```\n| Truth | Status |\n|---|---|\n| Quoted | FAILED |\n```\n", []],
    ["✓ EXISTS", "✗ STUB", ["invariant"]],
    ["✓ EXISTS", "MISSING (removed on purpose)", []],
    ["** passed", "** human_needed", []],
    ["** passed", "** gaps_found", ["forbidden-pattern"]],
    ["2/2", "1/2", ["invariant"]],
    ["score:", "gaps:\n  - truth: A label\n    status: failed\nscore:", ["invariant"]],
    ["score:", "gaps:\n  - truth: A label\n    status: resolved\nscore:", []],
    ["status: passed", "status: passed | gaps_found | human_needed", ["pattern"]],
    ["status: passed", "status: gaps_found\nstatus: passed", ["frontmatter-parse-error"]],
    ["status: passed\n", "", ["missing-required"]],
    ["verified\n---", "verified\n$'\n---", ["frontmatter-parse-error"]],
    [/^---[\s\S]*?---/, "", []],
    [/\n/g, "\r\n", []],
  ]);
});

describe("get-shit-done-validation", () => {
  edits("get-shit-done-validation", [
    ["✅ green", "⬜ pending", []],
    ["✅ green", "❌ red", ["invariant"]],
    [/true([\s\S]*)✅ green/, "false$1❌ red", []],
    ["2026-03-09", "{date}", ["placeholder"]],
  ]);
});

describe("get-shit-done-plan", () => {
  edits("get-shit-done-plan", [
    ['"auto"', '"checkpoint:human-verify"', ["forbidden-pattern"]],
    [/true([\s\S]*)"auto"/, 'false # one waits$1"checkpoint:decision"', []],
    [/<objective>[\s\S]*/, "", ["body-pattern-min"]],
  ]);
});

describe("get-shit-done-summary", () => {
  edits("get-shit-done-summary", [
    ["PASSED", "FAILED", ["forbidden-pattern"]],
    [/status: complete([\s\S]*)PASSED/, "status: blocked$1FAILED", []],
    [/$/, "\n- FOUND: src/label.ts\n- MISSING: src/print.ts\n", ["forbidden-pattern"]],
    [/$/, "\n- MISSING: none\n", []],
  ]);
});
