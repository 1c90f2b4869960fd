import { parseBatch } from "../../core/git/batch.ts";
import { parseCommit } from "../../core/git/commit.ts";
import type { GitObject } from "../../core/git/object.ts";
import { ObjectReader, type ObjectSource } from "../../core/git/reader.ts";
import { parseTree } from "../../core/git/tree.ts";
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

/**
 * In a partial clone, gets those of the objects that it lacks in one request. Git would otherwise
 * make one for each, as it still does if this fails.
 */
export async function fetchPromised(git: Git, ids: readonly string[]): Promise<void> {
  if (ids.length < 2) return;
  const pattern = String.raw`^remote\..*\.promisor$`;
  const setting = await git.text(["config", "--get-regexp", pattern, "true"], { tolerate: [1] });
  const remote = /^remote\.(.+)\.promisor /.exec(setting)?.[1];
  if (!remote) return;
  const flags = "--no-tags --no-write-fetch-head --recurse-submodules=no --no-auto-gc --stdin";
  await git.bytes(
    [
      "-c",
      "fetch.negotiationAlgorithm=noop",
      "fetch",
      ...flags.split(" "),
      "--filter=blob:none",
      "--",
      remote,
    ],
    { input: asLines(ids), scratch: true, tolerate: [1, 128] },
  );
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

/** Runs one of the service's rules on the checkout's objects, reading only those that it asks for. */
export async function askCheckout<T>(git: Git, rule: (objects: ObjectSource) => T): Promise<T> {
  const sizes = new Map<string, number>();
  const held = new Map<string, GitObject>();
  function parsed<Value>(
    id: string,
    type: string,
    parse: (data: Uint8Array) => Value,
  ): Value | undefined {
    const object = held.get(id);
    return object?.type === type ? parse(object.data) : undefined;
  }
  const source: ObjectSource = {
    commit: (id) => parsed(id, "commit", (data) => parseCommit(id, data)),
    tree: (id) => parsed(id, "tree", parseTree),
    blob: (id) =>
      (sizes.get(id) ?? 0) > MAX_BLOB_BYTES ? "too-large" : parsed(id, "blob", (data) => data),
  };
  for (;;) {
    const reader = new ObjectReader(source);
    const answer = rule(reader);
    const wanted = await describeObjects(
      git,
      [...reader.missing.keys()].filter((id) => !sizes.has(id)),
    );
    if (wanted.length === 0) return answer;
    for (const { id, size } of wanted) sizes.set(id, size);
    const readable = wanted.filter(({ type, size }) => type !== "blob" || size <= MAX_BLOB_BYTES);
    for (const object of await readObjects(
      git,
      readable.map(({ id }) => id),
    ))
      held.set(object.id, object);
  }
}

export function asLines(items: readonly string[]): string {
  return items.map((item) => `${item}\n`).join("");
}
