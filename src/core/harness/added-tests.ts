// A gate that only a webhook reports cannot be cross-checked, so its diff is all there is to go by.
// Anything that is not plainly a new test waits for a person.

import { diffArrays } from "diff";
import type { ObjectSource } from "../git/reader.ts";
import { toText } from "../text.ts";
import { isTestFile } from "./conventions.ts";
import type { HarnessChange } from "./harness.ts";
import { MAX_NAMED } from "./schemas.ts";

const MAX_EDITED_LINES = 2000;

const SKIP_OR_FOCUS =
  /\.(only|skip\w*|todo|fails|failing|runIf|xfail|importorskip|Skip\w*)\b|\b[fx](it|describe|test|context)\s*[(."']|\b(skip|only|todo|focus)\s*[:=(]|\bpytestmark\b|@(Disabled|Ignore|skip|expectedFailure)|#\[ignore|\[Ignore|\/\/ ?(go:build|\+build)|\b(exit|_exit|Exit)\(|\bTestMain\b/;
const OPENS_TEST =
  /^(await )?(test|it|describe|suite|context)\b|^(async )?(def|fn) \w|^class \w*Test|^func (Test|Example|Benchmark|Fuzz)|^(public )?(async )?(void|fun|Task) |^t\.Run\(/;
const DEFINES = /^\s*(?:async )?(?:def|class) (\w+)/;
const ANNOTATION = /^(@|#?\[)/;
const IMPORT = /^(import|from|use|using) (?!.* as )|^const .*= require\(/;
const CLOSES_OR_COMMENTS = /^([)\]}].{0,40}|end|\{|(\/\/|#(?!\[)).*)$/;

/** Whether the changes are new tests and nothing else, with no mark that skips or focuses any. */
export function onlyAddsTests(objects: ObjectSource, changes: readonly HarnessChange[]): boolean {
  const isTest = ({ path, after }: HarnessChange): boolean => !!after && isTestFile(path);
  if (changes.length > MAX_NAMED || !changes.every(isTest)) return false;
  // All are read before any is judged, so that one round trip asks for all that are missing.
  const texts = changes.map(({ before, after }) =>
    [before, after].map((entry) => (entry ? objects.blob(entry.id) : new Uint8Array())),
  );
  return texts.every(
    ([before, after]) =>
      before instanceof Uint8Array &&
      after instanceof Uint8Array &&
      addsTests(linesOf(before), linesOf(after)),
  );
}

function addsTests(before: string[], after: string[]): boolean {
  if (before.length === 0) return !after.some((line) => SKIP_OR_FOCUS.test(line));
  const [imports, kept] = [before, after].map((lines) => lines.filter((line) => IMPORT.test(line)));
  if (!imports?.every((line) => kept?.some((wider) => hasWordsOf(wider, line)))) return false;

  const [was = [], now = []] = [before, after].map((lines) =>
    lines.filter((line) => !IMPORT.test(line)),
  );
  const defined = new Set(was.map((line) => DEFINES.exec(line)?.[1]));
  const parts = diffArrays(was, now, { maxEditLength: MAX_EDITED_LINES });
  return !!parts?.every(
    ({ added, removed, value }) => !removed && (!added || isWholeTests(value, defined)),
  );
}

/** A line that is added inside an existing test, such as a `return`, is no new test. */
function isWholeTests(lines: string[], defined: Set<string | undefined>): boolean {
  if (lines.some((line) => SKIP_OR_FOCUS.test(line))) return false;
  const indent = lines.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const outer = lines.filter((line) => line.search(/\S/) === indent).map((line) => line.trim());
  const replacesOne = (line: string): boolean => defined.has(DEFINES.exec(line)?.[1] ?? "");
  return (
    lines[0]?.search(/\S/) === indent &&
    outer.some((line) => OPENS_TEST.test(line)) &&
    outer.every((line) =>
      [OPENS_TEST, ANNOTATION, CLOSES_OR_COMMENTS].some((form) => form.test(line)),
    ) &&
    !outer.some(replacesOne)
  );
}

function hasWordsOf(wider: string, line: string): boolean {
  const wordsOf = (text: string): string[] => text.match(/[\w./@-]+/g) ?? [];
  return wordsOf(line).every((word) => wordsOf(wider).includes(word));
}

function linesOf(data: Uint8Array): string[] {
  return toText(data)
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean);
}
