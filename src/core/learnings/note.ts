import type { Row } from "./row.ts";

/** Controls, line breaks, and what hides or reorders text: direction overrides and tag letters. */
const LAYOUT = /[\s\p{Cc}\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]+/gu;

/** Text on one line, with nothing in it that a reader would not see. */
export function flattened(text: string): string {
  return text.replace(LAYOUT, " ").trim();
}

/** A row as a reader meets it, on one line whatever an imported row holds. */
export function noteOf({ statement, diagnosis }: Pick<Row, "statement" | "diagnosis">): string {
  return flattened(diagnosis?.trim() ? `${statement} (why: ${diagnosis.trim()})` : statement);
}
