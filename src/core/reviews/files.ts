import { type Change, diffTrees } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import type { TreeEntry } from "../git/tree.ts";
import { KIB } from "../limits.ts";
import { Problem } from "../problem.ts";
import { toText } from "../text.ts";
import { type DiffRow, diffRows } from "./diff.ts";
import { MAX_CHANGED_FILES } from "./limits.ts";

/** A file at one moment. */
export type Version = Pick<TreeEntry, "id" | "mode">;

/** New without `before`, deleted without `after`, and renamed with `from`. */
export interface ChangedFile {
  path: string;
  from?: string;
  before?: Version;
  after?: Version;
}

const SUBMODULE = "160000";

/** Each deleted file is compared with each new one, so a rename with edits is sought among few. */
const MAX_COMPARED_FILES = 50;
const MAX_COMPARED_CHARS = 128 * KIB;
const MIN_SHARED_LINES = 0.5;

/** By path. Nothing if a tree is missing. */
export function changedFiles(
  objects: ObjectSource,
  before: string,
  after: string,
): ChangedFile[] | undefined {
  const changes = diffTrees(objects, before, after);
  if (!changes) return undefined;
  if (changes.length > MAX_CHANGED_FILES) {
    const detail = `The change has ${changes.length} files, and a review takes at most ${MAX_CHANGED_FILES}. Review it in pieces, with --base and --commit.`;
    throw Problem.tooLarge("change-too-large", detail);
  }
  const origins = renames(objects, changes);
  const moved = new Set(origins.values());
  return changes
    .filter((change) => !moved.has(change))
    .map((change): ChangedFile => {
      const origin = origins.get(change);
      const [before, after] = [(origin ?? change).before, change.after].map(versionOf);
      return { path: change.path, from: origin?.path, before, after };
    })
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function versionOf(entry: TreeEntry | null | undefined): Version | undefined {
  return entry && entry.kind !== "tree" ? { id: entry.id, mode: entry.mode } : undefined;
}

export function isSameVersion(one: Version | undefined, other: Version | undefined): boolean {
  return one?.id === other?.id && one?.mode === other?.mode;
}

/** No file has an empty text. Nothing if the file is too large, or has not been uploaded. */
export function textOf(objects: ObjectSource, version: Version | undefined): string | undefined {
  if (!version) return "";
  if (version.mode === SUBMODULE) return `Subproject commit ${version.id}`;
  const data = objects.blob(version.id);
  return data instanceof Uint8Array ? toText(data) : undefined;
}

export function rowsOf(
  objects: ObjectSource,
  { before, after }: Pick<ChangedFile, "before" | "after">,
): DiffRow[] | undefined {
  if (before?.id === after?.id) return [];
  const [old, now] = [textOf(objects, before), textOf(objects, after)];
  return old === undefined || now === undefined ? undefined : diffRows(old, now);
}

/** For each new file that is a deleted one under another name, that one. */
function renames(objects: ObjectSource, changes: readonly Change[]): Map<Change, Change> {
  const deleted = new Map(
    changes.flatMap((change) => (change.after ? [] : [[change.before?.id, change]])),
  );
  const origins = new Map<Change, Change>();
  const added: Change[] = [];
  for (const change of changes.filter(({ before }) => !before)) {
    const same = deleted.get(change.after?.id);
    if (same) origins.set(change, same);
    else added.push(change);
    deleted.delete(change.after?.id);
  }
  if (deleted.size === 0 || Math.max(deleted.size, added.length) > MAX_COMPARED_FILES) {
    return origins;
  }

  const linesIn = (version: Version | undefined): Set<string> => {
    const text = textOf(objects, version) ?? "";
    return new Set(text.length > MAX_COMPARED_CHARS ? [] : text.match(/\S.*/g));
  };
  const candidates = new Map(Array.from(deleted.values(), (gone) => [gone, linesIn(gone.before)]));
  for (const change of added) {
    const lines = linesIn(change.after);
    const [best] = Array.from(candidates, ([gone, old]) => ({ gone, share: shared(old, lines) }))
      .filter(({ share }) => share >= MIN_SHARED_LINES)
      .sort((a, b) => b.share - a.share);
    if (!best) continue;
    origins.set(change, best.gone);
    candidates.delete(best.gone);
  }
  return origins;
}

/** How much of the larger set the two have in common, from 0 to 1. */
export function shared(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return [...one].filter((item) => other.has(item)).length / Math.max(one.size, other.size, 1);
}
