import { findEntry } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { diffRows, lineAfter } from "./diff.ts";
import { type ChangedFile, rowsOf, textOf, type Version, versionOf } from "./files.ts";
import { findQuote, sideOf, touches } from "./quotes.ts";
import type { HeldFinding } from "./review.ts";

/** A snapshot, and its change. */
interface Now {
  tree: string;
  files: readonly ChangedFile[];
}

/** A finding that was placed in the tree `then`, at the place that its lines have now. */
export function follow(
  objects: ObjectSource,
  finding: HeldFinding,
  then: string,
  { tree, files }: Now,
): HeldFinding {
  const { file, line, quote, removed } = finding;
  if (file === null || line === null || quote === null || removed) return finding;
  const versionAt = (root: string): Version | undefined =>
    versionOf(findEntry(objects, root, file));
  const [before, after] = [versionAt(then), versionAt(tree)];
  if (before?.id === after?.id) return finding;

  const old = textOf(objects, before) ?? "";
  const places = after ? [{ path: file, after }] : files.filter((to) => to.from || !to.before);
  for (const { path, after: version } of places) {
    const rows = diffRows(old, textOf(objects, version) ?? "");
    const moved = old ? lineAfter(rows, line) : line;
    const found = findQuote(sideOf(rows, "after"), quote, moved);
    // Where the line was edited, the same words further off are other code.
    const isMove = found && (!old || !after || touches(rows, "after", found));
    const isKept = rows.some((row) => row.before === line && row.after !== undefined);
    if (isMove && !isKept) return { ...finding, file: path, line: found.line };
    if (after || found) return { ...finding, file: path, line: moved };
  }
  return finding;
}

/** Whether this change makes the very edit that a finding of some other review objects to. */
export function repeatsEdit(
  objects: ObjectSource,
  { file, line, quote, removed }: HeldFinding,
  { files }: Now,
): boolean {
  const changed = files.find(({ path }) => path === file);
  const rows = changed && rowsOf(objects, changed);
  const side = removed ? "before" : "after";
  const found = rows && findQuote(sideOf(rows, side), quote ?? "", line ?? 1);
  return !!found && touches(rows, side, found);
}
