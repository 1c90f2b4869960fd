import { listOf } from "../lists.ts";
import { type Term, termsOf } from "./operand.ts";
import type { ArtefactSchema, Comparison, Family, FieldRule, TextRules } from "./schema.ts";
import { CONTENT_RULES, familiesOf, familyName } from "./schema-parts.ts";
import { fold } from "./wording.ts";

type Path = PropertyKey[];
export type Mistake = [Path, string];

const FORMS = ["heading_pattern", "tag", "table_pattern"] as const;

/** The keys of a family that only some of its forms can use. */
const NEEDS = new Map<keyof Family, (typeof FORMS)[number][]>([
  ["near_pattern", ["heading_pattern"]],
  ["only_blocks", ["heading_pattern"]],
  ["forbid_placeholder", ["heading_pattern"]],
  ["id_pattern", ["tag"]],
  ["section", ["heading_pattern", "tag"]],
  ["unique_ids", ["heading_pattern", "tag"]],
]);

/** Rules that are well formed, but name something undeclared or could never take effect. */
export function* schemaMistakes(schema: ArtefactSchema): Generator<Mistake> {
  const { frontmatter = {}, body = {} } = schema;
  const ownFields = body.fields ?? [];

  for (const [key, rule] of Object.entries(frontmatter.properties ?? {})) {
    const path = ["frontmatter", "properties", key];
    if ((rule.minimum ?? -Infinity) > (rule.maximum ?? Infinity)) {
      yield [[...path, "maximum"], "maximum is below minimum"];
    }
    yield* toggleMistakes(schema, rule, ownFields, path);
  }
  for (const part of ["frontmatter", "body"] as const) {
    for (const [invariant, path] of located(schema[part]?.invariants, [part, "invariants"])) {
      yield* comparisonMistakes(schema, invariant, ownFields, path);
      yield* comparisonMistakes(schema, invariant.when, ownFields, [...path, "when"]);
    }
  }
  for (const [rule, path] of located(body.patterns, ["body", "patterns"])) {
    const { min = 0, max = Infinity, when } = rule;
    yield* comparisonMistakes(schema, when, ownFields, [...path, "when"]);
    if (min > max) yield [[...path, "max"], "max is below min"];
  }
  for (const [section, path] of located(body.sections, ["body", "sections"])) {
    if (!section.heading === !section.tag) yield [path, "A section needs either heading or tag"];
    yield* toggleMistakes(schema, section, ownFields, path);
  }
  yield* fieldMistakes(schema, ownFields, ["body", "fields"]);
  for (const [family, path] of located(body.blocks, ["body", "blocks"])) {
    yield* familyMistakes(schema, family, path);
    yield* fieldMistakes(schema, family.required_fields ?? [], [...path, "required_fields"]);
  }
}

/** Each item with its path, whether the schema gives a list or a single one. */
function located<T>(value: T | T[] | undefined, path: Path): [T, Path][] {
  return listOf(value).map((item, index) => [item, Array.isArray(value) ? [...path, index] : path]);
}

function* familyMistakes(schema: ArtefactSchema, family: Family, path: Path): Generator<Mistake> {
  const [form, second] = FORMS.filter((key) => family[key] !== undefined);
  if (!form || second) {
    yield [path, "A block family needs either heading_pattern or tag, or else table_pattern"];
    return;
  }
  const name = familyName(family);
  if (familiesOf(schema).find((other) => familyName(other) === name) !== family) {
    yield [[...path, "name"], `Each family needs its own name, and "${name}" is taken`];
  }
  for (const [key, forms] of NEEDS) {
    if (key in family && !forms.includes(form)) {
      yield [[...path, key], `${key} needs ${forms.join(" or ")}`];
    }
  }
  const kind = family.tag ? "tag" : "heading";
  if (family.section === undefined) {
    if (family.only_blocks) yield [[...path, "only_blocks"], "only_blocks needs section"];
  } else if (!schema.body?.sections?.some((section) => section[kind] === family.section)) {
    yield [[...path, "section"], `body.sections has no ${kind} "${family.section}"`];
  }
}

function* fieldMistakes(
  schema: ArtefactSchema,
  rules: FieldRule[],
  path: Path,
): Generator<Mistake> {
  const names = rules.map(({ name }) => fold(name));
  for (const [index, rule] of rules.entries()) {
    if (names.indexOf(fold(rule.name)) < index) {
      yield [[...path, index, "name"], `The field "${rule.name}" is declared twice`];
    }
    yield* toggleMistakes(schema, rule, rules, [...path, index]);
  }
}

function* toggleMistakes(
  schema: ArtefactSchema,
  rule: TextRules,
  fields: FieldRule[],
  path: Path,
): Generator<Mistake> {
  for (const key of CONTENT_RULES) {
    const toggle = rule[key];
    if (typeof toggle === "object") {
      yield* comparisonMistakes(schema, toggle, fields, [...path, key]);
    }
  }
}

function* comparisonMistakes(
  schema: ArtefactSchema,
  comparisons: Comparison | Comparison[] | undefined,
  fields: FieldRule[],
  at: Path,
): Generator<Mistake> {
  for (const [comparison, path] of located(comparisons, at)) {
    for (const side of ["lhs", "rhs"] as const) {
      for (const term of termsOf(comparison[side])) {
        const mistake = termMistake(schema, term, fields);
        if (mistake) yield [[...path, side], mistake];
      }
    }
  }
}

function termMistake(schema: ArtefactSchema, term: Term, fields: FieldRule[]): string | undefined {
  if (term.kind === "field" && !fields.some(({ name }) => name === term.name)) {
    return `No field "${term.name}" is declared here`;
  }
  if (term.kind !== "count") return undefined;
  const family = familiesOf(schema).find((candidate) => familyName(candidate) === term.family);
  if (!family) return `No block family is named "${term.family}"`;
  if (!term.where) return undefined;

  const { field, value } = term.where;
  const rule = family.required_fields?.find(({ name }) => name === field);
  if (!rule) return `The family "${term.family}" has no field "${field}"`;
  const values = rule.meanings ? Object.keys(rule.meanings) : rule.enum;
  return values?.includes(value) === false ? `"${value}" is not a value of ${field}` : undefined;
}
