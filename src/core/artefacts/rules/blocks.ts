import { plural } from "../../text.ts";
import { type Artefact, hasSection } from "../read/artefact.ts";
import type { Block } from "../read/blocks.ts";
import { readStatedValues } from "../read/fields.ts";
import type { Family } from "../schema.ts";
import { blockOpening } from "../schema-parts.ts";
import { type Fault, quote, shorten, type Violation } from "../violation.ts";
import { foldId } from "../wording.ts";
import { placeholderFault } from "./content.ts";
import type { Facts } from "./facts.ts";
import { checkFields } from "./fields.ts";

export function blockPath({ id }: Pick<Block, "id">): string {
  return `body.blocks[${shorten(id)}]`;
}

export function* checkBlocks(
  artefact: Artefact,
  family: Family,
  facts: Facts,
): Generator<Violation> {
  const { body } = artefact;
  const blocks = artefact.blocks.get(family) ?? [];
  // A missing section is reported once, not again for what it should have held.
  const isPlaced = hasSection(artefact, family);
  if (isPlaced && blocks.length < (family.min_count ?? 0)) {
    yield {
      code: "block-min",
      path: "body.blocks",
      message: `The file has ${plural(blocks.length, "block")} but needs at least ${family.min_count}.`,
      line: body.firstLine,
      hint: `Open each with ${blockOpening(family)}, outside code fences and comments.`,
    };
  }

  const rules = family.required_fields ?? [];
  const firstLines = new Map<string, number>();
  for (const block of blocks) {
    const { line, fields, span, flaw } = block;
    const name = shorten(block.id);
    const path = blockPath(block);
    const fault = flaw ? flawFault(block, family) : headingFault(block, family);
    if (fault && (isPlaced || flaw !== "misplaced")) {
      yield { ...fault, path: `${path}.heading`, line };
    }

    const id = foldId(block.id);
    const firstLine = family.unique_ids ? firstLines.get(id) : undefined;
    if (firstLine === undefined) {
      firstLines.set(id, line);
    } else {
      const message = `The id ${name} is already used on line ${firstLine}.`;
      yield {
        code: "block-duplicate-id",
        path,
        message,
        line,
        hint: "Give each block its own id.",
      };
    }

    if (flaw && fields.length === 0) continue;
    const stated = span ? readStatedValues(body.lines.slice(span.start, span.end), rules) : [];
    const holder = {
      name,
      path,
      line,
      fields,
      stated,
      usesTags: family.tag !== undefined,
      isRow: family.table_pattern !== undefined,
    };
    yield* checkFields(holder, rules, facts.contextOf(block));
  }
}

function flawFault({ flaw, opening }: Block, family: Family): Fault {
  const code = "block-malformed";
  const it = quote(opening);
  const hint = `Write it like ${blockOpening(family)}.`;
  switch (flaw) {
    case "unclosed":
      return { code, message: `${it} is never closed.`, hint: `End it with </${family.tag}>.` };
    case "misplaced": {
      const place = family.section ? `directly inside <${family.section}>` : "outside other tags";
      return { code, message: `${it} is in the wrong place.`, hint: `Move it ${place}.` };
    }
    case "id":
      return { code, message: `${it} has no id that matches \`${family.id_pattern}\`.`, hint };
    default:
      return { code, message: `${it} reads like a block's heading but is not one.`, hint };
  }
}

function headingFault({ id, opening, heading }: Block, family: Family): Fault | undefined {
  const forbidden = family.heading_forbidden_substring;
  if (forbidden && (opening.includes(forbidden) || heading?.text.includes(forbidden))) {
    const message = `The heading of ${shorten(id)} contains ${quote(forbidden)}.`;
    return { code: "block-heading-forbidden", message, hint: "Write the real title." };
  }
  if (!heading || !family.forbid_placeholder) return undefined;
  const title = heading.text.replace(id, "").replace(/^[\s:—–-]+/, "");
  const content = { lines: title === "" ? [] : [title], prose: heading.prose };
  return placeholderFault(`The title of ${shorten(id)}`, content);
}
