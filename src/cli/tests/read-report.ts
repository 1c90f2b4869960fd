import { MIB } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import type { TestResult } from "../../core/tests/results.ts";
import { withoutTerminalCodes } from "../../core/text.ts";
import { readText } from "../input.ts";
import { readGo } from "./formats/go.ts";
import { readJunit } from "./formats/junit.ts";
import { readTap } from "./formats/tap.ts";
import { readTrx } from "./formats/trx.ts";
import { parseXml } from "./formats/xml.ts";

export const MAX_REPORT_BYTES = 64 * MIB;

const FORMATS = [
  { name: "XML", sign: /^\s*</, read: readXml },
  { name: "go test -json output", sign: /^[ \t]*\{.*"Action" ?:/m, read: readGo },
  { name: "TAP", sign: /^(TAP version \d+|1\.\.\d+|(not )?ok \d+|Bail out!)/m, read: readTap },
];

/** The tests in a report, whose format is told by its content. `name` is what errors call it. */
export function readReport(path: string, name = path): TestResult[] {
  return parseReport(readText(path, MAX_REPORT_BYTES), name);
}

export function parseReport(content: string, name: string): TestResult[] {
  const refusal = (cause: string): Problem => Problem.invalid("report-invalid", `${name} ${cause}`);
  // XML forbids colour codes, which runners copy from their messages all the same.
  const text = withoutTerminalCodes(content).replaceAll("\r\n", "\n");
  if (!text.trim()) throw refusal("is empty.");
  const format = FORMATS.find(({ sign }) => sign.test(text));
  if (!format) throw refusal("is not JUnit XML, TRX, TAP or go test -json output.");
  try {
    return format.read(text);
  } catch (error) {
    if (error instanceof OtherDocument) throw refusal(error.message);
    throw refusal(`is malformed or cut short, as ${format.name}: ${(error as Error).message}`);
  }
}

class OtherDocument extends Error {}

function readXml(text: string): TestResult[] {
  const root = parseXml(text.trimStart());
  if (root.name === "TestRun") return readTrx(root);
  if (root.name === "testsuites" || root.name === "testsuite") return readJunit(root);
  throw new OtherDocument(`is neither JUnit XML nor TRX: its root element is <${root.name}>.`);
}
