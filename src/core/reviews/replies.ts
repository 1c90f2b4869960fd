import * as z from "zod";
import { findEntry } from "../git/files.ts";
import { repositoryPath } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import { cutText } from "../runs/values.ts";
import { type DiffRow, diffRows } from "./diff.ts";
import { textOf, type Version, versionOf } from "./files.ts";
import { type Finding, SEVERITIES } from "./finding.ts";
import { MAX_FINDING_BYTES, MAX_NEW_FINDINGS } from "./limits.ts";
import type { Piece } from "./plan.ts";
import { findQuote, sideOf, touches } from "./quotes.ts";
import { bySeverity } from "./review.ts";

const words = z.string().transform((text) => cutText(text, MAX_FINDING_BYTES));
const answers = z.array(z.object({ id: z.string(), why: words })).default([]);

export const findReplySchema = z.object({
  findings: z
    .array(
      z.object({
        file: words.nullish(),
        line: z.int().nullish(),
        quote: words.nullish(),
        severity: z.enum(SEVERITIES),
        text: words,
        suggestion: words.nullish(),
      }),
    )
    .transform((findings) => findings.sort(bySeverity).slice(0, MAX_NEW_FINDINGS)),
  fixed: z.array(z.string()).default([]),
  withdrawn: answers,
});
export type FindReply = z.infer<typeof findReplySchema>;
export type Raised = FindReply["findings"][number];

export const challengeReplySchema = z.object({ refuted: answers });

/** Where a quote truly is. `isSeen` if an earlier round read those lines as they are. */
export type Place = Pick<Finding, "file" | "line" | "quote" | "removed"> & { isSeen: boolean };

/** What a quote can be looked up in. */
export interface Sources {
  tree: string;
  baseTree: string;
  isFirstRound: boolean;
  /** All that this round reads. */
  pieces: Piece[];
}

/** Looks for a quote in the snapshot, and then in the lines that the change removed. */
export function locate(
  objects: ObjectSource,
  { file, line, quote }: Raised,
  { tree, baseTree, isFirstRound, pieces }: Sources,
): Place | undefined {
  const named = file && repositoryPath(file);
  if (!named || !quote) return undefined;
  const piece =
    pieces.find(({ path }) => path === named) ?? pieces.find(({ from }) => from === named);
  const path = piece?.path ?? named;
  const now = textOf(objects, versionOf(findEntry(objects, tree, path)));
  if (now === undefined) return undefined;
  const since = (version: Version | undefined): DiffRow[] =>
    diffRows(textOf(objects, version) ?? now, now);

  const fromBase = since(versionOf(findEntry(objects, baseTree, piece?.from ?? path)));
  const fromLast =
    piece?.seen || piece?.isSinceLast ? since(piece.seen?.after ?? piece.before) : [];
  const isUnread = piece ? !piece.seen && !piece.isSinceLast : isFirstRound;
  const looks = [
    [fromBase, "after"],
    [fromBase, "before"],
    [fromLast, "before"],
  ] as const;
  for (const [rows, side] of looks) {
    const found = findQuote(sideOf(rows, side), quote, line ?? 1);
    if (!found || (side === "before" && !touches(rows, side, found))) continue;
    const inLast = side === "after" ? found : findQuote(sideOf(fromLast, side), quote, found.line);
    const isSeen = !isUnread && !(inLast && touches(fromLast, side, inLast));
    const text = sideOf(rows, side).slice(found.line - 1, found.lastLine);
    return {
      file: path,
      line: found.line,
      quote: exactWords(text.map((each) => each.text).join("\n"), quote),
      removed: side === "before" || undefined,
      isSeen,
    };
  }
  return undefined;
}

/** The reviewer's words if the file has them just so, and otherwise the file's own lines. */
function exactWords(lines: string, quote: string): string {
  return lines.includes(quote) ? quote : cutText(lines.trim(), MAX_FINDING_BYTES);
}
