import { frameObjects } from "../core/git/batch.ts";
import type { GitObject } from "../core/git/object.ts";
import { MAX_UPLOAD_OBJECTS, MIB } from "../core/limits.ts";

/** Far under the service's limit, so that one upload never holds its object store for long. */
const BATCH_BYTES = 2 * MIB;
const BATCH_OBJECTS = MAX_UPLOAD_OBJECTS / 10;

export type Objects = AsyncIterable<GitObject> | Iterable<GitObject>;

/** Sends objects in bounded batches, and gives how many there were. */
export async function uploadInBatches(
  objects: Objects,
  sendBatch: (parts: Uint8Array[]) => Promise<unknown>,
): Promise<number> {
  let batch: GitObject[] = [];
  let bytes = 0;
  let count = 0;
  for await (const object of objects) {
    const isFull = batch.length === BATCH_OBJECTS || bytes + object.data.length > BATCH_BYTES;
    if (isFull && batch.length > 0) {
      await sendBatch(frameObjects(batch));
      batch = [];
      bytes = 0;
    }
    batch.push(object);
    bytes += object.data.length;
    count++;
  }
  if (batch.length > 0) await sendBatch(frameObjects(batch));
  return count;
}
