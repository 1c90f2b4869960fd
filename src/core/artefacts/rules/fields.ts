import type { Artefact } from "../read/artefact.ts";
import { type Field, readStatedValues, type StatedValue } from "../read/fields.ts";
import type { FieldRule } from "../schema.ts";
import { type Fault, quote, type Violation } from "../violation.ts";
import { type ContentContext, contentFault } from "./content.ts";
import { choiceOf, type Facts } from "./facts.ts";

/** A block, or the file itself, as the holder of fields. */
export interface Holder {
  /** How messages name it. */
  name: string;
  path: string;
  line: number;
  fields: readonly Field[];
  stated: readonly StatedValue[];
  usesTags?: boolean;
  /** A table need not have every column, and a cell may be blank unless a rule forbids it. */
  isRow?: boolean;
}

export function* checkOwnFields(artefact: Artefact, facts: Facts): Generator<Violation> {
  const { body, schema, fields, blocks } = artefact;
  const rules = schema.body?.fields;
  if (!rules) return;
  const blockFields = [...blocks.values()].flat().flatMap((block) => block.fields);
  const taken = new Set(blockFields.map(({ line }) => line));
  const stated = readStatedValues(
    body.lines.filter(({ number }) => !taken.has(number)),
    rules,
  );
  const file = { name: "the file", path: "body.fields", line: body.firstLine, fields, stated };
  for (const violation of checkFields(file, rules, facts.contextOf())) {
    facts.doubted.add(violation.path);
    yield violation;
  }
}

export function* checkFields(
  holder: Holder,
  rules: readonly FieldRule[],
  context: ContentContext,
): Generator<Violation> {
  for (const rule of rules) {
    const path = `${holder.path}.${rule.name}`;
    const name = `${rule.name} in ${holder.name}`;
    const [field, repeat] = holder.fields.filter((candidate) => candidate.rule === rule);
    if (!field) {
      if (!holder.isRow) yield { ...missing(rule, holder), path, line: holder.line };
      continue;
    }
    if (repeat) {
      const message = `${name} is given more than once, first on line ${field.line}.`;
      const hint = "Keep the true one only. If this starts another block, give it a heading.";
      yield { code: "block-field-repeated", path, message, line: repeat.line, hint };
      continue;
    }
    const isBlankCell = holder.isRow && field.value === "" && !rule.enum;
    const fault =
      (isBlankCell ? undefined : valueFault(name, field)) ??
      contentFault(name, field, rule, context);
    if (fault) {
      yield { ...fault, path, line: field.line };
      continue;
    }
    const choice = choiceOf(field);
    const rival = holder.stated.find((claim) => claim.rule === rule && claim.value !== choice);
    if (rival) yield contradiction(path, `${name} is ${choice}`, rival);
  }
}

export function contradiction(path: string, fact: string, { line, value }: StatedValue): Violation {
  return {
    code: "block-contradicted",
    path,
    message: `${fact}, but this line says ${value}: ${quote(line.text)}.`,
    line: line.number,
    hint: "Make the two agree. If the line only quotes something, put it in a code span or fence.",
  };
}

function missing(rule: FieldRule, { name, usesTags }: Holder): Fault {
  const value = rule.enum?.length ? rule.enum.join(" | ") : "…";
  const form = usesTags ? `<${rule.name}>${value}</${rule.name}>` : `**${rule.name}:** ${value}`;
  return {
    code: "block-field-missing",
    message: `${rule.name} is missing from ${name}.`,
    hint: `Add \`${form}\` on a line of its own, outside code fences and comments.`,
  };
}

function valueFault(name: string, field: Field): Fault | undefined {
  const { rule, value, written, lines } = field;
  const is = (): string => `${name} is ${quote(value || written)}`;
  if (rule.forbidden_values?.some((it) => it === value || it === written)) {
    const hint = `Write something other than: ${rule.forbidden_values.join(", ")}.`;
    return { code: "block-field-forbidden", message: `${is()}, which is forbidden.`, hint };
  }
  const substring = rule.forbidden_substring;
  if (substring && [written, value, ...lines].some((text) => text.includes(substring))) {
    const message = `${name} contains ${quote(substring)}.`;
    return { code: "block-field-forbidden-substring", message, hint: "Remove or replace it." };
  }
  if (value === "") {
    const hint =
      "Write its value after the label, or indented under it. Text in <angle brackets> does not show.";
    return { code: "block-field-empty", message: `${name} is empty.`, hint };
  }
  if (choiceOf(field) === undefined) {
    const hint = `Write exactly one of: ${rule.enum?.join(", ")}. Put remarks in another field.`;
    return { code: "block-field-enum", message: `${is()}, which is not an allowed value.`, hint };
  }
  return undefined;
}
