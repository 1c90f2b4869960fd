export const VIOLATION_CODES = [
  "file-missing",
  "file-unreadable",
  "frontmatter-parse-error",
  "missing-required",
  "type",
  "enum",
  "min",
  "max",
  "pattern",
  "format",
  "placeholder",
  "evidence-not-checked",
  "evidence-missing",
  "invariant",
  "body-pattern-min",
  "body-pattern-max",
  "forbidden-pattern",
  "body-hidden",
  "section-missing",
  "section-content",
  "block-min",
  "block-duplicate-id",
  "block-malformed",
  "block-contradicted",
  "block-heading-forbidden",
  "block-field-missing",
  "block-field-repeated",
  "block-field-empty",
  "block-field-enum",
  "block-field-forbidden",
  "block-field-forbidden-substring",
] as const;

export type ViolationCode = (typeof VIOLATION_CODES)[number];

export interface Violation {
  code: ViolationCode;
  path: string;
  message: string;
  /** In the file, from 1. For something absent, where it belongs. */
  line: number;
  hint: string;
}

/** What is wrong with a value, before it is given a place. */
export type Fault = Pick<Violation, "code" | "message" | "hint">;

const MAX_QUOTED = 80;

/** A writer's text inside a message: short, on one line, with invisible characters spelled out. */
export function quote(value: unknown): string {
  const json = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? "absent");
  return shorten(json).replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, (character) => {
    return `\\u{${character.codePointAt(0)?.toString(16)}}`;
  });
}

export function shorten(text: string): string {
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED).toWellFormed()}…` : text;
}
