import type { Family, FieldRule } from "../schema.ts";
import type { Search } from "../search.ts";
import type { Block } from "./blocks.ts";
import type { Body } from "./body.ts";
import { contentOf, type Field, ruleNamed } from "./fields.ts";
import { renderLines } from "./line.ts";
import { parseInline } from "./markdown.ts";

const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[\s>|:-]+$/;
const MAX_COLUMNS = 64;

/** Each row of the tables whose header matches the family's `table_pattern`. Cells are its fields. */
export function readTableBlocks(body: Body, family: Family, search: Search): Block[] {
  const rules = family.required_fields ?? [];
  const proseLines = body.prose.split("\n");
  const blocks: Block[] = [];
  let columns: (FieldRule | undefined)[] | undefined;

  for (const [index, prose] of proseLines.entries()) {
    // A blank line ends a table as it renders, but a reader still counts the rows below it.
    if (prose.trim() === "" || DELIMITER_ROW.test(prose)) continue;
    const written = body.sourceLines[index] ?? "";
    const line = body.firstLine + index;

    if (DELIMITER_ROW.test(proseLines[index + 1] ?? "")) {
      const names = cellsOf(written, prose).map((cell) => cellContent(cell).value);
      const isWanted = search.test(family.table_pattern ?? "", `| ${names.join(" | ")} |`);
      columns = isWanted ? names.map((name) => ruleNamed(rules, name)) : undefined;
    } else if (!prose.includes("|")) {
      columns = undefined;
    } else if (columns) {
      const cells = cellsOf(written, prose);
      const fields = columns.flatMap((rule, at) =>
        rule ? [{ rule, line, ...cellContent(cells[at] ?? "") }] : [],
      );
      blocks.push({ id: `row ${blocks.length + 1}`, line, opening: written.trim(), fields });
    }
  }
  return blocks;
}

/** `prose` has spaces for code spans, so a `|` in one divides nothing, as its writer meant. */
function cellsOf(written: string, prose: string): string[] {
  let start = 0;
  const cells = prose.split(/(?<!\\)\|/, MAX_COLUMNS).map(({ length }) => {
    const cell = written.slice(start, start + length);
    start += length + 1;
    return cell.trim();
  });
  return /^[\s>]*\|/.test(written) ? cells.slice(1) : cells;
}

function cellContent(written: string): Omit<Field, "rule" | "line"> {
  const place = { number: 0, depth: 0, opens: "paragraph" } as const;
  const content = contentOf(renderLines(parseInline(written, {}), place));
  return { ...content, value: content.lines.join(" "), written };
}
