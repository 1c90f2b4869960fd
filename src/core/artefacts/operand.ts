import { Cache } from "../cache.ts";
import { KIB } from "../limits.ts";
import { MAX_OPERAND_LENGTH } from "./limits.ts";

export type Term =
  | { kind: "literal"; value: number | boolean | string }
  | { kind: "frontmatter"; path: [string, ...string[]] }
  | { kind: "field"; name: string }
  | { kind: "count"; family: string; where?: Where }
  | { kind: "items"; key: string; where?: Where };

interface Where {
  field: string;
  value: string;
}

const TERMS: [RegExp, (groups: string[]) => Term][] = [
  [/-?\d+(?:\.\d+)?/y, ([digits]) => ({ kind: "literal", value: Number(digits) })],
  [/true|false/y, ([word]) => ({ kind: "literal", value: word === "true" })],
  [/'([^']*)'/y, ([, value = ""]) => ({ kind: "literal", value })],
  [
    /frontmatter((?:\.[\p{L}\p{N}_$-]+)+)/uy,
    ([, dotted = ""]) => {
      const [, key = "", ...rest] = dotted.split(".");
      return { kind: "frontmatter", path: [key, ...rest] };
    },
  ],
  [/field\(([^()]+)\)/y, ([, name = ""]) => ({ kind: "field", name: name.trim() })],
  [
    /count\( *([\w.-]+) *(?:,([^=()]+)=([^()]+))?\)/y,
    ([, family = "", field, value]) => {
      const where = field && value ? { field: field.trim(), value: value.trim() } : undefined;
      const key = /^frontmatter\.(.+)/.exec(family)?.[1];
      return key ? { kind: "items", key, where } : { kind: "count", family, where };
    },
  ],
];

const A_TERM = "a number, true, false, 'text', frontmatter.KEY, field(NAME) or count(FAMILY)";

/** Reads one side of a comparison as the terms of a sum. It is never evaluated as code. */
export function parseOperand(source: string): { terms: Term[] } | { error: string } {
  if (source.length > MAX_OPERAND_LENGTH) {
    return { error: `An operand can have at most ${MAX_OPERAND_LENGTH} characters` };
  }
  const terms: Term[] = [];
  let position = 0;
  for (;;) {
    position = skipSpaces(source, position);
    const read = readTerm(source, position);
    if (!read) return { error: `Expected ${A_TERM} at column ${position + 1}` };
    terms.push(read.term);

    position = skipSpaces(source, read.end);
    if (position === source.length) break;
    if (source[position] !== "+") return { error: `Expected + at column ${position + 1}` };
    position++;
  }
  const isWord = (term: Term): boolean => term.kind === "literal" && typeof term.value !== "number";
  return terms.length > 1 && terms.some(isWord) ? { error: "Only numbers add up" } : { terms };
}

const parsedOperands = new Cache<readonly Term[]>(256 * KIB);

/** The terms of an operand from a valid schema. A block's conditions ask again for each block. */
export function termsOf(operand: string | number | boolean): readonly Term[] {
  if (typeof operand !== "string") return [{ kind: "literal", value: operand }];
  const known = parsedOperands.get(operand);
  if (known) return known;

  const parsed = parseOperand(operand);
  if ("error" in parsed) throw new Error(`The schema was not validated: ${parsed.error}`);
  return parsedOperands.set(operand, parsed.terms, KIB);
}

function readTerm(source: string, position: number): { term: Term; end: number } | undefined {
  for (const [syntax, build] of TERMS) {
    syntax.lastIndex = position;
    const match = syntax.exec(source);
    if (match) return { term: build(match), end: syntax.lastIndex };
  }
  return undefined;
}

function skipSpaces(source: string, position: number): number {
  return source.length - source.slice(position).trimStart().length;
}
