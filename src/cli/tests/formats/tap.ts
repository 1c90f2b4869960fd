import { Parser, type Result } from "tap-parser";
import type { TestResult } from "../../../core/tests/results.ts";
import { idOf } from "../found.ts";

/** The Test Anything Protocol. A point that has subtests stands for them. */
export function readTap(text: string): TestResult[] {
  const parser = new Parser();
  const errors: string[] = [];
  const tests = collect(parser, errors);
  parser.end(text);

  const { bailedOut, syntheticPlan } = parser;
  if (bailedOut) {
    const message = bailedOut === true ? undefined : bailedOut;
    return [...tests, { id: "Bail out!", status: "failed", message }];
  }
  if (syntheticPlan) errors.push("no plan");
  if (errors.length > 0) throw new Error(`${errors[0]}.`);
  return tests;
}

/** Gives a list that fills as the parser reads. */
function collect(parser: Parser, errors: string[]): TestResult[] {
  const tests: TestResult[] = [];
  let subtests: TestResult[] = [];
  const takeSubtests = (parent?: string): void => {
    for (const test of subtests) tests.push({ ...test, id: idOf(parent, test.id) });
    subtests = [];
  };

  parser.on("child", (child: Parser) => {
    takeSubtests();
    subtests = collect(child, errors);
  });
  parser.on("assert", (point: Result) => {
    const test = testOf(point);
    if (point.todo) subtests = subtests.map((one) => ({ ...one, status: "skipped" }));
    const isParent = subtests.length > 0 || point.diag?.type === "suite";
    const isExplained = subtests.some(({ status }) => status === "failed");
    takeSubtests(test.id);
    if (!isParent || (test.status === "failed" && !isExplained)) tests.push(test);
  });
  parser.on("complete", () => {
    takeSubtests();
    for (const { tapError } of parser.failures) if (tapError) errors.push(tapError);
  });
  return tests;
}

function testOf({ ok, id, name, skip, todo, time, diag }: Result): TestResult {
  const { duration_ms, error, message, stack } = diag ?? {};
  const said = [error ?? message, stack].filter((part) => typeof part === "string").join("\n");
  return {
    id: name || `test ${id}`,
    status: skip || todo ? "skipped" : ok ? "passed" : "failed",
    duration_ms: time ?? (typeof duration_ms === "number" ? duration_ms : undefined),
    message: ok || !diag ? undefined : said || JSON.stringify(diag),
  };
}
