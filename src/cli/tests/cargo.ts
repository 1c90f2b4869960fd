import type { TestResult } from "../../core/tests/results.ts";
import { countOf, type Found, idOf } from "./found.ts";

/** Cargo names each test program on stderr. The hash in its file's name is left out. */
const PROGRAM =
  /^ +(?:Running (?:unittests )?(\S+) \(.*[/\\](\w+)-\w+(?:\.exe)?\)|Doc-tests (\S+))$/gm;
const START = /^running \d+ tests?$/m;
const TEST = /^test (.+) \.\.\. (ok|FAILED|ignored)\b/gm;
const RESULT = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/gm;
const FAILURE = /^---- (.+) stdout ----$/m;
const PANIC = /panicked at (\S+\.rs):(\d+):/;

const STATUSES: Record<string, TestResult["status"]> = { ok: "passed", ignored: "skipped" };

/** The tests in what `cargo test` printed, which is all that it offers on a stable toolchain. */
export function cargoTestsIn(output: string): Found[] {
  const runs = output.split(START).slice(1);
  if (runs.length === 0) return [];
  const programs = [...output.matchAll(PROGRAM)].map(([, source, target, documented]) =>
    documented ? idOf(documented, "doc") : idOf(target, source),
  );
  // Paired by order, since two pipes keep none between them. A program with a harness of its own
  // spoils the pairing.
  return runs.map((run, at) => foundIn(run, programs.length === runs.length ? programs[at] : ""));
}

function foundIn(run: string, program: string | undefined): Found {
  const [, ...blocks] = (run.split(/^failures:\n {4}\S/m)[0] ?? "").split(FAILURE);
  const messages = new Map<string, string>();
  for (let at = 0; at < blocks.length; at += 2) {
    messages.set(blocks[at] ?? "", blocks[at + 1] ?? "");
  }
  const statuses = new Map<string, TestResult["status"]>();
  for (const [, name = "", word = ""] of run.matchAll(TEST)) {
    statuses.set(
      name.replace(/ - (should panic|compile( fail)?)$/, ""),
      STATUSES[word] ?? "failed",
    );
  }
  const [result] = [...run.matchAll(RESULT)].slice(-1);
  const [passed = 0, failed = 0, ignored = 0, measured = 0] = result?.slice(1).map(Number) ?? [];
  // With `--quiet`, a failure's output is the only place that names it.
  if (failed > 0) for (const name of messages.keys()) statuses.set(name, "failed");

  const tests = [...statuses].map(([name, status]) =>
    testOf(program, name, status, messages.get(name)),
  );
  if (!result) return { tests, cut: [program || "a test program"] };
  const rest = (status: TestResult["status"], count: number): number =>
    Math.max(0, count - countOf(status, tests));
  const unlisted = {
    passed: rest("passed", passed + measured),
    failed: rest("failed", failed),
    skipped: rest("skipped", ignored),
  };
  return { tests, unlisted };
}

function testOf(
  program: string | undefined,
  name: string,
  status: TestResult["status"],
  output = "",
): TestResult {
  const [, file, line] = PANIC.exec(output) ?? [];
  // A documentation test is named by its line, which any edit above it moves.
  const id = idOf(program, name.replace(/ \(line \d+\)$/, ""));
  const message = output.replace(/^note: run with `RUST_BACKTRACE.*$/m, "");
  return { id, status, file, line: Number(line), message };
}
