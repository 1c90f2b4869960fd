import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cargoTestsIn } from "../../../src/cli/tests/cargo.ts";
import { MAX_REPORT_BYTES, parseReport, readReport } from "../../../src/cli/tests/read-report.ts";
import { reportOf, withinRequest } from "../../../src/cli/tests/report.ts";
import { summaryIn } from "../../../src/cli/tests/summaries.ts";
import { MAX_RUN_BYTES, testReportSchema } from "../../../src/core/tests/results.ts";
import { tempFolder } from "../../support/checkout.ts";

const root = tempFolder();
const read = (text: string) => reportOf([{ tests: parseReport(text, "report") }], root);
const brief = (text: string) =>
  read(text).tests.map(({ id, status, flaky }) => `${status}${flaky ? "*" : ""} ${id}`);
const events = (...lines: string[]) =>
  lines
    .map((line) => line.split(" "))
    .map(([Action, Test, Output]) => `${JSON.stringify({ Action, Package: "p", Test, Output })}\n`)
    .join("");

const JUNIT = `<?xml version="1.0"?>
<testsuites><testsuite name="s">
  <testcase classname="C" name="a" time="0.25" file="${root}/c.py" line="3"/>
  <testcase classname="C" name="a"><flakyFailure message="once"/></testcase>
  <testcase classname="C" name="b"><error message="no &lt;b&gt;"><![CDATA[in ${root}/c.py]]></error></testcase>
  <testcase classname="test" name="c"><skipped type="todo"/><failure/></testcase>
  <testcase name="d" status="notrun"/>
</testsuite></testsuites>`;
const TRX = `<TestRun><Results>
  <UnitTestResult testName="a" outcome="Passed"/>
  <UnitTestResult testName="rows" outcome="Failed"><InnerResults>
    <UnitTestResult testName="rows (1)" outcome="Passed"/>
    <UnitTestResult testName="rows (2)" outcome="Timeout"/>
  </InnerResults></UnitTestResult>
</Results></TestRun>`;
const TAP = `TAP version 14
ok 1 - a
# Subtest: suite
    ok 1 - b # SKIP not here
    not ok 2 - c # TODO later
    not ok 3 - d
      ---
      message: it broke
      ...
    1..3
not ok 2 - suite
1..2
`;
const GO = events("run A", "pass A", "run B", "output B broke", "fail B", "fail");

describe.each([
  [
    "JUnit XML",
    JUNIT,
    ["passed C > a", "passed* C > a (#2)", "failed C > b", "skipped s > c", "skipped s > d"],
  ],
  ["TRX", TRX, ["passed a", "passed rows (1)", "failed rows (2)"]],
  ["TAP", TAP, ["passed a", "skipped suite > b", "skipped suite > c", "failed suite > d"]],
  ["go test -json", GO, ["passed p > A", "failed p > B"]],
])("%s", (_, text, tests) => {
  test("gives its tests, however it was saved", () => {
    expect(brief(text)).toEqual(tests);
    const file = join(tempFolder(), "report");
    writeFileSync(file, `\uFEFF\n${text}\n\n`.replaceAll("\n", "\r\n"));
    expect(readReport(file)).toEqual(parseReport(text, "report"));
  });

  test("is refused wherever it is cut", () => {
    for (let length = 0; length < text.trimEnd().length; length++) {
      expect(() => read(text.slice(0, length)), text.slice(0, length)).toThrow(/^report is /);
    }
  });
});

test("paths are from the root, and a message is kept", () => {
  expect(read(JUNIT).tests).toMatchObject([
    { file: "c.py", line: 3, duration_ms: 250 },
    {},
    { message: "no <b>\nin c.py" },
    {},
    {},
  ]);
  expect(read(TAP).tests[3]?.message).toBe("it broke");
});

test.each([
  ["a suite's own error", '<testsuite name="s"><error/><testcase name="a"/></testsuite>'],
  ["a count with no case", '<testsuite failures="1"><testcase name="a"/></testsuite>'],
  ["an aborted TRX run", '<TestRun><ResultSummary outcome="Aborted"/></TestRun>'],
  ["a TAP bail-out", "1..2\nok 1\nBail out! no database\n"],
  ["a Go test that never ended", events("run A", "fail")],
  ["a Go package that failed by itself", events("run A", "pass A", "fail")],
  ["one failure under -count", events("run A", "fail A", "run A", "pass A", "fail")],
])("%s is a failure", (_, text) => {
  expect(read(text).failed).toBe(1);
});

test("a Go test that passes in a second run is flaky", () => {
  expect(brief(GO + events("run B", "pass B", "pass"))).toEqual(["passed p > A", "passed* p > B"]);
});

test.each([
  ['<!DOCTYPE a [<!ENTITY e "text">]><testsuite name="&e;"/>', "undefined entity"],
  ["<project/>", "its root element is <project>"],
  ["<testsuite>".repeat(100_000), "nested more than"],
  ["1..3\nok 1\nok 2\n", "cut short, as TAP"],
  ["All good!", "is not JUnit XML"],
])("bad input %# is refused by its cause", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test("an oversized report is refused unread", () => {
  const file = join(tempFolder(), "report.xml");
  writeFileSync(file, JUNIT);
  truncateSync(file, MAX_REPORT_BYTES + 1);
  expect(() => readReport(file)).toThrow("over the limit of 64 MiB");
});

test("a list too long for a request keeps its counts and its failures", () => {
  const tests = Array.from({ length: 30_000 }, (_, at) => ({
    id: `${"é".repeat(490)} ${at}`.padEnd(at === 0 ? 900 : 0, "x"),
    status: at === 29_999 ? ("failed" as const) : ("passed" as const),
  }));
  const report = testReportSchema.parse(withinRequest(reportOf([{ tests }], root)));
  expect(report).toMatchObject({ total: 30_000, failed: 1 });
  expect(report.tests[0]?.status).toBe("failed");
  expect(Buffer.byteLength(JSON.stringify(report))).toBeLessThan(MAX_RUN_BYTES);
});

test.each([
  ["pytest", "==== 1 failed, 3 passed, 1 xfailed, 2 warnings, 1 error in 0.12s ====", [3, 2, 1]],
  ["pytest", "no tests ran in 0.01s", [0, 0, 0]],
  [
    "jest",
    "a:test: Tests:  1 todo, 2 passed, 3 total\nb:test: Tests:  1 failed, 1 total",
    [2, 1, 1],
  ],
  ["vitest", "      Tests  2 passed | 1 expected fail (3)", [2, 0, 1]],
  ["mocha", "  4 passing (12ms)\n  1 pending\n  2 failing", [4, 2, 1]],
  ["unittest", "Ran 5 tests in 0.002s\n\nFAILED (failures=1, expected failures=1)", [3, 1, 1]],
  ["nextest", "     Summary [   0.021s] 3 tests run: 2 passed, 1 failed, 1 skipped", [2, 1, 1]],
  [
    "maven",
    "[INFO] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.1 s\n[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1",
    [2, 1, 1],
  ],
] as const)("the summary of %s gives counts", (runner, output, [passed, failed, skipped]) => {
  expect(summaryIn(`noise\n${output}\n`, runner)?.unlisted).toEqual({ passed, failed, skipped });
  expect(summaryIn("All 3 checks passed in 2s\n", runner)).toBeUndefined();
});

test("cargo's output names each test by its program", () => {
  const output = `     Running unittests src/lib.rs (target/debug/deps/calc-5f0c1d2e3a4b5c6d)

running 2 tests
test adds ... ok
test slow ... ignored, needs a network

test result: ok. 1 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s

   Doc-tests calc

running 1 test
`;
  const found = cargoTestsIn(output);
  expect(reportOf(found, root).tests).toMatchObject([
    { id: "calc > src/lib.rs > adds", status: "passed" },
    { id: "calc > src/lib.rs > slow", status: "skipped" },
  ]);
  expect(found[1]?.cut).toEqual(["calc > doc"]);
});
