import { listOf } from "../../lists.ts";
import { checkArtefact } from "../check.ts";
import { termsOf } from "../operand.ts";
import { readArtefact } from "../read/artefact.ts";
import { readFrontmatter } from "../read/frontmatter.ts";
import { Facts } from "../rules/facts.ts";
import type {
  ArtefactSchema,
  Family,
  FieldRule,
  Invariant,
  PropertyRule,
  TextRules,
} from "../schema.ts";
import { familiesOf, sectionName } from "../schema-parts.ts";
import { sampleOf } from "./sample.ts";

const MAX_REPEATS = 20;

/** The schema's own example or, failing that, one drafted from its rules, if that passes. */
export function exampleFor(schema: ArtefactSchema): string | undefined {
  if (schema.example !== undefined) return listOf(schema.example).join("\n");

  const { required = [], properties = {}, invariants = [] } = schema.frontmatter ?? {};
  const rules = new Map(Object.entries(properties));
  const values = new Map(required.map((key) => [key, draftValue(rules.get(key) ?? {})]));
  const body = draftBody(schema);
  const draft = (): string => {
    const keys = [...values].map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    return keys.length > 0 ? ["---", ...keys, "---", "", body].join("\n") : body;
  };
  for (const invariant of [...(schema.body?.invariants ?? []), ...invariants]) {
    const lines = draft().split("\n");
    const facts = new Facts(readArtefact(lines, readFrontmatter(lines, schema), schema));
    const mended = mend(invariant, facts, rules);
    if (mended) values.set(...mended);
  }
  return checkArtefact(draft(), schema).ok ? draft() : undefined;
}

/** A new value for the key on one side of a broken invariant. */
function mend(
  invariant: Invariant,
  facts: Facts,
  rules: Map<string, PropertyRule>,
): [string, unknown] | undefined {
  const { lhs, op, rhs, when = true } = invariant;
  if (!facts.isOn(when) || facts.holds(invariant) !== false) return undefined;
  for (const [side, other, sign] of [
    [lhs, rhs, 1],
    [rhs, lhs, -1],
  ] as const) {
    const [term, second] = termsOf(side);
    if (term?.kind !== "frontmatter" || term.path.length > 1 || second) continue;
    const value = facts.valueOf(other);
    const step = op.startsWith("!") ? 1 : op === ">" ? sign : op === "<" ? -sign : 0;
    if (typeof value === "number") return [term.path[0], value + step];
    const another = rules.get(term.path[0])?.enum?.find((choice) => choice !== value);
    return [term.path[0], step === 0 ? value : (another ?? !value)];
  }
  return undefined;
}

function draftValue(rule: PropertyRule): unknown {
  if (rule.example !== undefined) return rule.example;
  if (rule.enum?.length) return rule.enum[0];
  const number = Math.ceil(rule.minimum ?? Math.min(0, rule.maximum ?? 0));
  const byType = {
    integer: number,
    number,
    boolean: true,
    array: ["example"],
    object: {},
    null: null,
  };
  return rule.type && rule.type !== "string" ? byType[rule.type] : draftText(rule);
}

function draftText({ format, pattern }: TextRules): string {
  if (format) return format === "date" ? "2026-03-09" : "2026-03-09T14:30:00Z";
  return pattern ? sampleOf(pattern) : "example";
}

function times<T>(count: number, make: (serial: number) => T): T[] {
  return Array.from({ length: Math.min(count, MAX_REPEATS) }, (_, index) => make(index + 1));
}

function draftBody(schema: ArtefactSchema): string {
  const { fields = [], sections = [], patterns = [] } = schema.body ?? {};
  const blocksIn = (section: string | undefined): string[] =>
    familiesOf(schema)
      .filter((family) => family.section === section && !family.table_pattern)
      .flatMap((family) => times(family.min_count || 1, (serial) => draftBlock(family, serial)));

  const parts = [
    ...fields.map((rule) => `**${rule.name}:** ${draftField(rule)}`),
    ...sections.map((section) => {
      const content = blocksIn(sectionName(section)).join("\n\n") || "Example.";
      const { tag, heading } = section;
      return tag ? `<${tag}>\n${content}\n</${tag}>` : `## ${heading}\n\n${content}`;
    }),
    ...patterns.flatMap(({ pattern, min = 0 }) =>
      times(min, (serial) => sampleOf(pattern, serial)),
    ),
    ...blocksIn(undefined),
  ];
  return parts.join("\n\n");
}

function draftField(rule: FieldRule): string {
  return rule.enum?.[0] ?? draftText(rule);
}

function draftBlock(family: Family, serial: number): string {
  const { tag, heading_pattern = "", id_pattern = "\\d+", required_fields: rules = [] } = family;
  if (!tag) {
    const fields = rules.map((rule) => `- **${rule.name}:** ${draftField(rule)}`);
    return [sampleOf(heading_pattern, serial), ...fields].join("\n");
  }
  const fields = rules.map((rule) => `  <${rule.name}>${draftField(rule)}</${rule.name}>`);
  return [`<${tag} id="${sampleOf(id_pattern, serial)}">`, ...fields, `</${tag}>`].join("\n");
}
