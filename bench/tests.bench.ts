import { execSync } from "node:child_process";
import { parseReport } from "../src/cli/tests/read-report.ts";
import { reportOf } from "../src/cli/tests/report.ts";
import { cleanEnv } from "../test/support/cli.ts";
import { MODEL_PATH, project } from "../test/support/gates.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const ROUNDS = 5;

export default async function tests(bench: Bench): Promise<void> {
  await timeReading(bench);
  await timeOverhead(bench);
}

const lines = (count: number, line: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");
const goEvent = (Action: string, Test?: string): string =>
  JSON.stringify({ Action, Package: "example.com/calc", Test });

/** One test in a hundred fails. */
const REPORTS: Record<string, (count: number) => string> = {
  "JUnit XML": (count) =>
    `<testsuite>${lines(count, (at) => `<testcase classname="C${at % 97}" name="case ${at}" time="0.01">${at % 100 ? "" : '<failure message="no"/>'}</testcase>`)}</testsuite>`,
  TRX: (count) =>
    `<TestRun><Results>${lines(count, (at) => `<UnitTestResult testName="case ${at}" outcome="${at % 100 ? "Passed" : "Failed"}"/>`)}</Results></TestRun>`,
  TAP: (count) =>
    `1..${count}\n${lines(count, (at) => `${at % 100 ? "ok" : "not ok"} ${at} - case ${at}`)}`,
  "go test -json": (count) =>
    lines(count, (at) =>
      ["run", at % 100 ? "pass" : "fail"].map((one) => goEvent(one, `Test${at}`)).join("\n"),
    ) + goEvent("fail"),
};

async function timeReading(bench: Bench): Promise<void> {
  const read = (text: string) => reportOf([{ tests: parseReport(text, "report") }], process.cwd());
  for (const [name, write] of Object.entries(REPORTS)) {
    const [few, many] = [write(5000), write(50_000)];
    // Ten at a time, so that both sides pay for garbage collection.
    const small = () => Array.from({ length: 10 }, () => read(few));
    const ms = await medians({ small, large: () => read(many) }, ROUNDS);
    const [ratio, time] = [(10 * ms.large) / ms.small, `${ms.large.toFixed(0)} ms`];
    bench.report(`reading 50,000 tests / 5,000, ${name}`, ratio, { atMost: 12 }, time);
  }
}

async function timeOverhead(bench: Bench): Promise<void> {
  const suite = `const { test } = require("node:test");\n${lines(50, (at) => `test("case ${at}", () => {});`)}`;
  const checkout = project({
    [MODEL_PATH]: JSON.stringify({ version: 1, gates: [{ id: "test", runs: "npm test" }] }),
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    ...Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`test/${at}.test.js`, suite])),
  });
  const place = { cwd: checkout.root, env: (await bench.team()).agent.env };
  let edits = 0;
  const ms = await medians(
    {
      bare: () => execSync("npm test", { cwd: checkout.root, env: cleanEnv() }),
      gated() {
        checkout.write({ "src/a.ts": `edit ${edits++}` });
        const { stdout } = bench.cli(["gates", "run"], place);
        if (!stdout.includes("500 passed")) throw new Error(`The tests did not run: ${stdout}`);
      },
    },
    ROUNDS,
  );
  const added = ms.gated - ms.bare;
  bench.report(
    "added to 500 tests, harness unchanged / the larger of 5% and 0.5 s",
    added / Math.max(500, ms.bare / 20),
    { atMost: 1 },
    `${added.toFixed(0)} ms on ${ms.bare.toFixed(0)} ms`,
  );
}
