import { expect, test } from "vitest";
import { citedPaths } from "../../../src/core/artefacts/rules/evidence.ts";
import { codes, edit, verification } from "./reports.ts";

const withEvidence = (evidence: string, status = "Pass") =>
  codes(edit(verification([status]), "test/rule-1.test.ts", evidence));

test.each([
  "Could not run the tests",
  "I couldn't run `npm test` here, but the code looks right",
  "Looks correct. Unable to verify without a printer.",
  "The tests were not run",
  "This has not been tested yet",
  "Tests skipped (no database)",
  "No tests were written for this",
  "Did not check",
  "Implemented but not tested",
])("a pass cannot rest on %j", (evidence) => {
  expect(withEvidence(evidence)).toEqual(["evidence-not-checked"]);
  expect(withEvidence(evidence, "Pending")).toEqual([]);
});

test.each([
  "test/label.test.ts shows that no label is cut",
  "Guests cannot run an export",
  "Could not reproduce the crash after the fix",
  "Invalid rows are skipped",
  "Could not run the browser suite; test/label.test.ts covers it",
  "14 tests pass, and the slow suite was not run",
  "Read the handler, and it does not log the token",
])("a pass can rest on %j", (evidence) => {
  expect(withEvidence(evidence)).toEqual([]);
});

test.each([
  ["see (./src/a.ts:12), and tests/test_b.py::test_c.", ["src/a.ts", "tests/test_b.py"]],
  ["app/(shop)/[id]/page.tsx and .github/ci.yml", ["app/(shop)/[id]/page.tsx", ".github/ci.yml"]],
  ["label.test.ts and label.ts:4", ["label.test.ts", "label.ts"]],
  ["Node.js, res.json(), and/or, 3/4, /api/a.json, src/*.ts, @/lib/a.ts", []],
  ["https://example.com/a/b.html and example.com/a/b.html", []],
  ["removed src/old.ts; src/older.ts was deleted", []],
  ["test/ghost.test.ts shows that deleted rows are hidden", ["test/ghost.test.ts"]],
])("%j cites %j", (text, paths) => {
  expect(citedPaths(text)).toEqual(paths);
});
