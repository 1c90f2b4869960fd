import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { randomHex } from "../../core/digest.ts";
import { usageError } from "../exit.ts";
import { writeWhole } from "../write-file.ts";

const SQLITE_BUSY = 5;

/** Outside any checkout, where it would count as part of the working copy. */
export function stateFolder(): string {
  const base = process.env.XDG_STATE_HOME || join(homedir(), ".local", "state");
  return resolve(process.env.PROOFHOUSE_STATE || join(base, "proofhouse"));
}

/**
 * Makes the folder, and keeps any other `serve` out of it. SQLite is here for its lock, which the
 * system drops when this process ends, so none is ever left stale.
 */
export async function claimStateFolder(): Promise<void> {
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
  const { DatabaseSync } = await import("node:sqlite");
  // The wait is for a server that was stopped a moment ago.
  const lock = new DatabaseSync(join(stateFolder(), "serve.lock"), { timeout: 2000 });
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (error) {
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
    throw usageError(
      `Another \`proofhouse serve\` is already using ${stateFolder()}. ` +
        "Stop that one, or set PROOFHOUSE_STATE to another folder.",
    );
  }
  process.on("exit", () => lock.close());
}

/** A secret that is made the first time, and kept in the state folder. */
export function keptSecret(name: string, prefix = ""): string {
  const path = join(stateFolder(), name);
  if (!existsSync(path)) writeWhole(path, `${prefix}${randomHex(32)}\n`, 0o600);
  return readFileSync(path, "utf8").trim();
}
