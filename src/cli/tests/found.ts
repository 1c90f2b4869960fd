import type { TestCounts, TestResult } from "../../core/tests/results.ts";

/** Tests as a report or a runner gives them: ids may repeat, and paths be absolute. */
export interface Found {
  tests: TestResult[];
  /** Those that only a summary line speaks of. */
  unlisted?: Omit<TestCounts, "total">;
  /** What ended before it had reported its tests: a runner, a file or a package. */
  cut?: string[];
}

/** A test's id, from its file or class, its suites and its name. */
export function idOf(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" > ");
}

/** A failure's summary and its details, which often repeat the summary. */
export function messageOf(summary = "", details = ""): string | undefined {
  const [head, body] = [summary.trim(), details.trim()];
  return (body.slice(0, head.length + 200).includes(head) ? body : `${head}\n${body}`) || undefined;
}

export function countOf(status: TestResult["status"], tests: readonly TestResult[]): number {
  return tests.reduce((count, test) => count + Number(test.status === status), 0);
}

/** What a test comes to when it is run again. */
export function afterRetry(first: TestResult | undefined, retry: TestResult): TestResult {
  if (!first) return retry;
  if (retry.status === "skipped") return first;
  const isFlaky = retry.status === "passed" && (first.status === "failed" || first.flaky);
  return isFlaky ? { ...retry, flaky: true } : retry;
}
