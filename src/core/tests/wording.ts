import { plural } from "../text.ts";
import type { RunTests, TestResult } from "./results.ts";

/** Such as "test/sum.test.ts:4", unless the test's id says as much. */
export function placeOf({ id, file, line }: TestResult): string | undefined {
  if (line !== undefined) return `${file}:${line}`;
  return file && !id.includes(file) ? file : undefined;
}

/**
 * A run's first failing tests, each with the start of its message. The lines are the tests' own
 * text, so quote them. There are none if the run names no failure.
 */
export function failureLines(
  tests: RunTests | null | undefined,
  { named = 10, linesEach = 8, width = 240 } = {},
): string[] {
  const shown = tests?.failures?.slice(0, named) ?? [];
  if (!tests || shown.length === 0) return [];
  const cut = (line: string): string => (line.length > width ? `${line.slice(0, width)}…` : line);
  const lines = shown.flatMap((test) => {
    const place = placeOf(test);
    const flaky = tests.flaky?.includes(test.id) ? " [flaky]" : "";
    const message = test.message?.split("\n").slice(0, linesEach) ?? [];
    return [
      `FAIL ${test.id}${place ? ` (${place})` : ""}${flaky}`,
      ...message.map((line) => `  ${cut(line)}`),
    ];
  });
  const more = tests.failed - shown.length;
  return more > 0 ? [...lines, `And ${plural(more, "more failing test")}.`] : lines;
}
