import type { TestResult } from "../../../core/tests/results.ts";
import { afterRetry, idOf } from "../found.ts";

/** One line of `go test -json`, as `go doc test2json` describes it. */
export interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  Elapsed?: number;
  /** Of a build's output, which `FailedBuild` then refers to. */
  ImportPath?: string;
  FailedBuild?: string;
}

/** One run of one package's tests. */
export interface GoPackage {
  name: string;
  tests: TestResult[];
  /** What it printed outside its tests. */
  output: string;
}

interface OpenPackage extends Omit<GoPackage, "tests"> {
  /** What each test that has not ended has printed. */
  running: Map<string, string>;
  ended: Map<string, TestResult>;
}

const STATUSES = new Map<string, TestResult["status"]>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);
const FRAMING = /^\s*(=== [A-Z]+ |--- (PASS|FAIL|SKIP): )/;
/** Before Go 1.24, a package that does not compile gets this plain line and no event. */
const UNBUILT = /^FAIL\s+(\S+) \[(?:build|setup) failed\]\s*$/;

export function readGo(text: string): TestResult[] {
  const reader = new GoReader();
  for (const [at, line] of text.split("\n").entries()) {
    const event = goEventIn(line);
    if (event) reader.add(event);
    // With `2>&1`, the compiler's own lines come between the events.
    else if (line.trimStart().startsWith("{")) {
      throw new Error(`line ${at + 1} is no event of go test.`);
    }
  }
  const [unfinished] = reader.unfinished();
  if (unfinished !== undefined) throw new Error(`package ${unfinished} has no result.`);

  // A package that comes twice was run again, as `gotestsum --rerun-fails` does.
  const tests = new Map<string, TestResult>();
  for (const test of reader.packages.flatMap(({ tests }) => tests)) {
    tests.set(test.id, afterRetry(tests.get(test.id), test));
  }
  return [...tests.values()];
}

export function goEventIn(line: string): GoEvent | undefined {
  const unbuilt = UNBUILT.exec(line)?.[1];
  if (unbuilt) return { Action: "fail", Package: unbuilt, Output: `${line}\n` };
  try {
    const event = JSON.parse(line);
    return typeof event.Action === "string" ? event : undefined;
  } catch {
    return undefined;
  }
}

/** Gathers events, in which packages and parallel tests are interleaved. */
export class GoReader {
  readonly packages: GoPackage[] = [];
  readonly #open = new Map<string, OpenPackage>();
  readonly #builds = new Map<string | undefined, string>();

  add(event: GoEvent): void {
    const { Action, Package: name = "", Test, Output = "", ImportPath } = event;
    if (Action.startsWith("build-")) {
      this.#builds.set(ImportPath, (this.#builds.get(ImportPath) ?? "") + Output);
      return;
    }
    const open = this.#open.get(name) ?? newPackage(name);
    this.#open.set(name, open);
    const status = STATUSES.get(Action);

    if (Test === undefined) {
      open.output += Output;
      if (status) this.#close(open, status, this.#builds.get(event.FailedBuild));
    } else if (status) {
      end(open, Test, status, event.Elapsed);
    } else if (Action === "run" || open.running.has(Test)) {
      open.running.set(Test, (open.running.get(Test) ?? "") + (FRAMING.test(Output) ? "" : Output));
    }
  }

  unfinished(): string[] {
    return [...this.#open.keys()];
  }

  #close(open: OpenPackage, status: TestResult["status"], buildOutput = ""): void {
    const { name, output, running, ended } = open;
    // A timeout or a crash leaves tests with no event of their own, and a benchmark has none.
    for (const test of running.keys()) end(open, test, status);
    const tests = [...ended.values()];
    if (status === "failed" && !tests.some((test) => test.status === "failed")) {
      tests.push({ id: name, status, message: buildOutput + output });
    }
    this.packages.push({ name, tests, output });
    this.#open.delete(name);
  }
}

function newPackage(name: string): OpenPackage {
  return { name, output: "", running: new Map(), ended: new Map() };
}

function end(open: OpenPackage, test: string, status: TestResult["status"], seconds = 0): void {
  const message = status === "failed" ? open.running.get(test) : undefined;
  open.running.delete(test);
  // Under `-count`, one failure is a failure.
  if (open.ended.get(test)?.status === "failed") return;
  open.ended.set(test, { id: idOf(open.name, test), status, duration_ms: seconds * 1000, message });
}
