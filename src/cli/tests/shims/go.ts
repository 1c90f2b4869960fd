// Stands in for `go test`. It asks for JSON, and prints what the command would have printed.
// `GOFLAGS=-json` would not do: it replaces the output, and reaches `go list` and nested runs too.

import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type GoEvent, type GoPackage, GoReader, goEventIn } from "../formats/go.ts";
import type { Found } from "../found.ts";
import { type Channel, leaveChannel, openChannel, startRun, writeRun } from "./channel.ts";

/** With these it runs no test, or prints what JSON would garble. */
const NOT_TESTING = ["c", "n", "h", "help", "list", "bench", "fuzz"];
const PROGRESS = /^=== (RUN|PAUSE|CONT|NAME) /;

const args = process.argv.slice(2);
const hasFlag = (name: string): boolean =>
  [...args, ...(process.env.GOFLAGS ?? "").split(" ")].some((arg) =>
    new RegExp(`^--?(test\\.)?${name}(=(?!false)|$)`).test(arg),
  );

function runTests(channel: Channel): void {
  const file = startRun(channel, "go test");
  const reader = new GoReader();
  const print = hasFlag("json") ? undefined : printer(hasFlag("v"));
  const child = spawn("go", ["test", "-json", ...args.slice(1)], {
    stdio: ["inherit", "pipe", "inherit"],
  });
  createInterface({ input: child.stdout }).on("line", (line) => {
    const event = goEventIn(line);
    if (event) reader.add(event);
    if (event && print) print(event);
    else process.stdout.write(`${line}\n`);
  });
  process.stdout.on("error", () => {});
  child.on("close", (code) => {
    process.exitCode = code ?? 1;
    const found = reader.packages.map(foundIn);
    const cut = [...reader.unfinished(), ...found.flatMap(({ cut = [] }) => cut)];
    writeRun(file, { runner: "go test", found: { tests: found.flatMap((f) => f.tests), cut } });
  });
}

/** Without `-v`, go prints a package's last line, and the rest only of what failed. */
function printer(isVerbose: boolean): (event: GoEvent) => void {
  const held = new Map<string | undefined, GoEvent[]>();
  return (event) => {
    const { Action, Package, Test, Output = "" } = event;
    if (Action === "build-output") return void process.stderr.write(Output);
    if (isVerbose) return void process.stdout.write(Output);
    const events = held.get(Package) ?? [];
    held.set(Package, events);
    events.push(event);
    if (Test !== undefined || !["pass", "fail", "skip"].includes(Action)) return;

    held.delete(Package);
    const quiet = new Set(events.filter((e) => /^(pass|skip)$/.test(e.Action)).map((e) => e.Test));
    const lines = events
      .filter(({ Test }) => Test === undefined || !quiet.has(Test))
      .flatMap(({ Output }) => (Output && !PROGRESS.test(Output) ? Output : []));
    process.stdout.write((Action === "fail" ? lines : lines.slice(-1)).join(""));
  };
}

function foundIn({ name, tests, output }: GoPackage): Found {
  if (tests.length === 0) {
    // A `TestMain` may decline to run its tests. Without one, an `init` has ended the program.
    const isSilent = /^ok\s/m.test(output) && !/^PASS$/m.test(output);
    return { tests, cut: isSilent && !hasTestMain(name) ? [name] : [] };
  }
  const folder = tests.some(({ message }) => message) ? folderOf(name) : "";
  return {
    tests: tests.map((test) => {
      const [, file, line] = /^\s+(\w[\w.-]*_test\.go):(\d+):/m.exec(test.message ?? "") ?? [];
      return folder && file ? { ...test, file: join(folder, file), line: Number(line) } : test;
    }),
  };
}

function hasTestMain(name: string): boolean {
  const folder = folderOf(name);
  const files = folder ? readdirSync(folder).filter((file) => file.endsWith("_test.go")) : [];
  return files.some((file) => readFileSync(join(folder, file), "utf8").includes("func TestMain("));
}

function folderOf(name: string): string {
  const { stdout } = spawnSync("go", ["list", "-e", "-find", "-f", "{{.Dir}}", name]);
  return String(stdout ?? "").trim();
}

const channel = openChannel();
if (channel) leaveChannel(channel);
if (channel && !NOT_TESTING.some(hasFlag)) runTests(channel);
else process.exitCode = spawnSync("go", args, { stdio: "inherit" }).status ?? 1;
