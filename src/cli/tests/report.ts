import { realpathSync } from "node:fs";
import { isAbsolute, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { sha256Hex } from "../../core/digest.ts";
import { MIB } from "../../core/limits.ts";
import {
  MAX_LISTED_TESTS,
  MAX_RUN_BYTES,
  MAX_TEST_ID_LENGTH,
  MAX_TEST_MESSAGE_LENGTH,
  type TestReport,
  type TestResult,
  withStatus,
} from "../../core/tests/results.ts";
import { byteLength, withoutTerminalCodes } from "../../core/text.ts";
import { countOf, type Found } from "./found.ts";

/** A stack frame in a runtime, a runner or a library, which says nothing of the failure. */
const FOREIGN_FRAME =
  /^\s*at .*(node_modules|\bnode:|<anonymous>\)|\b(org\.junit|java\.base|org\.testng)\b)/;

/** One report, which reads the same wherever `root` is, and in which no two tests share an id. */
export function reportOf(found: readonly Found[], root: string): TestReport {
  const relative = withoutFolder(root);
  const seen = new Map<string, number>();
  const tests = found
    .flatMap(({ tests }) => tests)
    .map((test) => {
      const name = relative(test.id).replace(/\s+/g, " ").trim();
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      return tidy(test, count > 1 ? `${name} (#${count})` : name, relative);
    });
  const [passed = 0, failed = 0, skipped = 0] = (["passed", "failed", "skipped"] as const).map(
    (status) =>
      found.reduce((sum, { unlisted }) => sum + (unlisted?.[status] ?? 0), countOf(status, tests)),
  );
  return { total: passed + failed + skipped, passed, failed, skipped, tests };
}

/** The report with as many of its tests as one request holds, failures first. The counts stay. */
export function withinRequest(report: TestReport): TestReport {
  const { tests } = report;
  let room = MAX_RUN_BYTES - MIB;
  if (tests.length <= MAX_LISTED_TESTS && byteLength(JSON.stringify(tests)) <= room) return report;

  const others = tests.filter(({ status }) => status !== "failed");
  const fitting = [...withStatus("failed", tests), ...others]
    .slice(0, MAX_LISTED_TESTS)
    .filter((test) => {
      room -= byteLength(JSON.stringify(test)) + 1;
      return room >= 0;
    });
  return { ...report, tests: fitting };
}

/** Makes the paths in a text relative to a folder. */
export function withoutFolder(folder: string): (text: string) => string {
  const real = realpathSync(folder);
  if (real === sep) return (text) => text;
  const prefixes = [`${pathToFileURL(real)}/`, real + sep, folder + sep];
  return (text) => prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ""), text);
}

function tidy(test: TestResult, id: string, relative: (text: string) => string): TestResult {
  const { status, line = 0, duration_ms = Number.NaN, message, flaky } = test;
  const file = test.file && relative(test.file).replaceAll("\\", "/").replace(/^\.\//, "");
  const isPlaced = file && !isAbsolute(file) && file.length <= MAX_TEST_ID_LENGTH;
  return {
    id: id.length > MAX_TEST_ID_LENGTH ? shortened(id) : id,
    status,
    file: isPlaced ? file : undefined,
    line: isPlaced && Number.isSafeInteger(line) && line > 0 ? line : undefined,
    duration_ms: Number.isFinite(duration_ms) ? Math.round(duration_ms) : undefined,
    message: status === "failed" && message ? tidyMessage(relative(message)) : undefined,
    flaky,
  };
}

/** The digest keeps apart two ids that start alike. */
function shortened(id: string): string {
  return `${id.slice(0, MAX_TEST_ID_LENGTH - 20).toWellFormed()}… ${sha256Hex(id).slice(0, 12)}`;
}

function tidyMessage(message: string): string | undefined {
  const lines = withoutTerminalCodes(message).split(/\r\n?|\n/);
  const text = lines
    .filter((line) => line.trim() && !FOREIGN_FRAME.test(line))
    .join("\n")
    .trim();
  if (text.length <= MAX_TEST_MESSAGE_LENGTH) return text || undefined;
  return `${text.slice(0, MAX_TEST_MESSAGE_LENGTH - 1).toWellFormed()}…`;
}
