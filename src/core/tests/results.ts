import * as z from "zod";
import { MIB } from "../limits.ts";

export const MAX_LISTED_TESTS = 100_000;
/** Of a request that records a run, which is mostly its list of tests. */
export const MAX_RUN_BYTES = 12 * MIB;
export const MAX_TEST_ID_LENGTH = 500;
export const MAX_TEST_MESSAGE_LENGTH = 2000;
/** How many failing tests, and how many flaky ones, a verdict names for one run. */
export const MAX_NAMED_TESTS = 50;

const testResultSchema = z.object({
  id: z.string().max(MAX_TEST_ID_LENGTH).describe("Its file or class, its suites and its name."),
  status: z.enum(["passed", "failed", "skipped"]),
  file: z.string().max(MAX_TEST_ID_LENGTH).optional().describe("From the repository's root."),
  line: z.int().optional(),
  duration_ms: z.number().optional(),
  message: z.string().max(MAX_TEST_MESSAGE_LENGTH).optional().describe("Why it failed."),
  flaky: z.literal(true).optional().describe("It passed only on a retry."),
});
export type TestResult = z.infer<typeof testResultSchema>;

const count = z.int().min(0);
const testCountsSchema = z.object({ total: count, passed: count, failed: count, skipped: count });
export type TestCounts = z.infer<typeof testCountsSchema>;

export const testReportSchema = testCountsSchema
  .extend({
    tests: z
      .array(testResultSchema)
      .max(MAX_LISTED_TESTS)
      .describe("Fewer than `total` where a runner gave only a summary."),
  })
  .refine(
    (report) =>
      report.total === report.passed + report.failed + report.skipped &&
      withStatus("failed", report.tests).length <= report.failed,
    "The counts do not agree with each other, or with the tests that are listed",
  );
export type TestReport = z.infer<typeof testReportSchema>;

/** What a run carries wherever it is shown. */
export const runTestsSchema = testCountsSchema.extend({
  failures: z.array(testResultSchema).optional().describe("The first of the tests that failed."),
  flaky: z
    .array(z.string())
    .optional()
    .describe("Tests that have both passed and failed on these inputs."),
  tests: z.array(testResultSchema).optional().describe("Every test, when one run is asked for."),
});
export type RunTests = z.infer<typeof runTestsSchema>;

export const flakyTestSchema = z.object({
  gate: z.string(),
  id: z.string(),
  flakes: z.int().describe("How often its result turned while the inputs stayed the same."),
  last_at: z.string(),
  last_run: z.string(),
});
export type FlakyTest = z.infer<typeof flakyTestSchema>;

export function countsOf({ total, passed, failed, skipped }: TestCounts): TestCounts {
  return { total, passed, failed, skipped };
}

export function withStatus(
  status: TestResult["status"],
  tests: readonly TestResult[],
): TestResult[] {
  return tests.filter((test) => test.status === status);
}

export function firstFailures(tests: readonly TestResult[]): TestResult[] {
  return withStatus("failed", tests).slice(0, MAX_NAMED_TESTS);
}

/** Such as "1 failed, 41 passed". */
export function describeCounts({ passed, failed, skipped }: TestCounts): string {
  const parts = Object.entries({ failed, passed, skipped }).filter(([, count]) => count > 0);
  return parts.map(([word, count]) => `${count} ${word}`).join(", ") || "no test ran";
}

/** The tests that passed on a retry, or ended the other way in the last run on the same inputs. */
export function flakedIn(tests: readonly TestResult[], last: readonly TestResult[]): string[] {
  const before = new Map(last.map(({ id, status }) => [id, status]));
  const turned = ({ id, status }: TestResult): boolean =>
    status !== "skipped" && before.get(id) === (status === "passed" ? "failed" : "passed");
  return tests
    .filter((test) => test.flaky || turned(test))
    .slice(0, MAX_NAMED_TESTS)
    .map(({ id }) => id);
}
