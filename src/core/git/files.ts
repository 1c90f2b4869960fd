import { MAX_SNAPSHOT_FILES, MAX_TREE_DEPTH, MIB } from "../limits.ts";
import { Problem } from "../problem.ts";
import { toText } from "../text.ts";
import { EMPTY_TREE } from "./object.ts";
import type { ObjectSource } from "./reader.ts";
import type { TreeEntry } from "./tree.ts";

export const MAX_PATH_LENGTH = 4096;
/** Of all the paths in one change: 250,000 of ordinary length take about half of it. */
export const MAX_CHANGE_CHARACTERS = 32 * MIB;

/** The entry at a path; `null` if there is none; `undefined` if a tree on the way is missing. */
export function findEntry(
  objects: ObjectSource,
  tree: string,
  path: string,
): TreeEntry | null | undefined {
  let entry: TreeEntry = { name: "", mode: "40000", kind: "tree", id: tree };
  for (const name of path === "" ? [] : path.split("/")) {
    if (entry.kind !== "tree") return null;
    const entries = objects.tree(entry.id);
    if (!entries) return undefined;
    const child = entries.find((candidate) => candidate.name === name);
    if (!child) return null;
    entry = child;
  }
  return entry;
}

export type FileRead =
  | { status: "ok"; id: string; text: string }
  | { status: "absent" | "not-a-file" | "symlink" | "too-large" | "unavailable" };

export function readFile(objects: ObjectSource, tree: string, path: string): FileRead {
  const entry = findEntry(objects, tree, path);
  if (entry === undefined) return { status: "unavailable" };
  if (entry === null) return { status: "absent" };
  if (entry.kind === "symlink") return { status: "symlink" };
  if (entry.kind !== "file") return { status: "not-a-file" };

  const data = objects.blob(entry.id);
  if (data === undefined) return { status: "unavailable" };
  if (data === "too-large") return { status: "too-large" };
  return { status: "ok", id: entry.id, text: toText(data) };
}

/** A leaf that differs between two trees. It is new without `before`, deleted without `after`. */
export interface Change {
  path: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

/**
 * What differs between two trees, or `undefined` if one that matters is missing. Equal subtrees
 * are never opened, so the work follows the change. A rename is a deletion and an addition.
 */
export function diffTrees(
  objects: ObjectSource,
  before: string,
  after: string,
): Change[] | undefined {
  const changes: Change[] = [];
  let folders = 0;
  let characters = 0;
  let complete = true;

  function compare(oldTree: string, newTree: string, prefix: string, depth: number): void {
    if (oldTree === newTree) return;
    // Both snapshots may be at the limit. Folders count too: trees that repeat a subtree can
    // spell billions of paths in a few hundred bytes.
    assertWalkable(Math.max(changes.length, ++folders) / 2, depth);
    const oldEntries = objects.tree(oldTree);
    const newEntries = objects.tree(newTree);
    if (!oldEntries || !newEntries) {
      complete = false;
      return;
    }
    for (const [name, was, now] of pairByName(oldEntries, newEntries)) {
      if (was?.id === now?.id && was?.mode === now?.mode) continue;
      const path = joinPath(prefix, name);
      characters += path.length;
      if (characters > MAX_CHANGE_CHARACTERS) {
        const detail = `The paths come to more than the limit of ${MAX_CHANGE_CHARACTERS} characters.`;
        throw Problem.tooLarge("snapshot-too-large", detail);
      }
      compare(subtreeOf(was), subtreeOf(now), `${path}/`, depth + 1);
      const change = { path, before: leafOf(was), after: leafOf(now) };
      if (change.before || change.after) changes.push(change);
    }
  }

  compare(before, after, "", 0);
  return complete ? changes : undefined;
}

export interface TreeFile extends TreeEntry {
  path: string;
}

/** Every leaf under a tree, in git's order, or `undefined` if a subtree is missing. */
export function listFiles(objects: ObjectSource, tree: string): TreeFile[] | undefined {
  const changes = diffTrees(objects, EMPTY_TREE, tree);
  assertWalkable(changes?.length ?? 0, 0);
  return changes?.map(({ path, after }) => ({ ...(after as TreeEntry), path }));
}

/** Refuses a snapshot with too many files or too deep a folder. Every walk of a tree calls it. */
export function assertWalkable(files: number, depth: number): void {
  if (files > MAX_SNAPSHOT_FILES) {
    const detail = `The snapshot has more than the limit of ${MAX_SNAPSHOT_FILES} files.`;
    throw Problem.tooLarge("snapshot-too-large", detail);
  }
  if (depth > MAX_TREE_DEPTH) {
    const detail = `The snapshot's folders nest deeper than the limit of ${MAX_TREE_DEPTH}.`;
    throw Problem.tooLarge("snapshot-too-deep", detail);
  }
}

/** A tree sets no bound on a name, and every path under it would repeat that name. */
export function joinPath(prefix: string, name: string): string {
  if (prefix.length + name.length <= MAX_PATH_LENGTH) return prefix + name;
  const detail = `The snapshot has a path longer than the limit of ${MAX_PATH_LENGTH} characters.`;
  throw Problem.tooLarge("path-too-long", detail);
}

function* pairByName(
  before: readonly TreeEntry[],
  after: readonly TreeEntry[],
): Generator<[string, TreeEntry | undefined, TreeEntry | undefined]> {
  const unpaired = new Map(before.map((entry) => [entry.name, entry]));
  for (const entry of after) {
    yield [entry.name, unpaired.get(entry.name), entry];
    unpaired.delete(entry.name);
  }
  for (const [name, entry] of unpaired) yield [name, entry, undefined];
}

function subtreeOf(entry: TreeEntry | undefined): string {
  return entry?.kind === "tree" ? entry.id : EMPTY_TREE;
}

function leafOf(entry: TreeEntry | undefined): TreeEntry | undefined {
  return entry?.kind === "tree" ? undefined : entry;
}
