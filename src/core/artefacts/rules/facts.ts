import { isObject } from "../../json.ts";
import { listOf } from "../../lists.ts";
import { type Term, termsOf } from "../operand.ts";
import { type Artefact, hasSection } from "../read/artefact.ts";
import type { Block } from "../read/blocks.ts";
import type { Field } from "../read/fields.ts";
import type { Comparison, Toggle } from "../schema.ts";
import { familyName } from "../schema-parts.ts";
import { clauses } from "../wording.ts";
import type { ContentContext } from "./content.ts";

/** A value that rests on something already reported. No rule that needs it is judged. */
export const UNKNOWN = Symbol("unknown");

const DIGITS = /^-?\d+(\.\d+)?$/;
const AMOUNT = /^-?\d+(\.\d+)?(?=$|%| ?[(—–]| - )/;
const FRACTION = /^(\d+) ?\/ ?(\d+)(?![\d/])/;

/** Quoted digits, and digits in a field, are the number that they spell. */
export function asNumber(value: unknown): unknown {
  return typeof value === "string" && DIGITS.test(value) ? Number(value) : value;
}

/** As `asNumber`, but `80%`, `2 (flaky)` and `3/4 met` count too: a remark must not switch a rule off. */
function amountOf(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const [, part, whole] = FRACTION.exec(value) ?? [];
  return whole ? Number(part) / Number(whole) : Number(AMOUNT.exec(value)?.[0] ?? NaN);
}

function truthOf(value: unknown): unknown {
  const word = typeof value === "string" && value.toLowerCase();
  return word === "true" || word === "false" ? word === "true" : value;
}

/** The allowed value that a field gives, if it gives one. A field without `enum` allows any. */
export function choiceOf({ rule, value, written, lines, meaning }: Field): string | undefined {
  if (rule.meanings && !rule.enum) return meaning ?? value;
  const choices = rule.enum ?? [];
  if (choices.length === 0) return value || undefined;
  const exact = choices.find(
    (choice) => choice === value || (choice === written && /[*_`<]/.test(choice)),
  );
  if (exact !== undefined || !rule.allow_remark) return exact;

  // A remark may also start on the next line.
  const [firstLine = ""] = lines;
  const remarked = `${firstLine};${value.slice(firstLine.length)}`;
  const [first = "", ...rest] = clauses(remarked.replace(/\p{Extended_Pictographic}|[✓✗]/gu, ""));
  // `verified | failed` is a template that was never filled in.
  const isUndecided = rest.some((clause) => choices.includes(clause));
  return isUndecided ? undefined : choices.find((choice) => choice === first);
}

export function fieldValue(fields: readonly Field[], name: string): string | typeof UNKNOWN {
  const [field, repeat] = fields.filter(({ rule }) => rule.name === name);
  return (field && !repeat ? choiceOf(field) : undefined) ?? UNKNOWN;
}

/** What a schema's comparisons can ask about one file. */
export class Facts {
  /** The paths that have a violation already, such as `frontmatter.passed`. */
  readonly doubted = new Set<string>();
  readonly #artefact: Artefact;
  readonly #counts = new Map<string, number | typeof UNKNOWN>();
  readonly #isMissing: ContentContext["isMissing"];

  constructor(artefact: Artefact, isMissing?: ContentContext["isMissing"]) {
    this.#artefact = artefact;
    this.#isMissing = isMissing;
  }

  /** For the rules of one block, in which `field(…)` is that block's; else for the file's. */
  contextOf(block?: Block): ContentContext {
    const { search } = this.#artefact;
    return { search, isOn: (toggle) => this.isOn(toggle, block), isMissing: this.#isMissing };
  }

  isOn(toggle: Toggle | undefined, block?: Block): boolean {
    if (typeof toggle !== "object") return toggle === true;
    return listOf(toggle).every((comparison) => this.holds(comparison, block) === true);
  }

  holds({ lhs, op, rhs }: Comparison, block?: Block): boolean | typeof UNKNOWN {
    const left = this.valueOf(lhs, block);
    const right = this.valueOf(rhs, block);
    if (left === UNKNOWN || right === UNKNOWN) return UNKNOWN;
    // A field is always text, so the other side says what it stands for.
    const types = [typeof left, typeof right];
    if (types.includes("number")) return compare(amountOf(left), op, amountOf(right));
    if (types.includes("boolean")) return compare(truthOf(left), op, truthOf(right));
    // "9" is less than "10", but version "1.10" is not "1.1".
    const isOrder = /[<>]/.test(op) && DIGITS.test(String(left)) && DIGITS.test(String(right));
    return isOrder ? compare(asNumber(left), op, asNumber(right)) : compare(left, op, right);
  }

  valueOf(operand: Comparison["lhs"], block?: Block): unknown {
    const values = termsOf(operand).map((term) => this.#read(term, block));
    if (values.includes(UNKNOWN)) return UNKNOWN;
    if (values.length === 1) return values[0];
    const numbers = values.map(amountOf).map((value) => (typeof value === "number" ? value : NaN));
    // Rounded, so that 0.1 + 0.2 is 0.3.
    return Number(numbers.reduce((sum, number) => sum + number).toPrecision(15));
  }

  #read(term: Term, block?: Block): unknown {
    switch (term.kind) {
      case "literal":
        return term.value;
      case "frontmatter":
        return this.#frontmatter(term.path);
      case "field":
        if (block) return fieldValue(block.fields, term.name);
        if (this.doubted.has(`body.fields.${term.name}`)) return UNKNOWN;
        return fieldValue(this.#artefact.fields, term.name);
      case "count":
        return this.#count(term);
      case "items":
        return countItems(this.#frontmatter([term.key]), term);
    }
  }

  #frontmatter(path: readonly [string, ...string[]]): unknown {
    const { frontmatter, schema, search } = this.#artefact;
    if (this.doubted.has(`frontmatter.${path[0]}`) || frontmatter.status === "invalid") {
      return UNKNOWN;
    }
    let value: unknown = frontmatter.status === "ok" ? frontmatter.values : {};
    for (const key of path) {
      const canHold = isObject(value) || Array.isArray(value) || typeof value === "string";
      value = canHold ? Object.getOwnPropertyDescriptor(value, key)?.value : undefined;
    }
    const meanings = schema.frontmatter?.properties?.[path.join(".")]?.meanings;
    return (typeof value === "string" && search.meaningOf(value, meanings)) || value;
  }

  #count(term: Extract<Term, { kind: "count" }>): number | typeof UNKNOWN {
    const key = `${term.family},${term.where?.field}=${term.where?.value}`;
    const count = this.#counts.get(key) ?? countBlocks(this.#artefact, term);
    this.#counts.set(key, count);
    return count;
  }
}

function countBlocks(
  artefact: Artefact,
  { family: name, where }: Extract<Term, { kind: "count" }>,
): number | typeof UNKNOWN {
  const [family, blocks = []] = [...artefact.blocks].find(([it]) => familyName(it) === name) ?? [];
  if (!family || !hasSection(artefact, family)) return UNKNOWN;
  if (blocks.length < (family.min_count ?? 0)) return UNKNOWN;
  if (!where) return blocks.length;
  // A table that lacks the column has nothing to say about it.
  const counted = family.table_pattern
    ? blocks.filter(({ fields }) => fields.some(({ rule }) => rule.name === where.field))
    : blocks;
  const values = counted.map(({ fields }) => fieldValue(fields, where.field));
  return values.includes(UNKNOWN) ? UNKNOWN : values.filter((it) => it === where.value).length;
}

function countItems(list: unknown, { where }: Extract<Term, { kind: "items" }>): unknown {
  if (!Array.isArray(list)) return list === UNKNOWN ? UNKNOWN : 0;
  if (!where) return list.length;
  return list.filter((item) => isObject(item) && String(item[where.field]) === where.value).length;
}

function compare(left: unknown, op: Comparison["op"], right: unknown): boolean {
  if (op.startsWith("=")) return left === right;
  if (op.startsWith("!")) return left !== right;
  if (typeof left !== typeof right || typeof left === "object") return false;
  // Texts are ordered too, which is right for ISO dates.
  const a = left as number;
  const b = right as number;
  return { "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b }[op as "<" | "<=" | ">" | ">="];
}
