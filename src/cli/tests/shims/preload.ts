// Loaded into every Node process that a gate starts. It does nothing unless that is a test runner.

import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";
import {
  type Channel,
  leaveChannel,
  openChannel,
  RUN_FILE,
  removeFrom,
  startRun,
} from "./channel.ts";
import { watchJest } from "./jest.ts";
import { watchVitest } from "./vitest.ts";

const VITEST = /\/vitest\/(vitest\.mjs|dist\/cli\.js)$/;
const JEST = /\/(jest(-cli)?\/bin\/jest\.js|scripts\/test\.js)$/;
/** Their results are not captured, but the runners that their tests start must not be either. */
const OTHER_RUNNERS = /\/node_modules\/(mocha|ava|tap|tape|jasmine|playwright|@playwright\/test)\//;
/** With these a runner runs no test, and is not meant to. */
const NO_RUN =
  /^(-h|-v|--(help|version|init|clear-?cache|list-?tests|list-?tags|show-?config|merge-?reports))/i;
const VITEST_COMMANDS = ["list", "bench", "init", "doctor", "complete"];

if (isMainThread) start();

function start(): void {
  const channel = openChannel();
  const runFile = process.env[RUN_FILE];
  if (process.env.NODE_TEST_CONTEXT && runFile) watchTestFile(runFile);
  if (!channel) return;

  const [, entry = "", ...args] = process.argv;
  const script = (existsSync(entry) ? realpathSync(entry) : entry).replace(/\\/g, "/");
  if (process.execArgv.includes("--test")) rerunWithReporter(channel);
  else if (OTHER_RUNNERS.test(script)) leaveChannel(channel);
  else if (args.some((arg) => NO_RUN.test(arg))) return;
  else if (VITEST.test(script)) startVitest(channel, script, args[0]);
  else if (JEST.test(script)) watchJest(channel);
  else if (!process.env.NODE_TEST_CONTEXT) watchForEarlyExit(channel);
}

/**
 * Node has read its flags by now, so it is started again with one more reporter. Flags in
 * `NODE_OPTIONS` would not do: Node exits with 1 unless every reporter has a destination, and only
 * here can the command's own be seen.
 */
function rerunWithReporter(channel: Channel): void {
  const { execPath, execArgv, argv, env } = process;
  // The test files load this module too, to say how they ended.
  leaveChannel(channel, "NODE_OPTIONS");
  const flags = [...execArgv, ...(env.NODE_OPTIONS ?? "").split(" ")];
  const count = (flag: string): number => flags.filter((one) => one.split("=")[0] === flag).length;
  const mayHaveOthers = flags.some((flag) => /^--.*config-file/.test(flag));
  if (mayHaveOthers || !process.allowedNodeEnvironmentFlags.has("--test-reporter")) return;

  const usual = process.stdout.isTTY || Number.parseInt(process.versions.node, 10) >= 23;
  const added = [
    ...(count("--test-reporter") === 0 ? [`--test-reporter=${usual ? "spec" : "tap"}`] : []),
    ...(count("--test-reporter-destination") === 0 ? ["--test-reporter-destination=stdout"] : []),
    `--test-reporter=${pathToFileURL(join(import.meta.dirname, "node-reporter.mjs"))}`,
    "--test-reporter-destination=stdout",
  ];
  const { status, signal } = spawnSync(execPath, [...execArgv, ...added, ...argv.slice(1)], {
    stdio: "inherit",
    env: { ...env, [RUN_FILE]: startRun(channel, "node:test") },
  });
  if (signal) process.kill(process.pid, signal);
  process.exit(status ?? 1);
}

/** To `node --test`, a file that calls `process.exit(0)` has passed. This notes those that did not. */
function watchTestFile(runFile: string): void {
  delete process.env[RUN_FILE];
  const self = join(import.meta.dirname, "preload.cjs");
  removeFrom("NODE_OPTIONS", `--require ${JSON.stringify(self)} `);
  const file = process.argv[1];
  process.once("beforeExit", () => {
    try {
      appendFileSync(`${runFile}.ended`, `${file}\n`);
    } catch {
      // Under Node's permission model, the file is taken to have ended early if it has no tests.
    }
  });
}

/** The same for a file of node:test that is run as a plain script. */
function watchForEarlyExit(channel: Channel): void {
  let hasEnded = false;
  process.once("beforeExit", () => {
    hasEnded = true;
  });
  process.once("exit", (code) => {
    const loaded = (process as { moduleLoadList?: string[] }).moduleLoadList;
    const isCut = code === 0 && !hasEnded && loaded?.includes("NativeModule test");
    if (isCut) startRun(channel, "node:test");
  });
}

function startVitest(channel: Channel, script: string, command = ""): void {
  leaveChannel(channel);
  if (VITEST_COMMANDS.includes(command)) return;
  // A vitest that is laid out otherwise runs as ever, and its summary is read.
  watchVitest(channel, script).catch(() => {});
}
