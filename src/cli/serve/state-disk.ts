// What the Worker cannot do for itself to the state folder, offered to it as the binding DISK.

import { statfsSync } from "node:fs";
import { join } from "node:path";

const OBJECT_ID = /^[0-9a-f]{64}$/;

/** `GET /free` gives the bytes that are left, and `POST /compact/ID` rewrites a record's file. */
export async function answerDiskRequest(
  state: string,
  worker: string,
  url: string,
): Promise<unknown> {
  const [, action, id = ""] = new URL(url).pathname.split("/");
  if (action === "free") {
    const { bavail, bsize } = statfsSync(state);
    return bavail * bsize;
  }
  if (action !== "compact" || !OBJECT_ID.test(id)) throw new Error(`Unknown request: ${url}`);
  return compact(join(state, "do", `${worker}-RepoRecord`, `${id}.sqlite`));
}

/**
 * SQLite leaves deleted text in free pages and in its write-ahead log, and workerd refuses the
 * statements that would clear them. The record takes no call meanwhile, so nothing else has a lock.
 */
async function compact(file: string): Promise<boolean> {
  const { DatabaseSync } = await import("node:sqlite");
  const db = new DatabaseSync(file);
  try {
    db.exec("VACUUM");
    return db.prepare("PRAGMA wal_checkpoint(TRUNCATE)").get()?.busy === 0;
  } finally {
    db.close();
  }
}
