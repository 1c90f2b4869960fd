import type { Family } from "../schema.ts";
import type { Search } from "../search.ts";
import { foldId, LEAD_LENGTH, unmask } from "../wording.ts";
import { type Body, type Span, sourceOf } from "./body.ts";
import { type Field, readFields, ruleNamed } from "./fields.ts";
import type { Line } from "./line.ts";
import { findSections } from "./sections.ts";

export interface Block {
  /** Group 1 of the heading pattern, or the tag's `id`; else `#` and the block's position. */
  id: string;
  line: number;
  /** The heading or opening tag, as written. */
  opening: string;
  /** Why it is not quite a block. It counts all the same, so that a slip cannot hide it. */
  flaw?: "heading" | "unclosed" | "id" | "misplaced";
  fields: Field[];
  /** Under a heading: that heading, and the lines after it. */
  heading?: Line;
  span?: Span;
}

/** A line that is no heading opens a block that any heading ends. */
const BELOW_HEADINGS = 7;

export function readHeadingBlocks(body: Body, family: Family, search: Search): Block[] {
  const rules = family.required_fields ?? [];
  const inScope = scopeOf(body, family);
  const exactIds = body.lines.map((line, index) => {
    const isRepeat = line.kind !== "heading" && body.lines[index - 1]?.number === line.number;
    return inScope(index) && !isRepeat ? exactId(body, line, family, search) : undefined;
  });
  const known = new Set(exactIds.flatMap((id) => (id ? [foldId(id)] : [])));

  const isField = ({ label }: Line): boolean => !!label && !!ruleNamed(rules, label.name);

  /** The id in a line that a reader would take for the start of a block. */
  function nearMiss(line: Line, index: number, current?: Block): string | undefined {
    const isHeading = line.kind === "heading" || line.text.startsWith("#");
    const isBoldTitle = line.bold[0]?.[0] === 0 && !isField(line);
    // A heading of too high a level ends the section that it was meant to be in.
    const isInReach = inScope(index) || inScope(index - 1);
    const id =
      isInReach && (isHeading || isBoldTitle) ? leadingId(line, family, search) : undefined;
    if (id === undefined || (isHeading && !known.has(foldId(id)))) return id;

    // Anything else may be a note about a block, unless fields follow it.
    const next = body.lines[index + 1];
    const leadsFields = next !== undefined && next.depth >= line.depth && isField(next);
    const isOwnDetail = current && foldId(current.id) === foldId(id) && !ends(current, line);
    return leadsFields && !isOwnDetail ? id : undefined;
  }

  const blocks: Block[] = [];
  let current: Block | undefined;
  for (const [index, line] of body.lines.entries()) {
    const exact = exactIds[index];
    const id = exact ?? nearMiss(line, index, current);
    if (current?.span && (id !== undefined || ends(current, line))) {
      current.span.end = index;
      current = undefined;
    }
    if (id === undefined) continue;
    current = {
      id: id || `#${blocks.length + 1}`,
      line: line.number,
      opening: sourceOf(body, line).trim(),
      flaw: exact === undefined ? "heading" : undefined,
      fields: [],
      heading: line,
      span: { start: index + 1, end: body.lines.length },
    };
    blocks.push(current);
  }
  for (const block of blocks) {
    block.fields = readFields(body, body.lines.slice(block.span?.start, block.span?.end), rules);
  }
  return blocks;
}

function ends(block: Block, line: Line): boolean {
  return line.kind === "heading" && line.level <= (block.heading?.level || BELOW_HEADINGS);
}

function scopeOf(body: Body, { section }: Family): (index: number) => boolean {
  if (section === undefined) return () => true;
  const inside = new Uint8Array(body.lines.length);
  for (const { start, end } of findSections(body, section)) inside.fill(1, start - 1, end);
  return (index) => inside[index] === 1;
}

/** The pattern is tried on the line as written and, for a heading, as it reads. */
function exactId(body: Body, line: Line, family: Family, search: Search): string | undefined {
  const pattern = family.heading_pattern ?? "";
  const isHeading = line.kind === "heading";
  if (line.kind === "code" || (!isHeading && pattern.startsWith("^#"))) return undefined;
  const idIn = (text: string): string | undefined => search.capture(pattern, `${text}\n`, "m");
  const written = sourceOf(body, line);
  const read = `${"#".repeat(line.level)} ${line.text}`;
  return idIn(written) ?? (isHeading && read !== written ? idIn(read) : undefined);
}

/** The id that a line starts with, by the family's `near_pattern`. */
export function leadingId(line: Line, family: Family, search: Search): string | undefined {
  if (family.near_pattern === undefined || line.kind === "code") return undefined;
  const lead = unmask(line.text.slice(0, LEAD_LENGTH))
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(/^(\[[ xX]\]|[^\p{L}])+/u, "");
  return search.capture(family.near_pattern, lead);
}
