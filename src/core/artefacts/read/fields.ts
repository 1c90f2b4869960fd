import type { FieldRule } from "../schema.ts";
import { clauses, LEAD_LENGTH, lookUp, meaning } from "../wording.ts";
import { type Body, sourceOf } from "./body.ts";
import type { Label, Line } from "./line.ts";

/** Text under a name, be it a field, a section or a frontmatter key. */
export interface Content {
  /** Each line of it, continued and nested ones included. */
  lines: string[];
  /** All of it but its code. */
  prose: string;
}

export interface Field extends Content {
  rule: FieldRule;
  line: number;
  /** What it says: the paragraph after its label or, if there is none, what stands under it. */
  value: string;
  /** The rest of the label's line with its markup, which a schema's own values may have too. */
  written: string;
  /** Which of its rule's `meanings` it has. */
  meaning?: string;
}

export function contentOf(lines: readonly Line[]): Content {
  return {
    lines: lines.map(({ text }) => text).filter((text) => text !== ""),
    prose: lines.map(({ prose }) => prose).join("\n"),
  };
}

export function ruleNamed(rules: readonly FieldRule[], name: string): FieldRule | undefined {
  return lookUp(rules, (rule) => rule.name, name);
}

/** Every field among the lines that one of the rules names, repeats included. */
export function readFields(
  body: Body,
  lines: readonly Line[],
  rules: readonly FieldRule[],
): Field[] {
  const fields: Field[] = [];
  if (rules.length === 0) return fields;
  let takenUntil = 0;
  for (const [index, line] of lines.entries()) {
    const { label } = line;
    const rule = label && ruleNamed(rules, label.name);
    if (!label || !rule || index < takenUntil) continue;

    const rest: Line[] = [];
    while (continues(line, rest, lines[index + 1 + rest.length], rules)) {
      rest.push(lines[index + 1 + rest.length] as Line);
    }
    takenUntil = index + 1 + rest.length;
    const textsOf = (parts: Line[]): string[] =>
      [label.value, ...parts.map(({ text }) => text)].filter(Boolean);
    const below = rest.findIndex(({ opens }) => opens !== "nothing");
    const all = textsOf(rest);
    const paragraph = below === -1 ? all : textsOf(rest.slice(0, below));
    fields.push({
      rule,
      line: line.number,
      lines: all,
      prose: rest.reduce((prose, part) => `${prose}\n${part.prose}`, line.prose),
      value: (paragraph.length > 0 ? paragraph : all).join(" "),
      written: sourceOf(body, line)
        .replace(/^[^:]*:(\*\*|__)?/, "")
        .trim(),
    });
  }
  return fields;
}

/** Whether `next` belongs to the field that starts on `first` and has taken `rest` so far. */
function continues(
  first: Line,
  rest: readonly Line[],
  next: Line | undefined,
  rules: readonly FieldRule[],
): boolean {
  if (!next || next.kind === "heading" || next.kind === "rule") return false;
  const { label } = next;
  if (label && (next.depth <= first.depth || startsField(label, rules))) return false;

  const isEmpty = rest.length === 0 && first.label?.value === "";
  const isInList = first.opens === "item" || first.depth > 1;
  if (next.opens === "nothing" || next.depth > first.depth) return true;
  if (next.opens === "item") return false;
  if (next.depth === first.depth) return isInList || isEmpty;
  // Output, quotes and tables are often put under a bullet without being indented.
  return isEmpty && (next.kind === "code" || next.depth > 0 || next.text.startsWith("|"));
}

/** `**Status:** 200 OK`, nested under another field, tells of a response and is no verdict. */
function startsField({ name, value }: Label, rules: readonly FieldRule[]): boolean {
  const rule = ruleNamed(rules, name);
  const isWords = rule?.enum?.length && !rule.enum.some((choice) => /^\d/.test(choice));
  return rule !== undefined && !(isWords && /^[1-5]\d\d\b/.test(value));
}

/** A line that gives one of a field's allowed values, in whatever form: `Status — FAILED`. */
export interface StatedValue {
  rule: FieldRule;
  value: string;
  line: Line;
}

export function readStatedValues(
  lines: readonly Line[],
  rules: readonly FieldRule[],
): StatedValue[] {
  const stated: StatedValue[] = [];
  if (!rules.some((rule) => rule.enum?.length)) return stated;
  for (const line of lines) {
    if (line.kind === "code") continue;
    for (const { text, isBold } of leadsOf(line, rules)) {
      const [name = "", said = ""] = clauses(text);
      const rule = said === "" ? undefined : ruleNamed(rules, name);
      // Without bold, `status: pending` is more likely a line of quoted output.
      if (!rule?.enum || !(isBold || line.prose.includes(rule.name))) continue;
      const value = meaning(said, rule.enum);
      if (value !== undefined) stated.push({ rule, value, line });
    }
  }
  return stated;
}

/** The places in a line where a label may start. */
function leadsOf(line: Line, rules: readonly FieldRule[]): { text: string; isBold: boolean }[] {
  const { text, prose, bold, label } = line;
  if (label && bold.length === 1 && !ruleNamed(rules, label.name)?.enum) return [];
  const leads = bold.map(([start, end]) => ({
    text: `${text.slice(start, end)}:${text.slice(end, end + LEAD_LENGTH)}`,
    isBold: true,
  }));
  if (bold[0]?.[0] !== 0 && rules.some(({ name }) => prose.includes(name))) {
    leads.push({ text: text.slice(0, LEAD_LENGTH), isBold: false });
  }
  return leads;
}
