import { Cache } from "../cache.ts";
import { assertWalkable, joinPath } from "../git/files.ts";
import { EMPTY_TREE, objectId } from "../git/object.ts";
import type { ObjectSource } from "../git/reader.ts";
import { encodeTree, type TreeEntry } from "../git/tree.ts";
import { MIB } from "../limits.ts";
import type { Inputs } from "./inputs.ts";

/**
 * An entry as each input set sees it. For a folder, that is the id that git would give it if it
 * held only that set's files: it depends on those files alone, and costs nothing to compute when
 * the set has all of them or none.
 */
export interface Filtered {
  /** Files and folders under it, so that the limit holds for what was remembered too. */
  files: number;
  folders: number;
  /** The distinct ids. The first is always the empty tree, which stands for "left out". */
  ids: string[];
  /** One character for each set: its position in `ids`, counted from "0". */
  views: string;
  /** How many entries a memo that has lost its memory must read to work it out again. */
  cost?: number;
}

/**
 * Remembers folders between questions, so that the work follows the change. One with a `cost` is
 * cheap enough to forget, and any other must be kept.
 */
export interface FolderMemo {
  get(key: string): Filtered | undefined;
  set(key: string, folder: Filtered): void;
}

const ID_LENGTH = EMPTY_TREE.length;
/** Reading this many entries takes a millisecond or two, and a stored row is billed. */
const MAX_FORGETTABLE_COST = 500;
const ZERO = "0".charCodeAt(0);

/** For each of the input sets, the id of its files as a tree; `undefined` if one is missing. */
export function inputTrees(
  objects: ObjectSource,
  inputs: Inputs,
  tree: string,
  memo: FolderMemo,
): string[] | undefined {
  // Counted as the walk goes: a tree that repeats a subtree can spell billions of paths.
  let opened = 0;

  function filter(id: string, prefix: string, depth: number): Filtered | undefined {
    const key = `${inputs.id} ${id} ${prefix}`;
    const remembered = memo.get(key);
    if (remembered) return remembered;

    const entries = objects.tree(id);
    if (!entries) return undefined;
    opened += entries.length;
    assertWalkable(opened / 2, depth);

    const children = entries.map((entry) =>
      entry.kind === "tree"
        ? filter(entry.id, `${joinPath(prefix, entry.name)}/`, depth + 1)
        : leaf(entry, inputs.membership(joinPath(prefix, entry.name))),
    );
    if (!children.every((child) => child !== undefined)) return undefined;
    const folder = combine(id, entries, children, inputs.sets.length);
    assertWalkable(Math.max(folder.files, folder.folders), depth);
    const cost = children.reduce((sum, child) => sum + (child.cost ?? 0), entries.length);
    if (cost <= MAX_FORGETTABLE_COST) folder.cost = cost;
    memo.set(key, folder);
    return folder;
  }

  const root = filter(tree, "", 0);
  return root && inputs.sets.map(({ index }) => viewOf(root, index));
}

function leaf(entry: TreeEntry, membership: string): Filtered {
  return { files: 1, folders: 0, ids: [EMPTY_TREE, entry.id], views: membership };
}

function viewOf({ ids, views }: Filtered, set: number): string {
  return ids[views.charCodeAt(set) - ZERO] as string;
}

function combine(
  id: string,
  entries: readonly TreeEntry[],
  children: readonly Filtered[],
  sets: number,
): Filtered {
  const folder: Filtered = { files: 0, folders: 1, ids: [EMPTY_TREE], views: "" };
  for (const child of children) {
    folder.files += child.files;
    folder.folders += child.folders;
  }

  // Sets that agree on every child agree on the folder, and in most folders most sets do.
  const distinctViews = [...new Set(children.map(({ views }) => views))];
  const positions = new Map<string, number>();
  for (let set = 0; set < sets; set++) {
    const choices = distinctViews.map((views) => views[set]).join("");
    let position = positions.get(choices);
    if (position === undefined) {
      const seen = folderAsSeenBy(set, id, entries, children);
      position = seen === EMPTY_TREE ? 0 : folder.ids.push(seen) - 1;
      positions.set(choices, position);
    }
    folder.views += String.fromCharCode(ZERO + position);
  }
  return folder;
}

function folderAsSeenBy(
  set: number,
  id: string,
  entries: readonly TreeEntry[],
  children: readonly Filtered[],
): string {
  const kept: TreeEntry[] = [];
  let whole = true;
  for (const [at, entry] of entries.entries()) {
    const child = children[at] as Filtered;
    const isKept = child.views[set] !== "0";
    const seen = viewOf(child, set);
    whole &&= isKept && seen === entry.id;
    if (isKept) kept.push(seen === entry.id ? entry : { ...entry, id: seen });
  }
  if (kept.length === 0) return EMPTY_TREE;
  return whole ? id : treeId(kept);
}

/** A change in one corner leaves most sets' view of the folders above it as it was. */
const treeIds = new Cache<string>(MIB);

function treeId(entries: readonly TreeEntry[]): string {
  const key = entries.map(({ mode, name, id }) => `${mode} ${id} ${name}`).join("/");
  return treeIds.get(key) ?? treeIds.set(key, objectId("tree", encodeTree(entries)), ID_LENGTH);
}
