import type { Found } from "./found.ts";

/** What tools that run several packages put before each line, such as "web:test: ". */
const PREFIX = String.raw`^(?:[\w@./:-]{1,100}(?: [\w:-]{1,40})?: )?`;

/** The lines in which each runner sums up. The group holds pairs such as "3 passed". */
const SUMMARIES = {
  pytest: String.raw`(?:=+ )?((?:\d+ [a-z ]+, )*\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|rerun|subtests passed)|no tests ran) in \d[\d.]*s\b`,
  jest: String.raw`Tests: +((?:\d+ [a-z]+, )*\d+ total)$`,
  vitest: String.raw` +Tests {2}((?:\d+ [a-z ]+\| )*\d+ [a-z ]+\(\d+\)|no tests)$`,
  "node:test": String.raw`[#ℹ] ((?:pass|fail|cancelled|skipped|todo) \d+)$`,
  mocha: String.raw` {2}(\d+ (?:passing(?= \(\d+m?[sm]\)$)|failing$|pending$))`,
  nextest: String.raw` +Summary \[.{1,20}\] [\d/]+ tests? run: (.*)$`,
  maven: String.raw`\[(?:INFO|WARNING|ERROR)\] (Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?=$|, Flakes)|No tests to run(?=\.$))`,
  unittest: String.raw`(Ran \d+ tests? in \d[\d.]*s\n\n(?:OK|FAILED|NO TESTS RAN).*)$`,
};

export type Runner = keyof typeof SUMMARIES;
export const RUNNERS = Object.keys(SUMMARIES) as Runner[];

const COUNT = /(\d+) (expected fail|[a-z]+)/gi;
const COUNT_AFTER = /((?:expected |unexpected )?[a-z]+)(?:=|:? )(\d+)\b(?!\.)/gi;
const COUNTS_COME_AFTER: readonly Runner[] = ["node:test", "maven", "unittest"];

const MEANINGS = {
  passed: /^(pass|passed|passing|xpassed)$/,
  failed: /^(fail|failed|failing|failures|errors?|cancelled|timed|unexpected successes)$/,
  skipped: /^(skipped|todo|pending|xfailed|expected fail(ures)?)$/,
  total: /^(ran|run)$/,
};

/** The counts of every summary that this runner printed. Nothing if it printed none. */
export function summaryIn(output: string, runner: Runner): Found | undefined {
  const lines = [...output.matchAll(new RegExp(PREFIX + SUMMARIES[runner], "gm"))];
  if (lines.length === 0) return undefined;

  const text = lines.map((line) => line[1]).join("\n");
  const pairs = COUNTS_COME_AFTER.includes(runner)
    ? [...text.matchAll(COUNT_AFTER)].map(([, word, count]) => ({ word, count }))
    : [...text.matchAll(COUNT)].map(([, count, word]) => ({ word, count }));
  const sumOf = (meaning: keyof typeof MEANINGS): number =>
    pairs
      .filter(({ word = "" }) => MEANINGS[meaning].test(word.toLowerCase()))
      .reduce((sum, { count }) => sum + Number(count), 0);

  const [failed, skipped] = [sumOf("failed"), sumOf("skipped")];
  const passed = Math.max(sumOf("passed"), sumOf("total") - failed - skipped);
  return { tests: [], unlisted: { passed, failed, skipped } };
}
