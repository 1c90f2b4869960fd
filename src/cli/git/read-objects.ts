import { parseBatch } from "../../core/git/batch.ts";
import type { GitObject } from "../../core/git/object.ts";
import { MAX_BLOB_BYTES, MIB } from "../../core/limits.ts";
import type { Git } from "./git.ts";

const READ_AT_ONCE_BYTES = 16 * MIB;

export interface ObjectInfo {
  id: string;
  type: string;
  size: number;
}

/** The type and size of those objects that the checkout has. */
export async function describeObjects(git: Git, ids: readonly string[]): Promise<ObjectInfo[]> {
  if (ids.length === 0) return [];
  const lines = await git.list(["cat-file", "--batch-check", "--buffer"], { input: asLines(ids) });
  return lines
    .map((line) => line.split(" "))
    .filter(([, type]) => type === "commit" || type === "tree" || type === "blob")
    .map(([id = "", type = "", size]) => ({ id, type, size: Number(size) }));
}

/** Trees and commits, which are small enough to read in one go. */
export async function readObjects(git: Git, ids: readonly string[]): Promise<Iterable<GitObject>> {
  if (ids.length === 0) return [];
  return parseBatch(await git.bytes(["cat-file", "--batch", "--buffer"], { input: asLines(ids) }));
}

/** Files' contents, a bounded amount at a time. Those too large for the service to read stay here. */
export async function* readBlobs(
  git: Git,
  blobs: readonly ObjectInfo[],
): AsyncGenerator<GitObject> {
  let ids: string[] = [];
  let bytes = 0;
  for (const { id, size } of blobs) {
    if (size > MAX_BLOB_BYTES) continue;
    ids.push(id);
    bytes += size;
    if (bytes < READ_AT_ONCE_BYTES) continue;
    yield* await readObjects(git, ids);
    ids = [];
    bytes = 0;
  }
  yield* await readObjects(git, ids);
}

export function asLines(items: readonly string[]): string {
  return items.map((item) => `${item}\n`).join("");
}
