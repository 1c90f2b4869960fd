import { plural } from "../../text.ts";
import { FORMATS } from "../rules/content.ts";
import { TYPES } from "../rules/frontmatter.ts";
import { describeComparisons, describeInvariant } from "../rules/invariants.ts";
import type {
  ArtefactSchema,
  BodyPattern,
  Family,
  FieldRule,
  PropertyRule,
  TextRules,
  Toggle,
} from "../schema.ts";
import {
  backticksAround,
  blockOpening,
  code,
  familiesOf,
  familyName,
  sectionLabel,
} from "../schema-parts.ts";
import { exampleFor } from "./example.ts";

const PLACEHOLDERS = `A placeholder is nothing at all, or text that stands in for content: \`TBD\`, \`...\`, \
\`[object Object]\`, \`YYYY-MM-DD\`, \`{{name}}\` and the like.`;

const FRONTMATTER = `Start the file with YAML between two \`---\` lines. Give each key once; other keys are allowed. \
Quote any value that starts with a backtick, \`@\` or other punctuation, or that holds \`: \`.`;

const LINE_DIALECT = `Start the file with \`key: value\` lines between two \`---\` lines. Give each key once; other keys are \
allowed, and no value needs quotes.`;

const READING = `The file is read as it renders. A heading, field or section inside a code fence or an HTML \
comment does not count, so close every fence and comment, and do not wrap the file in one.`;

const FIELDS = `Write a field as \`**Name:** value\` at the start of a line or bullet. The value may continue on \
the next lines or in a nested list. Give each field once, never empty, and let no other line contradict it.`;

const TERMS = `\`count(F)\` is the number of blocks in the family F, \`count(F, N=V)\` the number whose field N is V, \
and \`field(N)\` the value of the field N. \`count(frontmatter.K)\` counts the items of a list.`;

/** Every rule that the check enforces, as Markdown for the writer, and then a file that passes. */
export function promptFor(schema: ArtefactSchema): string {
  const { name, artifact, description, frontmatter, body = {} } = schema;
  const families = familiesOf(schema);
  const hasFields = body.fields || families.some((it) => it.heading_pattern && it.required_fields);
  const parts = [
    `# How to write ${artifact ? code(artifact) : "this file"}`,
    description,
    `A program checks the file against the schema ${code(name)} and refuses it if it breaks any rule below. Report what is true: a failure, honestly reported, passes.`,
    JSON.stringify(schema).includes('"forbid_placeholder"') && PLACEHOLDERS,
    ...part(
      "Frontmatter",
      frontmatter?.dialect === "lines" ? LINE_DIALECT : FRONTMATTER,
      keyRules(schema),
    ),
    ...(schema.body ? ["## Body", READING, hasFields && FIELDS] : []),
    ...part("Fields", "Outside the blocks, write:", (body.fields ?? []).map(fieldRule)),
    ...part("Sections", "The body needs each of these. Close every tag.", sectionRules(schema)),
    ...families.flatMap((family) =>
      part(`Blocks: ${familyName(family)}`, family.description, familyRules(family)),
    ),
    ...part("Patterns", undefined, (body.patterns ?? []).map(patternRule)),
    ...part("What must agree", body.invariants && TERMS, invariantRules(schema)),
    ...examplePart(schema),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function part(title: string, introduction: string | undefined, rules: string[]): string[] {
  if (rules.length === 0) return [];
  return [`## ${title}`, introduction ?? "", rules.map((rule) => `- ${rule}`).join("\n")];
}

/** `label: a; b. Description`, of whichever demands apply. */
function item(label: string, demands: (string | false | undefined)[], rules: TextRules): string {
  const all = [
    ...demands,
    rules.format && FORMATS[rules.format],
    rules.pattern !== undefined && `matches ${code(rules.pattern)}`,
    whenOn(rules.forbid_placeholder, "not a placeholder"),
    whenOn(rules.forbid_todo, "not only `TODO: …`, `Pending` or another promise to write it"),
    whenOn(rules.forbid_none, "not `—`, `n/a`, `none`, `not run` or the like"),
    whenOn(rules.is_evidence, "names what was checked, and cites only files that exist"),
    ...Object.entries(rules.meanings ?? {}).map(
      ([meaning, pattern]) => `counts as ${code(meaning)} if it matches ${code(pattern)}`,
    ),
  ].filter(Boolean);
  const text = all.length > 0 ? `${label}: ${all.join("; ")}.` : label;
  return rules.description ? `${text}${all.length > 0 ? "" : "."} ${rules.description}` : text;
}

function whenOn(toggle: Toggle | undefined, demand: string): string | undefined {
  if (typeof toggle === "object") return `when ${describeComparisons(toggle)}, ${demand}`;
  return toggle ? demand : undefined;
}

function codes(values: readonly unknown[]): string {
  return values.map((value) => code(String(value))).join(", ");
}

function oneOf(values: readonly unknown[] | undefined): string | undefined {
  if (!values?.length) return undefined;
  return `exactly ${values.length > 1 ? "one of " : ""}${codes(values)}`;
}

function keyRules({ frontmatter }: ArtefactSchema): string[] {
  const { required = [], properties = {}, optional } = frontmatter ?? {};
  const needed = optional ? "required if there is frontmatter" : "required";
  const rules = new Map<string, PropertyRule>(Object.entries(properties));
  return [...new Set([...required, ...rules.keys()])].map((key) => {
    const rule = rules.get(key) ?? {};
    const demands = [
      required.includes(key) ? needed : "optional",
      rule.type && TYPES[rule.type],
      oneOf(rule.enum),
      rule.minimum !== undefined && `at least ${rule.minimum}`,
      rule.maximum !== undefined && `at most ${rule.maximum}`,
      rule.example !== undefined && `for example ${code(JSON.stringify(rule.example))}`,
    ];
    return item(code(key), demands, rule);
  });
}

function fieldRule(rule: FieldRule): string {
  return labelledFieldRule(`**${rule.name}:**`, rule);
}

function labelledFieldRule(label: string, rule: FieldRule): string {
  const demands = [
    oneOf(rule.enum),
    rule.allow_remark && "a remark may follow in brackets",
    rule.forbidden_values && `never ${codes(rule.forbidden_values)}`,
    rule.forbidden_substring && `never containing ${code(rule.forbidden_substring)}`,
  ];
  return item(code(label), demands, rule);
}

function sectionRules({ body }: ArtefactSchema): string[] {
  return (body?.sections ?? []).map((rule) => item(code(sectionLabel(rule)), [], rule));
}

function familyRules(family: Family): string[] {
  if (family.table_pattern) return tableRules(family, family.table_pattern);
  const { tag, section, example, heading_pattern, id_pattern, min_count } = family;
  const place = section && code(sectionLabel(tag ? { tag: section } : { heading: section }));
  const fields = (family.required_fields ?? []).map((rule) => {
    return tag ? labelledFieldRule(`<${rule.name}>`, rule) : fieldRule(rule);
  });
  const rules = [
    `Open each block with ${blockOpening(family)}${place ? `, inside ${place}` : ""}.`,
    tag
      ? `Close it with ${code(`</${tag}>`)}.`
      : "It ends at the next heading of its level or higher.",
    example && heading_pattern && `That line must match ${code(heading_pattern)}.`,
    id_pattern && `Its id must match ${code(id_pattern)}.`,
    min_count && `Write at least ${plural(min_count, "block")}.`,
    family.unique_ids && "No two may share an id.",
    family.heading_forbidden_substring &&
      `No heading may contain ${code(family.heading_forbidden_substring)}.`,
    family.forbid_placeholder && "No title may be a placeholder.",
    family.near_pattern &&
      "Use no other form of heading for one. Give no status outside a block, unless it repeats that block's.",
    family.only_blocks &&
      "List nothing else in that section. With no blocks, write `_None._` there.",
    fields.length > 0 && ["Each needs these, once and not empty:", ...fields].join("\n  - "),
  ];
  return rules.filter((rule) => typeof rule === "string" && rule !== "") as string[];
}

function tableRules({ required_fields = [], min_count }: Family, pattern: string): string[] {
  return [
    `Each row of a table whose header matches ${code(pattern)} is a block.`,
    ...(min_count ? [`Write at least ${plural(min_count, "row")}.`] : []),
    ...required_fields.map((rule) => `The column ${labelledFieldRule(rule.name, rule)}`),
  ];
}

function patternRule(rule: BodyPattern): string {
  const { pattern, flags, min, max, forbidden, prose_only, when, message } = rule;
  const bounds = [
    min && `match at least ${plural(min, "time")}`,
    max !== undefined && `match at most ${plural(max, "time")}`,
    forbidden && "not match",
  ].filter(Boolean);
  const demand = bounds.length > 0 ? `must ${bounds.join(" and ")}` : "may match";
  const where = prose_only ? " outside code and comments" : "";
  const condition = when ? ` when ${describeComparisons(when)}` : "";
  const note = message ? ` (Refused with: ${message})` : "";
  return `${code(`/${pattern}/${flags ?? ""}`)} ${demand}${where}${condition}.${note}`;
}

function invariantRules({ frontmatter, body }: ArtefactSchema): string[] {
  return [...(frontmatter?.invariants ?? []), ...(body?.invariants ?? [])].map((invariant) => {
    return [invariant.message?.replace(/[^.!?]$/, "$&."), describeInvariant(invariant)]
      .join(" ")
      .trim();
  });
}

function examplePart(schema: ArtefactSchema): string[] {
  const example = exampleFor(schema);
  if (example === undefined) return [];
  const fence = backticksAround(example, 3);
  return [
    "## Example",
    "This passes. Take its form and none of its facts, and leave out the fence around it.",
    `${fence}markdown\n${example.trim()}\n${fence}`,
  ];
}
