import Module from "node:module";
import type { TestResult } from "../../../core/tests/results.ts";
import { idOf } from "../found.ts";
import { type Channel, leaveChannel, startRun, writeRun } from "./channel.ts";

/** The parts of jest's results that are read here. */
interface FileResult {
  testFilePath: string;
  failureMessage?: string | null;
  testExecError?: { message?: string };
  testResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    duration?: number | null;
    failureMessages: string[];
    invocations?: number;
    failing?: boolean;
  }[];
}

interface Core {
  runCLI(...args: unknown[]): Promise<{ results: { testResults: FileResult[] } }>;
}

type Load = (request: string, ...rest: unknown[]) => unknown;

/**
 * Reads what jest's `runCLI` gives its caller. Every flag for this has a side effect: `--reporters`
 * replaces those that are configured, and `--json` drops the coverage table.
 */
export function watchJest(channel: Channel): void {
  const loader = Module as unknown as { _load: Load };
  const load = loader._load;
  let file: string | undefined;

  loader._load = function (request, ...rest) {
    const loaded = load.call(this, request, ...rest);
    if (request !== "@jest/core") return loaded;
    const runCLI: Core["runCLI"] = async (...args) => {
      // A test that runs jest within this process is not the gate's.
      if (file) return (loaded as Core).runCLI(...args);
      leaveChannel(channel);
      file = startRun(channel, "jest");
      const ran = await (loaded as Core).runCLI(...args);
      writeRun(file, {
        runner: "jest",
        found: { tests: ran.results.testResults.flatMap(testsOf) },
      });
      return ran;
    };
    return { __esModule: true, ...(loaded as Core), runCLI };
  };
}

function testsOf(result: FileResult): TestResult[] {
  const { testFilePath: file, testResults, testExecError, failureMessage } = result;
  const tests = testResults.map((test): TestResult => {
    const { ancestorTitles, title, duration, failureMessages, invocations = 1 } = test;
    const hasPassed = test.status === "passed" && !test.failing;
    return {
      id: idOf(file, ...ancestorTitles, title),
      status: hasPassed ? "passed" : test.status === "failed" ? "failed" : "skipped",
      file,
      duration_ms: duration ?? undefined,
      message: failureMessages.join("\n"),
      flaky: (hasPassed && invocations > 1) || undefined,
    };
  });
  if (!testExecError) return tests;
  const message = failureMessage ?? testExecError.message;
  return [...tests, { id: file, status: "failed", file, message }];
}
