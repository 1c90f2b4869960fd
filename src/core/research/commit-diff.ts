import type { Cache } from "../cache.ts";
import type { Commit } from "../git/commit.ts";
import { diffTrees } from "../git/files.ts";
import { EMPTY_TREE } from "../git/object.ts";
import type { ObjectSource } from "../git/reader.ts";
import type { TreeEntry } from "../git/tree.ts";
import { toText } from "../text.ts";
import { type ChangedLines, changedLines } from "./changed-lines.ts";
import { MAX_DIFF_BYTES, MAX_DIFF_FILES } from "./limits.ts";
import { visible } from "./match/normal-text.ts";
import { matchQuote, type QuoteMatch, type Span } from "./match/quote.ts";
import { fileText, normalQuote, type SourceText } from "./match/source-text.ts";

/** Git takes a file for binary if it has a NUL this near its start. */
const BINARY_PROBE = 8000;

interface Version {
  id: string;
  text: string;
  bytes: number;
}

interface ChangedFile {
  path: string;
  added: Version;
  removed: Version;
  lines?: ChangedLines;
}

/** A commit's changes to text files, against its first parent. */
export class CommitDiff {
  /** False if a file could not be read, so that a quote which is not found may yet be there. */
  readonly isComplete: boolean;
  readonly #files: ChangedFile[] = [];
  readonly #cache: Cache<SourceText>;

  constructor(
    objects: ObjectSource,
    { tree, parents: [parent] }: Commit,
    cache: Cache<SourceText>,
  ) {
    const base = parent === undefined ? EMPTY_TREE : objects.commit(parent)?.tree;
    const changes = base === undefined ? undefined : diffTrees(objects, base, tree);
    this.#cache = cache;
    this.isComplete = changes !== undefined && changes.length <= MAX_DIFF_FILES;

    let bytes = 0;
    for (const { path, before, after } of changes?.slice(0, MAX_DIFF_FILES) ?? []) {
      if (before?.id === after?.id) continue;
      const removed = versionOf(objects, before);
      const added = versionOf(objects, after);
      bytes += (removed?.bytes ?? 0) + (added?.bytes ?? 0);
      if (removed && added && bytes <= MAX_DIFF_BYTES) this.#files.push({ path, added, removed });
      else this.isComplete = false;
      if (bytes > MAX_DIFF_BYTES) break;
    }
  }

  /**
   * The quote's result in each file, up to the first that verifies. It is matched in the whole
   * file, so that the lines around count as they do for a reader, but must touch a changed line.
   */
  search(
    side: keyof ChangedLines,
    quote: string,
    { fromLineStart = false } = {},
  ): (QuoteMatch & { file: string })[] {
    const matches: (QuoteMatch & { file: string })[] = [];
    const clues = cluesOf(quote);
    for (const file of this.#files) {
      const { id, text } = file[side];
      if (text === "" || !clues.some((clue) => text.includes(clue))) continue;
      const accepts = (span: Span): boolean => {
        file.lines ??= changedLines(file.removed.text, file.added.text);
        return (span.startsLine || !fromLineStart) && touches(span, file.lines[side]);
      };
      const prepared =
        this.#cache.get(id) ?? this.#cache.set(id, fileText(text, file.path), text.length);
      const match = matchQuote(prepared, quote, { accepts });
      matches.push({ ...match, file: file.path });
      if (match.code === "verified") break;
    }
    return matches;
  }
}

/** A side that is absent, binary or no file at all has no text. */
function versionOf(objects: ObjectSource, entry: TreeEntry | undefined): Version | undefined {
  const empty = { id: "", text: "", bytes: 0 };
  if (entry?.kind !== "file") return empty;
  const data = objects.blob(entry.id);
  if (data === undefined || data === "too-large") return undefined;
  if (data.subarray(0, BINARY_PROBE).includes(0)) return empty;
  return { id: entry.id, text: visible(toText(data)), bytes: data.length };
}

/** The quote's longest ASCII words. A file with neither is not worth preparing for the matcher. */
function cluesOf(quote: string): string[] {
  const words: string[] = normalQuote(quote).match(/\w{1,40}/g) ?? [""];
  return words.sort((a, b) => b.length - a.length).slice(0, 2);
}

function touches({ firstLine, lastLine }: Span, lines: Set<number>): boolean {
  for (let line = firstLine; line <= lastLine; line++) if (lines.has(line)) return true;
  return false;
}
