import { Command } from "@commander-js/extra-typings";
import { describeCounts, firstFailures, type TestReport } from "../../core/tests/results.ts";
import { failureLines } from "../../core/tests/wording.ts";
import { plural } from "../../core/text.ts";
import { jsonOption, positiveInteger } from "../options.ts";
import { show, table } from "../output.ts";
import { Session } from "../session.ts";
import { readReport } from "../tests/read-report.ts";
import { reportOf } from "../tests/report.ts";

const HELP = `
Examples:
  $ proofhouse tests read junit.xml
  $ go test -json ./... | proofhouse tests read - --json
  $ proofhouse tests flaky --gate unit`;

const tests = new Command("tests")
  .summary("read test reports, and rank flaky tests")
  .addHelpText("afterAll", HELP);

tests
  .command("read")
  .summary("count the tests in JUnit XML, TRX, TAP or go test -json files, offline")
  .argument("<files...>", "the reports, or - for stdin")
  .option("--json", "print the counts and every test as JSON")
  .action((files, options) => {
    const found = files.map((file) => ({ tests: readReport(file) }));
    show(options, reportOf(found, process.cwd()), renderReport);
  });

tests
  .command("flaky")
  .summary("rank the tests that have passed and failed on the same inputs")
  .option("--gate <id>", "only this gate's")
  .option("--limit <n>", "how many to list", positiveInteger)
  .addOption(jsonOption)
  .action(async ({ gate, limit, json }) => {
    const { client } = await Session.open();
    const flaky = await client.listFlakyTests({ query: { gate, limit } });
    const rows = flaky.items.map(({ flakes, gate, last_at, id }) => [
      String(flakes),
      gate,
      last_at.slice(0, "2026-01-31".length),
      id,
    ]);
    show({ json }, flaky, () =>
      rows.length > 0
        ? table([["flakes", "gate", "last", "test"], ...rows])
        : "No test has both passed and failed on the same inputs.",
    );
  });

function renderReport({ tests, ...counts }: TestReport): string[] {
  return [
    ...failureLines({ ...counts, failures: firstFailures(tests) }),
    `${plural(counts.total, "test")}: ${describeCounts(counts)}.`,
  ];
}

export default tests;
