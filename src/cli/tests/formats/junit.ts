import type { TestResult } from "../../../core/tests/results.ts";
import { idOf, messageOf } from "../found.ts";
import { childAt, childrenNamed, type Element } from "./xml.ts";

/** GoogleTest and CTest say this in an attribute. */
const NOT_RUN = /^(notrun|disabled|skipped|suppressed)$/i;

/** JUnit XML has no standard. Its cases are counted, since writers disagree on what totals mean. */
export function readJunit(root: Element): TestResult[] {
  // The outermost name is the run's, and often holds a time.
  return testsIn(root, root.name === "testsuite" ? [root.attributes.name] : [], undefined);
}

function testsIn(suite: Element, names: (string | undefined)[], outerFile?: string): TestResult[] {
  const { file = outerFile, failures, errors } = suite.attributes;
  const tests = suite.children.flatMap((child) => {
    if (child.name === "testcase") return testOf(child, names, file);
    if (child.name !== "testsuite" && child.name !== "testsuites") return [];
    return testsIn(child, [...names, child.attributes.name], file);
  });

  // A suite can fail outside its cases, as when its set-up does.
  const failure = failureIn(suite);
  const claimed = Number(failures ?? 0) + Number(errors ?? 0);
  const isExplained = tests.some(({ status, flaky }) => status === "failed" || flaky);
  if (failure || (claimed > 0 && !isExplained && !holdsFailure(suite))) {
    const message = failure ? describe(failure) : "The report counts a failure, and names no test.";
    tests.push({ id: idOf(...names) || "(the run)", status: "failed", file, message });
  }
  return tests;
}

function testOf(element: Element, suites: (string | undefined)[], suiteFile?: string): TestResult {
  const { name = "", classname, file = suiteFile, line, time } = element.attributes;
  // Node gives every test the class "test", and jest-junit gives each its own name.
  const hasClass = classname && classname !== "test" && classname !== name;
  const status = statusOf(element);
  const failure = status === "failed" ? failureIn(element) : undefined;
  const wasRetried = childrenNamed(element, "flakyFailure", "flakyError").length > 0;
  return {
    id: hasClass ? idOf(classname, name) : idOf(...suites, name),
    status,
    file,
    line: line ? Number(line) : undefined,
    duration_ms: time ? Number(time) * 1000 : undefined,
    message: failure && describe(failure),
    flaky: (status === "passed" && wasRetried) || undefined,
  };
}

function statusOf(element: Element): TestResult["status"] {
  const { status = "", result = "" } = element.attributes;
  const skip = childAt(element, "skipped");
  if (skip?.attributes.type === "todo") return "skipped";
  if (failureIn(element) || /^(fail|error)/i.test(status)) return "failed";
  return skip || NOT_RUN.test(status) || NOT_RUN.test(result) ? "skipped" : "passed";
}

function failureIn(element: Element): Element | undefined {
  return childrenNamed(element, "failure", "error")[0];
}

/** True of a suite whose only failures are expected ones. */
function holdsFailure(element: Element): boolean {
  return failureIn(element) !== undefined || element.children.some(holdsFailure);
}

function describe({ attributes, text }: Element): string | undefined {
  return messageOf(attributes.message, text) ?? attributes.type;
}
