import type { Commit } from "../../../core/git/commit.ts";
import { listFiles } from "../../../core/git/files.ts";
import type { GitObject } from "../../../core/git/object.ts";
import type { ObjectReader } from "../../../core/git/reader.ts";
import { verifyObject } from "../../../core/git/verify.ts";
import { gitQueries } from "./git-query.ts";
import type { StoredObjects } from "./stored-objects.ts";

function commit(objects: ObjectReader, id: string): Commit | undefined {
  return objects.commit(id);
}

interface HeldFiles {
  tree: string;
  files: number;
  /** Those that are absent, or too large. */
  unreadable: number;
  absent: number;
}

/** Asks for all that a tree's files need, and counts them. */
function treeFiles(
  objects: ObjectReader,
  tree: string,
  store: StoredObjects,
): HeldFiles | undefined {
  const files = listFiles(objects, tree)?.filter(({ kind }) => kind !== "submodule");
  if (!files) return undefined;
  const unreadable = store.unreadable(files.map(({ id }) => id));
  const absent = unreadable.filter(({ isAbsent }) => isAbsent);
  for (const { id } of absent) objects.missing.set(id, "blob");
  return { tree, files: files.length, unreadable: unreadable.length, absent: absent.length };
}

function commitFiles(
  objects: ObjectReader,
  id: string,
  store: StoredObjects,
): HeldFiles | undefined {
  const tree = objects.commit(id)?.tree;
  return tree === undefined ? undefined : treeFiles(objects, tree, store);
}

/** The commit whose id starts so, if exactly one does. */
function commitByPrefix(_: ObjectReader, prefix: string, store: StoredObjects): string | undefined {
  const rows = store.db.all<{ id: string }>(
    `SELECT id FROM objects WHERE id >= ?1 AND id < ?2 AND type = 'commit'
     UNION SELECT id FROM vouched_commits WHERE id >= ?1 AND id < ?2 LIMIT 2`,
    prefix,
    `${prefix}g`,
  );
  return rows.length === 1 ? rows[0]?.id : undefined;
}

function lacking(_: ObjectReader, ids: string[], store: StoredObjects): Set<string> {
  return new Set(ids.filter((id) => store.sizeOf(id) === undefined && !store.commit(id)));
}

interface Supplied {
  objects?: GitObject[];
  vouched?: Commit[];
  large?: { id: string; size: number }[];
}

/** Takes from a backup or the forge: objects, checked as any upload's are, and their word. */
function keep(_: unknown, supplied: Supplied, store: StoredObjects): void {
  const { objects = [], vouched = [], large = [] } = supplied;
  store.db.transaction(() => {
    store.add(objects.map(verifyObject));
    for (const commit of vouched) store.vouch(commit);
    for (const { id, size } of large) store.noteLarge(id, size);
  });
}

export const objectQueries = gitQueries("objects", {
  commit,
  commitFiles,
  treeFiles,
  commitByPrefix,
  lacking,
  keep,
});
