import type { Commit } from "../../../core/git/commit.ts";
import { listFiles } from "../../../core/git/files.ts";
import type { ObjectReader } from "../../../core/git/reader.ts";
import { MAX_BLOB_BYTES } from "../../../core/limits.ts";
import type { Questions } from "./git-query.ts";
import type { StoredObjects } from "./stored-objects.ts";

function commit(objects: ObjectReader, id: string): Commit | undefined {
  return objects.commit(id);
}

/** Asks for all that a commit's files need, and counts them. */
function commitFiles(
  objects: ObjectReader,
  id: string,
  store: StoredObjects,
): { tree: string; files: number; unreadable: number } | undefined {
  const tree = objects.commit(id)?.tree;
  const files = tree && listFiles(objects, tree)?.filter(({ kind }) => kind !== "submodule");
  if (!tree || !files) return undefined;

  let unreadable = 0;
  for (const file of files) {
    const size = store.sizeOf(file.id);
    if (size === undefined) objects.missing.set(file.id, "blob");
    if (size === undefined || size > MAX_BLOB_BYTES) unreadable++;
  }
  return { tree, files: files.length, unreadable };
}

export const commitQuestions = { commit, commitFiles } satisfies Questions;
