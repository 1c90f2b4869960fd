import type { ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { MAX_OUTPUT_TAIL, NOT_FOUND } from "../../core/gates/run.ts";
import { MIB } from "../../core/limits.ts";
import { envWithoutRepository } from "../child-env.ts";
import { HAS_GROUPS, tether } from "../tether.ts";
import { readEnd } from "./logs.ts";

/** A server that the command left running may hold its output open for ever. */
const DRAIN_MS = 1000;
/** More than a pipe can hold when the command exits. */
const DRAIN_BYTES = 2 * MIB;
const GRACE_SECONDS = 2;
/** As the `timeout` program reports it. */
const TIMED_OUT = 124;
/** The longest that `setTimeout` can wait. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Execution {
  exit: number;
  /** The end of what it printed. */
  output: string;
  duration_ms: number;
  /** The file that has all that it printed. */
  log: string;
  timedOut: boolean;
}

/** Where output is shown as it comes: `stderr` takes all of it, as under `--json`. */
export type Echo = "both" | "stderr" | "none";

export interface ExecuteOptions {
  cwd?: string;
  /** Added to this process's own environment. */
  env?: NodeJS.ProcessEnv;
  timeoutSeconds?: number;
  /** The file to keep its output in. */
  log: string;
  echo: Echo;
}

/** Runs a shell command, or a program with its arguments. Its processes end when the CLI does. */
export async function execute(
  words: readonly string[],
  options: ExecuteOptions,
): Promise<Execution> {
  const log = openSync(options.log, "w+");
  try {
    const ending = await runInto(log, words, options);
    // A character takes at most three bytes for each unit of a string's length.
    const output = readEnd(options.log, 3 * (MAX_OUTPUT_TAIL + 1)).slice(-MAX_OUTPUT_TAIL);
    return { ...ending, output, log: options.log };
  } finally {
    closeSync(log);
  }
}

async function runInto(
  log: number,
  [program = "", ...args]: readonly string[],
  { cwd, env, timeoutSeconds, echo }: ExecuteOptions,
): Promise<Omit<Execution, "output" | "log">> {
  const stdout = { both: process.stdout, stderr: process.stderr, none: undefined }[echo];
  const stderr = stdout && process.stderr;
  const remark = (text: string): void => {
    writeFileSync(log, `proofhouse: ${text}\n`);
    stderr?.write(`proofhouse: ${text}\n`);
  };

  const started = performance.now();
  // On Windows `npm` and its like are `.cmd` files, which Node's own `spawn` does not start.
  const child = spawn(program, args, {
    cwd,
    env: { ...envWithoutRepository(), ...env },
    shell: args.length === 0,
    detached: HAS_GROUPS,
    // With no stdin, a test runner cannot sit in watch mode waiting for a key.
    stdio: ["ignore", "pipe", "pipe"],
  }) as ChildProcessByStdio<null, Readable, Readable>;
  if (child.pid === undefined) {
    const [error] = await once(child, "error");
    remark(cwd && !existsSync(cwd) ? `There is no folder ${cwd}.` : error.message);
    return { exit: NOT_FOUND, duration_ms: 0, timedOut: false };
  }

  const processes = tether(child.pid, { group: true, graceSeconds: GRACE_SECONDS });
  let timedOut = false;
  const timer = setTimeout(
    () => {
      timedOut = true;
      processes.end();
    },
    Math.min((timeoutSeconds ?? Number.POSITIVE_INFINITY) * 1000, MAX_TIMER_MS),
  );

  const exited = once(child, "exit");
  const relayed = Promise.all([
    relay(child.stdout, log, stdout, exited),
    relay(child.stderr, log, stderr, exited),
  ]);
  try {
    // Relaying fails if the disk is full.
    const [code, signal] = await Promise.race([exited, relayed.then(() => exited)]);
    const duration_ms = Math.round(performance.now() - started);
    clearTimeout(timer);
    await Promise.race([relayed, sleep(DRAIN_MS, undefined, { ref: false })]);
    if (timedOut) remark(`It was stopped after its timeout of ${timeoutSeconds} s.`);
    // A signal is reported as a shell would.
    const exit = code ?? 128 + constants.signals[signal as NodeJS.Signals];
    return { exit: timedOut ? TIMED_OUT : exit, duration_ms, timedOut };
  } finally {
    clearTimeout(timer);
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    if (child.exitCode === null && child.signalCode === null) processes.end();
    else processes.release();
  }
}

/** Holds the command to the pace of whoever reads our output. One who has left holds nothing up. */
function relay(
  from: Readable,
  log: number,
  to: Writable | undefined,
  exited: Promise<unknown>,
): Promise<void> {
  // What is still in the pipe at exit must reach the log, however slow the reader.
  let mayQueue = 0;
  exited.then(() => {
    mayQueue = DRAIN_BYTES;
    from.resume();
  });
  return new Promise((resolve, reject) => {
    from.on("close", resolve).on("error", reject);
    from.on("data", (chunk: Buffer) => {
      try {
        writeFileSync(log, chunk);
      } catch (error) {
        from.destroy(error as Error);
      }
      if (!to) return;
      to.write(chunk, () => from.resume());
      if (to.writableLength > mayQueue) from.pause();
    });
  });
}
