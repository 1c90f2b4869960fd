import type { ArtefactSchema, Family } from "../schema.ts";
import { familiesOf, judgesContent } from "../schema-parts.ts";
import { Search } from "../search.ts";
import { type Block, readHeadingBlocks } from "./blocks.ts";
import { type Body, readBody } from "./body.ts";
import { type Field, readFields } from "./fields.ts";
import type { Frontmatter } from "./frontmatter.ts";
import type { Line } from "./line.ts";
import { findSections } from "./sections.ts";
import { readTableBlocks } from "./table-blocks.ts";
import { readTagBlocks } from "./tag-blocks.ts";
import { type Element, readElements } from "./tags.ts";

/** A file, with everything found in it that its schema speaks of. */
export interface Artefact {
  schema: ArtefactSchema;
  frontmatter: Frontmatter;
  body: Body;
  elements: Element[];
  /** The fields of the file as a whole. */
  fields: Field[];
  blocks: Map<Family, Block[]>;
  search: Search;
}

export function readArtefact(
  lines: readonly string[],
  frontmatter: Frontmatter,
  schema: ArtefactSchema,
): Artefact {
  const search = new Search();
  const { bodyStart } = frontmatter;
  const needs = { readsText: readsText(schema), tags: tagsOf(schema) };
  const body = readBody(schema.body ? lines.slice(bodyStart) : [], bodyStart + 1, needs);
  const elements = readElements(body, needs.tags);
  const blocks = new Map<Family, Block[]>();
  for (const family of familiesOf(schema)) {
    if (family.tag) blocks.set(family, readTagBlocks(body, elements, family, search));
    else if (family.table_pattern) blocks.set(family, readTableBlocks(body, family, search));
    else blocks.set(family, readHeadingBlocks(body, family, search));
  }
  const allBlocks = [...blocks.values()].flat();
  const ownLines = linesOutside(allBlocks, body);
  const fields = readFields(body, ownLines, schema.body?.fields ?? []);
  for (const field of [...fields, ...allBlocks.flatMap((block) => block.fields)]) {
    field.meaning = field.rule.meanings && search.meaningOf(field.value, field.rule.meanings);
  }
  return { schema, frontmatter, body, elements, fields, blocks, search };
}

/** Whether the section that a family belongs in, if it has one, is there. */
export function hasSection({ body, elements }: Artefact, { section, tag }: Family): boolean {
  if (section === undefined) return true;
  if (tag === undefined) return findSections(body, section).length > 0;
  return elements.some(({ name, parent, end }) => name === section && !parent && end !== undefined);
}

/** Whether any rule looks at what the paragraphs say. What stands in tags is read from the source. */
function readsText(schema: ArtefactSchema): boolean {
  const { fields, sections = [] } = schema.body ?? {};
  return (
    fields !== undefined ||
    sections.some((rule) => !rule.tag && judgesContent(rule)) ||
    familiesOf(schema).some((family) => family.heading_pattern !== undefined)
  );
}

function tagsOf(schema: ArtefactSchema): Set<string> {
  const sections = (schema.body?.sections ?? []).flatMap(({ tag }) => tag ?? []);
  const families = familiesOf(schema).flatMap(({ tag, required_fields = [] }) =>
    tag ? [tag, ...required_fields.map(({ name }) => name.toLowerCase())] : [],
  );
  return new Set([...sections, ...families]);
}

/** A bullet in a block belongs to the block; a bare line after the last one, to the file. */
function linesOutside(blocks: readonly Block[], body: Body): Line[] {
  const taken = new Set<number>();
  for (const { fields, span } of blocks) {
    for (const { line } of fields) taken.add(line);
    for (const line of span ? body.lines.slice(span.start, span.end) : []) {
      if (line.depth > 0) taken.add(line.number);
    }
  }
  return body.lines.filter(({ number }) => !taken.has(number));
}
