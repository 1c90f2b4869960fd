import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { TestResult } from "../../../core/tests/results.ts";
import { idOf, messageOf } from "../found.ts";
import { type Channel, startRun, writeRun } from "./channel.ts";

// The parts of vitest that are read here, which every major version has.

interface Failure {
  message?: string;
  stack?: string;
  diff?: string;
}

interface Task {
  name: string;
  filepath?: string;
  projectName?: string;
  tasks?: Task[];
  fails?: boolean;
  location?: { line: number };
  result?: { state: string; duration?: number; retryCount?: number; errors?: Failure[] };
}

interface Vitest {
  config: { dangerouslyIgnoreUnhandledErrors?: boolean };
  state: { getFiles(): Task[]; getUnhandledErrors(): Failure[] };
}

type Reporters = Record<string, { prototype: { onInit?(vitest: Vitest): unknown } }>;

/**
 * Reads vitest's state as it exits, having met it through whichever of its own reporters is in use.
 * `--reporter` would replace those that are configured.
 */
export async function watchVitest(channel: Channel, script: string): Promise<void> {
  let hasMet = false;
  function meet(vitest: Vitest): void {
    if (hasMet) return;
    hasMet = true;
    const file = startRun(channel, "vitest");
    process.prependOnceListener("exit", () => {
      writeRun(file, { runner: "vitest", found: { tests: testsOf(vitest) } });
    });
  }

  const { resolve } = createRequire(script);
  const reportersIn = async (id: string): Promise<Reporters | undefined> =>
    (await import(pathToFileURL(resolve(id)).href)).ReportersMap;
  const reporters = (await reportersIn("vitest/node")) ?? (await reportersIn("vitest/reporters"));
  for (const { prototype } of Object.values(reporters ?? {})) {
    const { onInit } = prototype;
    prototype.onInit = function (vitest) {
      meet(vitest);
      return onInit?.call(this, vitest);
    };
  }
}

function testsOf({ state, config }: Vitest): TestResult[] {
  const tests = state.getFiles().flatMap((file) => {
    const { filepath = file.name, projectName } = file;
    return testsIn(file, idOf(filepath, projectName && `[${projectName}]`), filepath);
  });
  const errors = config.dangerouslyIgnoreUnhandledErrors ? [] : state.getUnhandledErrors();
  if (errors.length === 0) return tests;
  return [...tests, { id: "(unhandled errors)", status: "failed", message: describe(errors) }];
}

function testsIn(task: Task, id: string, file: string): TestResult[] {
  const { tasks, fails, location, result } = task;
  const hasFailed = result?.state === "fail";
  const hasPassed = result?.state === "pass" && !fails;
  const test: TestResult = {
    id,
    status: hasPassed ? "passed" : hasFailed ? "failed" : "skipped",
    file,
    line: location?.line,
    duration_ms: result?.duration,
    message: hasFailed ? describe(result.errors ?? []) : undefined,
    flaky: (hasPassed && Boolean(result.retryCount)) || undefined,
  };
  if (!tasks) return [test];
  const inner = tasks.flatMap((child) => testsIn(child, idOf(id, child.name), file));
  // A file or a suite has errors of its own when it cannot be loaded, or a hook fails.
  return hasFailed && result.errors?.length ? [...inner, test] : inner;
}

function describe(errors: readonly Failure[]): string {
  return errors
    .map(({ message, stack, diff = "" }) => `${messageOf(message, stack) ?? ""}\n${diff}`)
    .join("\n");
}
