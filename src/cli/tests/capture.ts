// Gets a command's tests without changing the command. Variables in its environment load a shim
// into each runner that it starts, however deep, and the shim leaves the results in a folder.

import { existsSync, mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Step } from "../../core/gates/schedule.ts";
import { MIB } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import type { TestReport, TestResult } from "../../core/tests/results.ts";
import { withoutTerminalCodes } from "../../core/text.ts";
import type { Execution } from "../gates/execute.ts";
import { readEnd } from "../gates/logs.ts";
import type { Git } from "../git/git.ts";
import { processFolder } from "../scratch.ts";
import { cargoTestsIn } from "./cargo.ts";
import { afterRetry, type Found } from "./found.ts";
import { PytestCapture, pytestTests } from "./pytest.ts";
import { readReport } from "./read-report.ts";
import { reportOf, withinRequest, withoutFolder } from "./report.ts";
import { jvmTests, watchReports } from "./report-files.ts";
import { CAPTURE, type Channel, type RunFile } from "./shims/channel.ts";
import { RUNNERS, type Runner, summaryIn } from "./summaries.ts";

/** The build puts the shims beside the folder of the CLI's bundles. */
const SHIMS = join(import.meta.dirname, "..", "shims");
const JVM_BUILD = /\b(mvn[wd]?|gradlew?)\b|surefire|^> Task :/m;
/** How much of the output is searched for results, from its end. */
const MAX_OUTPUT_BYTES = 16 * MIB;
const MAX_ERROR_LENGTH = 500;

/** What a run's report to the service says of its tests. */
export interface CapturedTests {
  /** Null if the command gave no sign of running tests. */
  tests: TestReport | null;
  /** Why results are missing or cannot be read, as a clause. */
  report_error?: string;
}

interface Place {
  git: Git;
  root: string;
  step: Step;
  /** All that the command would be given without capture. */
  env: NodeJS.ProcessEnv;
}

/** Runs the gate's command, with these variables on top of its own. */
type Execute = (added: NodeJS.ProcessEnv) => Promise<Execution>;

/** A gate's run, with the tests in its `reports` or, if it has none, those that can be captured. */
export async function withTests(
  place: Place,
  execute: Execute,
): Promise<Execution & CapturedTests> {
  const { git, root, step } = place;
  if (!step.reports) return capture(place, execute, { askPytest: true });
  const read = watchReports(git, root, step.reports);
  return { ...(await execute({})), ...(await summedUp(place, read)) };
}

async function capture(
  place: Place,
  execute: Execute,
  { askPytest }: { askPytest: boolean },
): Promise<Execution & CapturedTests> {
  const { git, root, step, env } = place;
  const folder = mkdtempSync(join(processFolder(), "tests-"));
  // By the clock that dates files, which lags the system's.
  const sinceMs = statSync(folder).mtimeMs;
  const cwd = join(root, step.cwd ?? "");
  const pytest = new PytestCapture(folder, [cwd, root], `${step.runs} ${env.PYTEST_ADDOPTS}`);
  const added = {
    NODE_OPTIONS: `--require ${JSON.stringify(join(SHIMS, "preload.cjs"))} `,
    ...(askPytest && { PYTEST_ADDOPTS: `${pytest.options} ` }),
    ...((await usesGo(git, env)) && { PATH: join(SHIMS, "bin") + delimiter }),
  };

  const execution = await execute(variablesFor({ folder, added }, env));
  const log = readEnd(execution.log, MAX_OUTPUT_BYTES);
  const output = withoutTerminalCodes(log).replaceAll("\r\n", "\n");
  const reports = pytest.finish(output, sinceMs);
  if (askPytest && pytest.wasRefusedIn(output))
    return capture(place, execute, { askPytest: false });

  const tests = await summedUp(place, async () => {
    const runs = [...runFilesIn(folder), ...(await pytestRuns(place, reports))];
    if (pytest.hasStarted && reports.length === 0) runs.push({ runner: "pytest" });
    const isJvm = JVM_BUILD.test(step.runs) || JVM_BUILD.test(output);
    const found = [
      ...withRetries(runs.flatMap(({ found }) => found ?? [])),
      ...unreported(runs, output),
      ...cargoTestsIn(output),
      ...(isJvm ? jvmTests(root, sinceMs, output, execution.exit) : []),
    ];
    // Beside a runner that was heard, a summary may be one that its tests printed.
    return found.length > 0 ? found : RUNNERS.flatMap((one) => summaryIn(output, one) ?? []);
  });
  return { ...execution, ...tests };
}

function variablesFor(channel: Channel, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const added = Object.entries(channel.added);
  return {
    ...Object.fromEntries(added.map(([name, text]) => [name, text + (env[name] ?? "")])),
    [CAPTURE]: JSON.stringify(channel),
    PROOFHOUSE_NODE: process.execPath,
    // These mark a nested runner, and the gate's own is none, whatever started this program.
    PYTEST_CURRENT_TEST: undefined,
    NODE_TEST_CONTEXT: undefined,
  };
}

async function pytestRuns({ git, root, step }: Place, reports: string[]): Promise<RunFile[]> {
  if (reports.length === 0) return [];
  const locate = await locator(git, root, join(root, step.cwd ?? ""));
  return reports.map((report) => ({
    runner: "pytest",
    found: pytestTests(readReport(report, "pytest's report"), locate),
  }));
}

async function summedUp(
  { root, step }: Place,
  read: () => Promise<Found[]>,
): Promise<CapturedTests> {
  const clause = (text: string): string =>
    withoutFolder(root)(text).replace(/\.$/, "").slice(0, MAX_ERROR_LENGTH);
  try {
    const found = await read();
    if (found.length === 0) return { tests: null };
    const tests = withinRequest(reportOf(found, root));
    const [cut] = found.flatMap(({ cut = [] }) => cut);
    if (cut === undefined || (tests.total === 0 && step.allow_empty)) return { tests };
    const cause = `${cut} ended before it had reported its tests`;
    return { tests, report_error: clause(tests.total === 0 ? `no test ran: ${cause}` : cause) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { tests: null, report_error: clause(error.message) };
  }
}

/** A `go` on the PATH where there was none would itself change what a command does. */
async function usesGo(git: Git, { PATH = "" }: NodeJS.ProcessEnv): Promise<boolean> {
  if (!PATH.split(delimiter).some((folder) => existsSync(join(folder, "go")))) return false;
  return (await git.files()).some((file) => /(^|\/)go\.mod$/.test(file));
}

function runFilesIn(folder: string): RunFile[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

/** A runner that started and left no results either printed a summary, or was cut short. */
function unreported(runs: readonly RunFile[], output: string): Found[] {
  const silent = new Set(runs.filter(({ found }) => !found).map(({ runner }) => runner));
  return [...silent].map((runner) => {
    const isOnlyRun = !runs.some((run) => run.runner === runner && run.found);
    const hasSummary = isOnlyRun && RUNNERS.includes(runner as Runner);
    return (hasSummary && summaryIn(output, runner as Runner)) || { tests: [], cut: [runner] };
  });
}

/** A test that a later run has too was run again, as by `pytest || pytest --last-failed`. */
function withRetries(runs: readonly Found[]): Found[] {
  if (runs.length < 2) return [...runs];
  const tests = new Map<string, TestResult>();
  for (const run of runs) {
    const namesakes = new Map<string, number>();
    for (const test of run.tests) {
      const nth = (namesakes.get(test.id) ?? 0) + 1;
      namesakes.set(test.id, nth);
      // Go gives the file of a failure alone, and its ids need none.
      const key = `${nth} ${test.id} ${test.file?.endsWith(".go") ? "" : (test.file ?? "")}`;
      tests.set(key, afterRetry(tests.get(key), test));
    }
  }
  return [{ tests: [...tests.values()], cut: runs.flatMap(({ cut = [] }) => cut) }];
}

/** Finds a file from the gate's folder, from the root, or as the one path that ends so. */
async function locator(git: Git, root: string, cwd: string): Promise<(file: string) => string> {
  const files = await git.files();
  const known = new Map<string, string>();
  const locate = (file: string): string => {
    const near = [join(cwd, file), join(root, file)].find(existsSync);
    const [only, other] = near ? [near] : files.filter((path) => path.endsWith(`/${file}`));
    return only && !other ? only : file;
  };
  return (file) => {
    const path = known.get(file) ?? locate(file);
    known.set(file, path);
    return path;
  };
}
