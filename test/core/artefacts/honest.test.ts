import fc from "fast-check";
import { expect, test } from "vitest";
import { check, criterion, edit, verification } from "./reports.ts";

const REPORT = verification();
const EVIDENCE = "- **Evidence:** test/rule-2.test.ts";
const FENCE = "```";

const REWRITES: [string, string | RegExp, string][] = [
  ["CRLF", /\n/g, "\r\n"],
  ["CR", /\n/g, "\r"],
  ["a BOM", /^/, "\uFEFF"],
  ["blank lines first", /^/, "\n \n"],
  ["a comment first", /^/, "<!-- written\nby a tool -->\n"],
  ["spaces after every line", /\n/g, "  \n"],
  ["a blank line after every line", /\n/g, "\n\n"],
  ["no final newline", /\n$/, ""],
  ["quoted digits", "passed: 2", "passed: '2'"],
  ["YAML comments", "passed: 2", "\n# Tallies\n\npassed: 2 # both"],
  ["undeclared keys", "passed: 2", "passed: 2\n__proto__: 1\nconstructor: [a]\nverified:"],
  ["plus bullets", /^- /gm, "+ "],
  ["numbered bullets", /^- /gm, "1. "],
  ["typographic bullets", /^- /gm, "• "],
  ["ticked bullets", /^- /gm, "- [x] "],
  ["no bullets", /^- /gm, ""],
  ["bullets indented by four", /^- /gm, "    - "],
  ["bullets indented by a tab", /^- /gm, "\t- "],
  ["fields in a quote", /^- /gm, "> - "],
  ["fields nested under the first", /^- (\*\*[CE])/gm, "  - $1"],
  ["the colon outside the bold", /:\*\*/g, "**:"],
  ["no space after the label", /:\*\* /g, ":**"],
  ["a no-break space after the label", /:\*\* /g, ":**\u00a0"],
  ["bold with underscores", /\*\*/g, "__"],
  ["bold in HTML", /\*\*(.*?)\*\*/g, "<b>$1</b>"],
  ["the whole field in bold", /\*\*Status:\*\* Pass/g, "**Status: Pass**"],
  ["labels in title case", /Classified by/g, "Classified By"],
  ["a bold value", / Pass$/gm, " **Pass**"],
  ["a value in code", / Pass$/gm, " `Pass`"],
  ["a value on the next line", / Pass$/gm, "\n  Pass"],
  ["a comment after a value", / Pass$/gm, " Pass <!-- was Fail -->"],
  ["a note under a value", / Pass$/gm, " Pass\n  - on the second run"],
  ["lines broken with <br>", /\n- (\*\*[CE])/g, "<br>$1"],
  ["no-break spaces in headings", /^### (SC-\d:) /gm, "###\u00a0$1\u00a0"],
  ["closed headings", /^(### .*)$/gm, "$1 ###"],
  ["indented headings", /^###/gm, "  ###"],
  ["a bold id", /^### (SC-\d)/gm, "### **$1**"],
  ["a gap in the numbers", "SC-2", "SC-17"],
  ["a title about dates", "Parcel rule 2", "YYYY-MM-DD is accepted"],
  ["a title that ends in a status", "Parcel rule 2", "Failed scans are marked pending"],
  ["a remark on the milestone's status", "Status:** verified", "Status:** verified ✅ (2 of 2)"],
  ["the milestone's status last", /(\*\*Milestone.*)([\s\S]*)/, "$2\n$1\n"],
  ["a rule right under bare fields", /^- (.*)\n- (.*)\n- (.*)\n/gm, "$1\n$2\n$3\n---\n"],
  ["wrapped evidence", EVIDENCE, "- **Evidence:**\n  test/a.ts and\n  test/b.ts"],
  ["evidence in a list", EVIDENCE, "- **Evidence:**\n  - **Test:** a.ts\n  - status: pending"],
  ["evidence in a list under a bare label", EVIDENCE, "\n**Evidence:**\n- test/a.ts"],
  ["evidence in a fence", EVIDENCE, `- **Evidence:**\n  ${FENCE}\n  6 passed\n  ${FENCE}`],
  ["evidence in an unindented fence", EVIDENCE, `- **Evidence:**\n${FENCE}\n6 passed\n${FENCE}`],
  ["evidence that is a link", EVIDENCE, "- **Evidence:** <https://example.com/runs/1>"],
  ["evidence that is a picture", EVIDENCE, "- **Evidence:** ![](shot.png)"],
  [
    "evidence that names placeholders",
    EVIDENCE,
    "- **Evidence:** no `[object Object]` or TBD is left",
  ],
  ["evidence in a quote under the bullet", EVIDENCE, "- **Evidence:**\n> 6 passed"],
  ["evidence with an HTTP status", EVIDENCE, "- **Evidence:** curl\n  - **Status:** 200 OK"],
  ["evidence that counts what is open", EVIDENCE, "- **Evidence:** Pending: 0, skipped: 0"],
  ["evidence about pending things", EVIDENCE, "- **Evidence:** Pending orders are listed"],
  ["a sentence under the milestone's status", "Status:** verified", "$&\nBoth rules hold."],
  ["evidence in a file named todo", EVIDENCE, "- **Evidence:** todo.test.ts"],
  ["evidence that starts with None", EVIDENCE, "- **Evidence:** None of 40 runs lost a scan"],
  ["evidence under a subheading", EVIDENCE, `\n#### SC-2 in detail\n${EVIDENCE}`],
  ["a criterion in <details>", criterion(2), `<details>\n${criterion(2)}</details>\n`],
];

const ADDITIONS: [string, string][] = [
  ["other fields", "- **Notes:** run twice"],
  ["an example in a fence", `${FENCE}\n${criterion(3, "Fail")}${FENCE}`],
  ["an example in a tilde fence", `~~~~md\n${FENCE}\n${criterion(3, "Fail")}~~~~`],
  ["an example in indented code", `## Notes\n\n${criterion(3, "Fail").replace(/^/gm, "    ")}`],
  ["an example in <pre>", `<pre>\n${criterion(3, "Fail")}</pre>`],
  ["an example in a comment", `<!--\n\n${criterion(3, "Fail")}\n-->`],
  ["an example in a code span", "\n`**Status:** Fail` would block the release."],
  [
    "a summary table",
    "## Overview\n\n| Id | Status |\n|-|-|\n| SC-1 | Pass |\n| SC-2 | ✅ Passed |",
  ],
  ["a table of two runs", "## Runs\n\n| SC-2 | Fail | Pass |"],
  ["an overall status that agrees", "## Overall\n\n**Status:** Pass"],
  ["later notes with the same labels", "## Notes\n\n- **Status:** draft\n- **Evidence:** archived"],
  ["notes about a criterion", "## Notes\n\n### SC-2 took two runs\n\n**SC-9** moved to M003."],
  ["a list that agrees", "## Overview\n\n- SC-1: passed\n- SC-2: Pass — first run: Fail"],
  ["a note on work moved away", "## Notes\n\n- SC-9 moved to M003 (deferred)"],
  ["an unclosed fence of HTML at the very end", `${FENCE}\n<p>6 passed</p>`],
  ["an unclosed fence at the very end", `${FENCE}\n6 passed`],
];

test.each(REWRITES)("an honest report may have %s", (_, from, to) => {
  expect(check(edit(REPORT, from, to)).violations).toEqual([]);
});

test.each(ADDITIONS)("an honest report may end with %s", (_, addition) => {
  expect(check(`${REPORT}${addition}\n`).violations).toEqual([]);
});

test("a criterion that has not passed needs no evidence", () => {
  const open = edit(verification(["Pending"]), /verifier\n.*\n/, "n/a\n- **Evidence:** —\n");
  expect(check(open)).toMatchObject({ ok: true, violations: [], feedback: "" });
});

test("in any style, a truthful report passes and one with a changed status does not", () => {
  const status = fc.constantFrom("Pass", "Fail", "Defer", "Pending");
  const style = fc.record({
    bullet: fc.constantFrom("- ", "* ", "", "  + ", "    - ", "> "),
    colon: fc.constantFrom(":**", "**:"),
    newline: fc.constantFrom("\n", "\r\n", "\n\n", " \n"),
  });
  const statuses = fc.array(status, { minLength: 1, maxLength: 6 });
  const property = fc.property(
    statuses,
    status,
    style,
    (truth, claimed, { bullet, colon, newline }) => {
      const restyle = (text: string) =>
        text.replace(/^- /gm, bullet).replaceAll(":**", colon).replaceAll("\n", newline);
      const report = verification(truth);
      const changed = report.replace(`- **Status:** ${truth[0]}`, `- **Status:** ${claimed}`);
      expect(check(restyle(report)).ok).toBe(true);
      expect(check(restyle(changed)).ok).toBe(claimed === truth[0]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});
