import type { TestResult } from "../../../core/tests/results.ts";
import { idOf, messageOf } from "../found.ts";
import { childAt, childrenNamed, type Element } from "./xml.ts";

const PASSED = ["Passed", "Completed", "Warning"];
const SKIPPED = ["NotExecuted", "Inconclusive", "Pending"];

/** Visual Studio's format, which `dotnet test --logger trx` writes. */
export function readTrx(run: Element): TestResult[] {
  const classes = new Map(
    childrenNamed(childAt(run, "TestDefinitions"), "UnitTest").map((test) => [
      test.attributes.id,
      // An assembly's name and version may follow the class's.
      childAt(test, "TestMethod")?.attributes.className?.split(",")[0],
    ]),
  );
  const tests = resultsIn(childAt(run, "Results")).map((result) =>
    testOf(result, classes.get(result.attributes.testId)),
  );

  // When the test host crashes, the tests that ended before it are all that the report lists.
  const summary = childAt(run, "ResultSummary");
  const hasFailed = /^(Failed|Error|Aborted|Timeout)$/.test(summary?.attributes.outcome ?? "");
  if (hasFailed && !tests.some(({ status }) => status === "failed")) {
    const message = childAt(summary, "RunInfos", "RunInfo", "Text")?.text;
    tests.push({ id: "(the run)", status: "failed", message });
  }
  return tests;
}

/** A data-driven test stands for its rows. */
function resultsIn(list: Element | undefined): Element[] {
  return (list?.children ?? []).flatMap((result) => {
    const rows = resultsIn(childAt(result, "InnerResults"));
    const failedAlone = statusOf(result) === "failed" && !rows.map(statusOf).includes("failed");
    return rows.length === 0 || failedAlone ? [...rows, result] : rows;
  });
}

function testOf(result: Element, className: string | undefined): TestResult {
  const { testName = "", duration } = result.attributes;
  const error = childAt(result, "Output", "ErrorInfo");
  const seconds = duration?.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  return {
    id: className && testName.startsWith(className) ? testName : idOf(className, testName),
    status: statusOf(result),
    duration_ms: seconds && seconds * 1000,
    message: messageOf(childAt(error, "Message")?.text, childAt(error, "StackTrace")?.text),
  };
}

function statusOf({ attributes: { outcome = "" } }: Element): TestResult["status"] {
  if (PASSED.includes(outcome)) return "passed";
  return SKIPPED.includes(outcome) ? "skipped" : "failed";
}
