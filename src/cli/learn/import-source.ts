import { realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { numberedLines } from "../../core/learnings/json-lines.ts";
import { newRow } from "../../core/learnings/row.ts";
import { readRuleFile } from "../../core/learnings/rule-files/read.ts";
import { MIB } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import { toBytes } from "../../core/text.ts";
import { usageError } from "../exit.ts";
import { readBytes, readText } from "../input.ts";
import { pathWithin } from "../paths.ts";
import type { Session } from "../session.ts";

const MAX_LEDGER_FILE_BYTES = 1024 * MIB;

/** A file to import, as rows of JSON, each with the line that it came from. */
export interface Source {
  file: string;
  lines: Iterable<[line: number, content: Uint8Array]>;
  /** For a rule file: what each rule became, and where the text that became none starts. */
  rules?: { line: number; scope: string; statement: string }[];
  skipped?: number[];
}

export function readSource(session: Session, file: string): Source {
  if (!/\.(?:md|mdc|markdown)$/i.test(file)) {
    return { file, lines: numberedLines(readBytes(file, MAX_LEDGER_FILE_BYTES)) };
  }
  const text = readText(file);
  try {
    const { rules, skipped } = readRuleFile(placeOf(session, file), text);
    const rows = rules.map(({ line, ...fields }) => ({ line, ...newRow(session.repo, fields) }));
    const lines = rows.map(({ line, ...row }): [number, Uint8Array] => [
      line,
      toBytes(JSON.stringify(row)),
    ]);
    return { file, lines, rules: rows, skipped };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    throw usageError(`Cannot import ${file}. ${error.message}.`);
  }
}

/** A rule file's place decides its scope. One from elsewhere is read as if it lay at the root. */
function placeOf({ checkout }: Session, file: string): string {
  const path = resolve(realpathSync(resolve(file, "..")), basename(file));
  return (checkout && pathWithin(checkout.root, path)) ?? basename(file);
}
