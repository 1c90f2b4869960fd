import { parseBatch } from "../../../core/git/batch.ts";
import { type VerifiedObject, verifyObject } from "../../../core/git/verify.ts";
import { formatBytes, KIB, MAX_UPLOAD_BYTES, MAX_UPLOAD_OBJECTS } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import type { Uploaded } from "../durable-objects.ts";
import { readBounded } from "../storage/read-bounded.ts";
import type { StoredObjects } from "./stored-objects.ts";

/** Objects can share a thread, and locally all do, so an upload gives way after this much work. */
const SLICE_BYTES = 128 * KIB;
/** What storing a row costs, however small its object is. */
const ROW_COST_BYTES = KIB;

/** Checks every object of a gzipped batch before it stores any. */
export async function storeUpload(store: StoredObjects, zipped: Uint8Array): Promise<Uploaded> {
  const slices = await verifiedSlices(await gunzip(zipped));
  let stored = 0;
  for (const [at, slice] of slices.entries()) {
    if (at > 0) await scheduler.wait(0);
    stored += store.db.transaction(() => store.add(slice));
  }
  return { received: slices.flat().length, stored };
}

async function verifiedSlices(batch: Uint8Array): Promise<VerifiedObject[][]> {
  const slices: VerifiedObject[][] = [[]];
  let count = 0;
  let work = 0;
  for (const object of parseBatch(batch)) {
    if (++count > MAX_UPLOAD_OBJECTS) {
      const detail = `An upload has more than the limit of ${MAX_UPLOAD_OBJECTS} objects.`;
      throw Problem.tooLarge("too-many-objects", detail);
    }
    if (work >= SLICE_BYTES) {
      await scheduler.wait(0);
      slices.push([]);
      work = 0;
    }
    slices.at(-1)?.push(verifyObject(object));
    work += object.data.length + ROW_COST_BYTES;
  }
  return slices;
}

/** It stops as soon as it passes the limit. */
async function gunzip(zipped: Uint8Array): Promise<Uint8Array> {
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const data = await readBounded(stream, MAX_UPLOAD_BYTES).catch(() => {
    throw Problem.unreadable("invalid-gzip", "The upload is not a whole gzip stream.");
  });
  if (data) return data;
  const limit = formatBytes(MAX_UPLOAD_BYTES);
  throw Problem.tooLarge("too-large", `The upload unzips to more than the limit of ${limit}.`);
}
