import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { TestEvent } from "node:test/reporters";
import type { TestResult } from "../../../core/tests/results.ts";
import { type Found, idOf, messageOf } from "../found.ts";
import { RUN_FILE, writeRun } from "./channel.ts";

type Ending = Extract<TestEvent, { type: "test:pass" | "test:fail" }>;

/** A reporter for `node --test`. It prints nothing. */
export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const runFile = process.env[RUN_FILE] ?? "";
  const run = new NodeRun();
  // Under `--test-force-exit` the events never end.
  process.once("exit", () => {
    writeRun(runFile, { runner: "node:test", found: run.found(textOf(`${runFile}.ended`)) });
  });
  for await (const event of events) run.add(event);
}

class NodeRun {
  readonly #tests: TestResult[] = [];
  /** The names of the suites that are being reported, by depth. */
  readonly #path: string[] = [];
  /** The files that passed without reporting a test. */
  readonly #silent: string[] = [];
  /** For each file, how many of its tests have been declared and have no result. */
  readonly #pending = new Map<string, number>();
  readonly #stderr = new Map<string, string>();

  add(event: TestEvent): void {
    if (event.type === "test:start") this.#path[event.data.nesting] = event.data.name;
    if (event.type === "test:enqueue" && !isFile(event.data)) this.#count(event.data.file, 1);
    if (event.type === "test:pass" || event.type === "test:fail") this.#end(event);
    if (event.type === "test:stderr") {
      const file = resolve(event.data.file);
      this.#stderr.set(file, ((this.#stderr.get(file) ?? "") + event.data.message).slice(-4000));
    }
  }

  /** `ended` lists the files whose processes ran out of work, and so were not cut short. */
  found(ended: string): Found {
    const hasEnded = new Set(ended.split("\n"));
    const tests = [...this.#tests];
    const cut = [...this.#pending].flatMap(([file, count]) =>
      count > 0 && !hasEnded.has(file) ? file : [],
    );
    // Node counts each of these as a test that passed. A script of plain assertions is one.
    for (const file of this.#silent) {
      const source = textOf(file);
      if (!/["']node:test["']/.test(source)) {
        const isTest = hasEnded.has(file) && /\bassert\b/.test(source);
        if (isTest) tests.push({ id: file, status: "passed", file });
      } else if (!hasEnded.has(file) && !process.execArgv.includes("--test-force-exit")) {
        cut.push(file);
      }
    }
    return { tests, cut };
  }

  #count(file: string | undefined, change: number): void {
    if (file) this.#pending.set(file, (this.#pending.get(file) ?? 0) + change);
  }

  #end({ type, data }: Ending): void {
    const { name, nesting, line, details, skip, todo } = data;
    const error = type === "test:fail" ? (data.details.error as Failure) : undefined;
    if (isFile(data)) {
      const file = resolve(name);
      const message = this.#stderr.get(file) ?? error?.message;
      if (error) this.#tests.push({ id: file, status: "failed", file, message });
      else this.#silent.push(file);
      return;
    }

    const { file } = data;
    this.#count(file, -1);
    const isSkipped = skip !== undefined || todo !== undefined;
    const failedItself = error && error.failureType !== "subtestsFailed";
    // A skipped suite does not name its tests, so it stands for them.
    if (details.type === "suite" && !failedItself && skip === undefined) return;
    const isExpected = (data as { expectFailure?: unknown }).expectFailure && !error;
    this.#tests.push({
      id: idOf(file, ...this.#path.slice(0, nesting), name),
      status: isSkipped || isExpected ? "skipped" : error ? "failed" : "passed",
      file,
      line,
      duration_ms: details.duration_ms,
      message: error && messageOf(error.cause?.message ?? error.message, error.cause?.stack),
    });
  }
}

interface Failure {
  message: string;
  failureType?: string;
  cause?: { message?: string; stack?: string };
}

/** Node reports a file as a test when it has none, or fails outside them. */
function isFile({
  name,
  nesting,
  file,
}: {
  name: string;
  nesting: number;
  file?: string;
}): boolean {
  return nesting === 0 && (file === undefined ? existsSync(name) : resolve(name) === file);
}

function textOf(file: string): string {
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}
