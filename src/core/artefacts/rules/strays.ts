import { type Artefact, hasSection } from "../read/artefact.ts";
import { type Block, leadingId } from "../read/blocks.ts";
import { readFields, readStatedValues, type StatedValue } from "../read/fields.ts";
import type { Line } from "../read/line.ts";
import { findSections } from "../read/sections.ts";
import type { Family } from "../schema.ts";
import { blockOpening } from "../schema-parts.ts";
import { quote, shorten, type Violation } from "../violation.ts";
import { clauses, foldId, meaning, words } from "../wording.ts";
import { blockPath } from "./blocks.ts";
import { fieldValue, UNKNOWN } from "./facts.ts";
import { contradiction } from "./fields.ts";
import { saysNone } from "./filler.ts";

const MAX_CELLS = 32;

/** Finds what a reader would count as one of a family's blocks although it stands outside them. */
export function* checkStrays(artefact: Artefact, family: Family): Generator<Violation> {
  if (!hasSection(artefact, family)) return;
  const blocks = artefact.blocks.get(family) ?? [];
  const isInBlock = new Uint8Array(artefact.body.lines.length);
  for (const { span } of [...artefact.blocks.values()].flat()) {
    if (span) isInBlock.fill(1, span.start - 1, span.end);
  }
  if (family.only_blocks) yield* checkOnlyBlocks(artefact, family, isInBlock);
  if (family.near_pattern === undefined) return;
  yield* checkStrayFields(artefact, family, blocks, isInBlock);
  yield* checkRows(artefact, family, blocks);
}

/** The section lists its entries as blocks, or says that it has none. */
function* checkOnlyBlocks(
  { body, search }: Artefact,
  family: Family,
  isInBlock: Uint8Array,
): Generator<Violation> {
  const { section = "" } = family;
  const report = (line: Line, message: string): Violation => ({
    code: "section-content",
    path: `body.sections[${section}]`,
    message,
    line: line.number,
    hint: `Give each entry a heading like ${blockOpening(family)}, or write \`_None._\` alone.`,
  });

  for (const { heading, start, end } of findSections(body, section)) {
    const loose = body.lines.slice(start, end).filter((_, index) => !isInBlock[start + index]);
    // A block whose heading is of too high a level stands just past the section's end.
    const hasBlocks = loose.length < end - start || isInBlock[end] === 1;
    const isNone = loose[0]?.kind === "text" && saysNone(loose[0].text, section);
    const entry = loose.slice(isNone ? 1 : 0).find((line) => {
      const isListed = line.opens === "item" || line.text.startsWith("|");
      return line.kind === "heading" || isListed || leadingId(line, family, search) !== undefined;
    });
    if (entry) {
      yield report(entry, `${quote(entry.text)} is listed under ${section} but is no block.`);
    } else if (!hasBlocks && !isNone) {
      yield report(heading, `${section} has no blocks and does not say so.`);
    }
  }
}

/** A status under a heading that is no block's: with other fields, or unlike every block's. */
function* checkStrayFields(
  { body, fields: ownFields }: Artefact,
  family: Family,
  blocks: readonly Block[],
  isInBlock: Uint8Array,
): Generator<Violation> {
  const rules = family.required_fields ?? [];
  const held = new Set(
    blocks.flatMap(({ fields }) => fields.map((it) => `${it.rule.name}:${it.value}`)),
  );
  const ownLines = new Set(ownFields.map(({ line }) => line));

  let start = 0;
  for (let end = 1; end <= body.lines.length; end++) {
    if (end < body.lines.length && body.lines[end]?.kind !== "heading") continue;
    const lines = body.lines.slice(start, end).filter((line, index) => {
      return !isInBlock[start + index] && !ownLines.has(line.number);
    });
    const stated = readStatedValues(lines, rules);
    const fields = stated.length > 0 ? readFields(body, lines, rules) : [];
    const stray = stated.find(({ rule, value }) => {
      return !held.has(`${rule.name}:${value}`) || fields.some((field) => field.rule !== rule);
    });
    if (stray) yield uncounted(stray, family, "body.blocks");
    start = end;
  }
}

/** A table row, bullet or heading that starts with an id and gives a status: `| SC-2 | Fail |`. */
function* checkRows(
  { body, search }: Artefact,
  family: Family,
  blocks: readonly Block[],
): Generator<Violation> {
  const rule = family.required_fields?.find((candidate) => candidate.enum?.length);
  if (!rule?.enum) return;
  const choices = rule.enum;
  const byId = new Map(blocks.map((block) => [foldId(block.id), block]));

  for (const line of body.lines) {
    const said = statusCells(line).flatMap((cell) => meaning(cell, choices) ?? []);
    const id = said[0] === undefined ? undefined : leadingId(line, family, search);
    if (id === undefined || said[0] === undefined) continue;

    const claim = { rule, value: said[0], line };
    const block = byId.get(foldId(id));
    const actual = block && fieldValue(block.fields, rule.name);
    if (actual === undefined) {
      yield uncounted(claim, family, blockPath({ id }));
    } else if (actual !== UNKNOWN && !said.includes(actual) && block?.flaw === undefined) {
      const fact = `${rule.name} in ${shorten(id)} is ${actual}`;
      yield contradiction(`${blockPath({ id })}.${rule.name}`, fact, claim);
    }
  }
}

/** The parts of a line that could be a status: any cell of a table row, or a clause after the id. */
function statusCells({ kind, text }: Line): string[] {
  if (kind === "code" || !/\d/.test(text)) return [];
  if (text.includes("|")) return text.split("|", MAX_CELLS).map((cell) => clauses(cell)[0] ?? "");
  const [lead = "", ...rest] = clauses(text);
  // A title may be any word, so a heading needs an id and a title before its status.
  if (kind === "heading") return rest.slice(1).slice(-1).filter(isCapitalised);
  const isBare = rest.length === 1 && words(lead).length <= 2;
  return isBare ? rest : rest.slice(0, MAX_CELLS).filter(isCapitalised);
}

/** In running text, `pending` is a word like any other. */
function isCapitalised(clause: string): boolean {
  return /^\P{L}*\p{Lu}/u.test(clause);
}

function uncounted({ rule, value, line }: StatedValue, family: Family, path: string): Violation {
  return {
    code: "block-malformed",
    path,
    message: `${quote(line.text)} gives ${rule.name} ${value} outside every block, where nothing counts it.`,
    line: line.number,
    hint: `Put it in a block that opens with ${blockOpening(family)}, and count it.`,
  };
}
