import { diffTrees, findEntry } from "../git/files.ts";
import { EMPTY_TREE } from "../git/object.ts";
import type { ObjectSource } from "../git/reader.ts";

/** How far back from the tip a squash or a rebase of the change is looked for. */
const MAX_COMMITS = 200;

export interface Arrival {
  /** The change is from this commit's files, or from none, to `tree`. */
  base?: string;
  tree: string;
  tip: string;
}

/**
 * Whether the default branch has a change, however it was merged: every file that it touched is
 * there as it left it, or some commit since its base had exactly its files.
 */
export function hasReached(objects: ObjectSource, { base, tree, tip }: Arrival): boolean {
  const before = base ? objects.commit(base)?.tree : EMPTY_TREE;
  const now = objects.commit(tip)?.tree;
  if (!before || !now || before === tree) return false;
  const isThere = diffTrees(objects, before, tree)?.every(({ path, after }) => {
    const entry = findEntry(objects, now, path);
    return after ? entry?.id === after.id && entry.mode === after.mode : entry === null;
  });
  return isThere || hadTree(objects, { base, tree, tip });
}

function hadTree(objects: ObjectSource, { base, tree, tip }: Arrival): boolean {
  const reached = new Set([tip]);
  for (const id of reached) {
    const commit = id === base ? undefined : objects.commit(id);
    if (commit?.tree === tree) return true;
    if (reached.size < MAX_COMMITS) for (const parent of commit?.parents ?? []) reached.add(parent);
  }
  return false;
}
