import { isObject } from "../../json.ts";
import type { Artefact } from "../read/artefact.ts";
import type { Content } from "../read/fields.ts";
import type { PropertyRule } from "../schema.ts";
import { type Fault, quote, type Violation } from "../violation.ts";
import { contentFault } from "./content.ts";
import { asNumber, type Facts } from "./facts.ts";

export const TYPES = {
  string: "a string",
  number: "a number",
  integer: "an integer",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
  null: "null",
};

/** Also turns quoted digits into numbers, where the schema wants a number. */
export function* checkFrontmatter(artefact: Artefact, facts: Facts): Generator<Violation> {
  const { frontmatter, schema } = artefact;
  const { required = [], properties = {}, optional } = schema.frontmatter ?? {};
  if (frontmatter.status === "absent") {
    for (const key of required) facts.doubted.add(`frontmatter.${key}`);
    if (required.length > 0 && !optional) yield noFrontmatter(required);
    return;
  }
  if (frontmatter.status !== "ok") return yield* frontmatter.violations;

  const { values, lineOf } = frontmatter;
  const place = (key: string, fault: Fault): Violation => {
    // A number out of range still adds up; any other fault makes the value unfit to compare.
    if (fault.code !== "min" && fault.code !== "max") facts.doubted.add(`frontmatter.${key}`);
    return { ...fault, path: `frontmatter.${key}`, line: lineOf(key) };
  };
  for (const key of required) {
    if (!Object.hasOwn(values, key)) yield place(key, missingKey(key, values));
  }
  for (const [key, rule] of Object.entries(properties)) {
    if (!Object.hasOwn(values, key)) continue;
    if (rule.type === "integer" || rule.type === "number") values[key] = asNumber(values[key]);
    const value = values[key];
    const content = contentOf(value);
    const isLeftBlank = content.lines.length === 0 && !required.includes(key);
    const fault =
      valueFault(key, value, rule) ??
      (isLeftBlank ? undefined : contentFault(key, content, rule, facts.contextOf()));
    if (fault) yield place(key, fault);
  }
}

function noFrontmatter(required: readonly string[]): Violation {
  return {
    code: "missing-required",
    path: required.length === 1 ? `frontmatter.${required[0]}` : "frontmatter",
    message: "The file has no frontmatter.",
    line: 1,
    hint: `Start the file with these keys, between two --- lines: ${required.join(", ")}.`,
  };
}

function missingKey(key: string, values: Record<string, unknown>): Fault {
  const spelling = (name: string): string => name.toLowerCase().replace(/[ _-]/g, "");
  const similar = Object.keys(values).find((name) => spelling(name) === spelling(key));
  return {
    code: "missing-required",
    message: `The required key ${key} is missing.`,
    hint: similar ? `Rename ${quote(similar)} to ${key}.` : `Add \`${key}:\` to the frontmatter.`,
  };
}

function valueFault(key: string, value: unknown, rule: PropertyRule): Fault | undefined {
  const is = (): string => `${key} is ${value === null ? "empty" : quote(value)}`;
  if (rule.type && !hasType(value, rule.type)) {
    const needsQuotes = rule.type === "string" && value !== null;
    const hint = needsQuotes ? "Put the value in quotes." : `Write ${TYPES[rule.type]}.`;
    return { code: "type", message: `${is()}, but must be ${TYPES[rule.type]}.`, hint };
  }
  if (rule.enum?.length && !rule.enum.some((it) => it === value || it === asNumber(value))) {
    const hint = `Write exactly one of: ${rule.enum.map(String).join(", ")}.`;
    return { code: "enum", message: `${is()}, which is not an allowed value.`, hint };
  }
  const number = rule.type === "string" ? value : asNumber(value);
  if (typeof number === "number" && number < (rule.minimum ?? -Infinity)) {
    return { code: "min", message: `${is()}, too low.`, hint: `Write at least ${rule.minimum}.` };
  }
  if (typeof number === "number" && number > (rule.maximum ?? Infinity)) {
    return { code: "max", message: `${is()}, too high.`, hint: `Write at most ${rule.maximum}.` };
  }
  return undefined;
}

function contentOf(value: unknown): Content & { value: string } {
  const lines = [value ?? []]
    .flat()
    .map(asText)
    .filter((line) => line !== "");
  const text = lines.join(" ");
  return { lines, prose: text, value: text };
}

function asText(value: unknown): string {
  return typeof value === "string" ? value.trim() : JSON.stringify(value);
}

function hasType(value: unknown, type: keyof typeof TYPES): boolean {
  switch (type) {
    case "integer":
      return Number.isInteger(value);
    case "number":
      return Number.isFinite(value);
    case "array":
      return Array.isArray(value);
    case "object":
      return isObject(value);
    case "null":
      return value === null;
    default:
      return typeof value === type;
  }
}
