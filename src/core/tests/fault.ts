import { plural } from "../text.ts";
import type { TestCounts } from "./results.ts";

/** What a gate asks of its tests. */
export interface TestRules {
  reports?: readonly string[];
  allowEmpty?: boolean;
}

export interface TestedRun {
  exit: number;
  tests?: TestCounts | null;
  /** Why its results are missing or cannot be read. */
  report_error?: string;
}

/** Why a run that exited with 0 is no pass all the same, as a clause. */
export function faultOf(rules: TestRules, run: TestedRun): string | undefined {
  const { exit, tests, report_error } = run;
  if (exit !== 0) return undefined;
  if (report_error) return report_error;
  if (!tests) return rules.reports && `its report is missing: ${rules.reports.join(", ")}`;
  if (tests.failed > 0) return `${plural(tests.failed, "test")} failed`;
  if (tests.passed > 0 || rules.allowEmpty) return undefined;
  const cause = tests.skipped > 0 ? "every test was skipped" : "no test ran";
  return `${cause} (a gate that may run none needs allow-empty: true)`;
}
