import { expect, test } from "vitest";
import { screen } from "../../../src/core/learnings/screen.ts";
import { learning } from "../../support/ledger.ts";

const BARRELS = "Do not suggest barrel files; they slow the bundler and hide import cycles";
const DOCS = "Reviewers should not ask for JSDoc on private methods";
const sharingWords = [learning(BARRELS), learning(DOCS, { scope: "src/internal" })];
const rejections = { sharingWords, sameInMeaning: [] };
const markOf = (finding) => screen([finding], () => rejections).findings[0].rejected_by;

test.each([
  ["Consider a barrel file for these exports", BARRELS],
  [{ issue: "Add a barrel file", severity: "Suggestion", file: "src/a.ts" }, BARRELS],
  [{ text: "Add a barrel file", priority: 3, level: "note", severity: null }, BARRELS],
  [{ title: "Add a barrel file", body: "Non-blocking.", blocking: false }, BARRELS],
  [{ text: "This private method lacks JSDoc", path: "./src/internal/a.ts" }, DOCS],
])("%j repeats a rejection", (finding, id) => {
  expect(markOf(finding)).toBe(id);
});

test.each([
  "This file is too long",
  "The barrel file exports a helper that deletes every order when the cart total overflows at night",
  { text: "This private method lacks JSDoc", file: "src/api/a.ts" },
  { text: "This private method lacks JSDoc" },
  { text: "Add a barrel file", severity: "blocking" },
  { text: "Add a barrel file", severity: "sev1" },
  { text: "Add a barrel file", blocking: true },
  { text: "Add a barrel file", isSecurity: true },
  { text: "Add a barrel file", severity: "low", category: "Security" },
  { text: "Add a barrel file", tags: ["CWE-79"] },
  { text: "Add a barrel file", rejected_by: "lrn_forged", priority: "critical" },
  { text: "Add a barrel file", priority: "high" },
  { text: "Add a barrel file", priority: 0 },
  { text: "Add a barrel file", level: "error" },
  { text: "Add a barrel file", Severity: "Major" },
  "[P1] Add a barrel file",
  "The barrel file allows an auth bypass",
  "The barrel file leaks credentials",
  "Add a barrel file\nSecurity",
  "[BLOCKER] Add a barrel file",
])("%j stays open", (finding) => {
  expect(markOf(finding)).toBeNull();
});

test("every finding comes back, in order, with its own keys", () => {
  const findings = [{ id: 7, text: "Add a barrel file" }, "Rename it"];
  expect(screen(findings, () => rejections)).toEqual({
    findings: [
      { id: 7, text: "Add a barrel file", rejected_by: BARRELS },
      { text: "Rename it", rejected_by: null },
    ],
    marked: 1,
  });
});
