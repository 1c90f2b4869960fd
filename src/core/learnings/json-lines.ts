import * as z from "zod";
import { formatBytes } from "../limits.ts";
import { Problem } from "../problem.ts";
import { fieldErrors } from "../validation.ts";
import { credentialIn, credentialRefusal } from "./credentials.ts";
import { MAX_IMPORT_LINE_BYTES, MAX_IMPORT_ROWS } from "./limits.ts";
import { type Row, rowSchema } from "./row.ts";

export const lineErrorSchema = z.object({
  line: z.int(),
  code: z.enum(["invalid-json", "invalid-row", "credential", "line-too-long"]),
  detail: z.string(),
});
export type LineError = z.infer<typeof lineErrorSchema>;

const MAX_DETAIL_CHARS = 400;

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;

/** The lines that are not blank, by number. As bytes, so that a bad one spoils only itself. */
export function* numberedLines(file: Uint8Array): Generator<[line: number, content: Uint8Array]> {
  let line = 1;
  let start = 0;
  let isBlank = true;
  for (let at = 0; at <= file.length; at++) {
    const byte = file[at] ?? LF;
    if (byte !== LF && byte !== CR) {
      isBlank &&= byte === SPACE || byte === TAB;
      continue;
    }
    if (!isBlank) yield [line, file.subarray(start, at)];
    if (byte === LF || file[at + 1] !== LF) line++;
    start = at + 1;
    isBlank = true;
  }
}

/** Every good row of a ledger file, and what is wrong with each other line. */
export function readLedger(file: Uint8Array): { rows: Row[]; errors: LineError[] } {
  const rows: Row[] = [];
  const errors: LineError[] = [];
  for (const [line, content] of numberedLines(file)) {
    if (rows.length + errors.length === MAX_IMPORT_ROWS) {
      const detail = `An import has a limit of ${MAX_IMPORT_ROWS} rows: send the file in parts.`;
      throw Problem.tooLarge("too-many-rows", detail);
    }
    const read = readRow(content);
    if (!read) continue;
    if ("code" in read) errors.push({ line, ...read });
    else rows.push(read);
  }
  return { rows, errors };
}

export const LINE_TOO_LONG = {
  code: "line-too-long",
  detail: `Longer than the limit of ${formatBytes(MAX_IMPORT_LINE_BYTES)}`,
} as const;

// It drops a byte order mark from any line, where joining files with `cat` leaves them.
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

function decode(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0) ? undefined : decoder.decode(bytes).trim();
  } catch {
    return undefined;
  }
}

function readRow(bytes: Uint8Array): Row | Omit<LineError, "line"> | undefined {
  if (bytes.length > MAX_IMPORT_LINE_BYTES) return LINE_TOO_LONG;
  const content = decode(bytes);
  if (content === undefined) return { code: "invalid-json", detail: "Not UTF-8 text" };
  if (content === "") return undefined;
  let value: unknown;
  try {
    value = JSON.parse(content);
  } catch {
    // The parser's own message quotes the line, which may hold a secret.
    const isCut = content.startsWith("{") && !content.endsWith("}");
    const cause = isCut ? "the row is cut short" : "each row is one object on one line";
    return { code: "invalid-json", detail: `Not JSON: ${cause}` };
  }

  const parsed = rowSchema.safeParse(value);
  if (!parsed.success) {
    const faults = fieldErrors(parsed.error.issues).map(({ pointer, detail }) =>
      pointer === "" ? detail : `${pointer}: ${detail}`,
    );
    return { code: "invalid-row", detail: faults.join("; ").slice(0, MAX_DETAIL_CHARS) };
  }
  const credential = credentialIn(Object.values(parsed.data).join("\n"));
  return credential ? { code: "credential", detail: credentialRefusal(credential) } : parsed.data;
}
