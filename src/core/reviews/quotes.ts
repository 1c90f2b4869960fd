import { withTagsRestored } from "../frames.ts";
import type { DiffRow } from "./diff.ts";

/** What a model may copy from a prompt along with a line: its number, and its sign. */
const GUTTER = /^(?:\d+[ \t])?[+\- ]?/gm;

/** The lines that hold a quote. */
export interface Span {
  line: number;
  lastLine: number;
}

export interface NumberedLine {
  number: number;
  text: string;
}

/**
 * Where these lines have the quote, nearest to `near`. Spacing may differ, and nothing else. A
 * quote cannot run over a gap in the numbers.
 */
export function findQuote(
  lines: readonly NumberedLine[],
  quote: string,
  near: number,
): Span | undefined {
  const starts: number[] = [];
  let text = "";
  for (const [at, { number, text: line }] of lines.entries()) {
    if (at > 0 && lines[at - 1]?.number !== number - 1) text += "\n";
    starts.push(text.length);
    text += squeezed(line) && `${squeezed(line)} `;
  }

  const restored = withTagsRestored(quote);
  for (const wording of [quote, restored, restored.replace(GUTTER, "")].map(squeezed)) {
    let best: Span | undefined;
    let [first, last] = [0, 0];
    for (let at = wording ? text.indexOf(wording) : -1; at >= 0; ) {
      while ((starts[first + 1] ?? Infinity) <= at) first++;
      while ((starts[last + 1] ?? Infinity) < at + wording.length) last++;
      const [line = 0, lastLine = 0] = [lines[first]?.number, lines[last]?.number];
      if (!best || Math.abs(line - near) < Math.abs(best.line - near)) best = { line, lastLine };
      at = text.indexOf(wording, starts[first + 1] ?? Infinity);
    }
    if (best) return best;
  }
  return undefined;
}

/** One side of a diff, as the file has it. */
export function sideOf(rows: readonly DiffRow[], side: "before" | "after"): NumberedLine[] {
  return rows.flatMap(({ [side]: number, text }) => (number === undefined ? [] : { number, text }));
}

/** Whether the diff adds (`after`) or removes (`before`) any of the span's lines. */
export function touches(rows: readonly DiffRow[], side: "before" | "after", span: Span): boolean {
  const other = side === "after" ? "before" : "after";
  return rows.some(
    ({ [side]: number = 0, [other]: twin }) =>
      twin === undefined && number >= span.line && number <= span.lastLine,
  );
}

export function squeezed(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
