import { MIB } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../env.ts";

// On one machine the service has a disk, which can fill up and which keeps what was deleted.

/** With less than this left, even a small write can fail. */
const MIN_FREE_BYTES = MIB;

/** The problem to answer with, if there is no room to write. `error` is a failure to explain. */
export async function lackOfRoom(env: Env, error?: unknown): Promise<Problem | undefined> {
  const free = await (await env.DISK?.fetch("http://disk/free"))?.json<number>();
  if (free !== undefined && free < MIN_FREE_BYTES) {
    const detail = "The disk that holds the service's state folder is full. Free some space there.";
    return Problem.noRoom("storage-full", detail);
  }
  if (!(error instanceof Error && error.message.includes("SQLITE_FULL"))) return undefined;
  const detail = env.DISK
    ? "The disk that holds the service's state folder has no room for this. Free some space there."
    : "This repository has reached the size that Cloudflare allows a Durable Object.";
  return Problem.noRoom("storage-full", detail);
}

/** Rewrites a record's file, so that nothing which was erased from it is left in its bytes. */
export async function compactRecord(env: Env, state: DurableObjectState): Promise<void> {
  const { DISK } = env;
  if (!DISK) return;
  // A failure is thrown outside, since one in here would reset the object.
  const isDone = await state.blockConcurrencyWhile(async () => {
    await state.storage.sync();
    const response = await DISK.fetch(`http://disk/compact/${state.id}`, { method: "POST" });
    return response.ok && response.json<boolean>();
  });
  if (!isDone) throw new Error("The record's file could not be compacted.");
}
