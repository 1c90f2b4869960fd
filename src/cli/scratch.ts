// Disposable files go under the system's temporary folder. It is outside the working files and
// `.git`, and is the one such place that agents' sandboxes let a command write to.

import { lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onExit } from "signal-exit";
import { unjudgedError } from "./exit.ts";

const ABANDONED_MS = 7 * 24 * 60 * 60 * 1000;

let ofUser: string | undefined;
let ofProcess: string | undefined;

/** A folder that only this user can read, and that outlasts the command. */
export function scratchFolder(): string {
  if (ofUser) return ofUser;
  const uid = process.getuid?.();
  const folder = resolve(tmpdir(), `proofhouse-${uid ?? "user"}`);
  const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
  if (uid !== undefined && lstatSync(folder).uid !== uid) {
    throw unjudgedError("scratch-unusable", `${folder} is another user's. Set TMPDIR elsewhere.`);
  }
  // Some CI runners put the temporary folder inside the checkout.
  if (isNew) writeFileSync(join(folder, ".gitignore"), "*\n");
  ofUser = folder;
  return folder;
}

/** A folder that is removed when this process ends, by a signal too. */
export function processFolder(): string {
  if (ofProcess) return ofProcess;
  const parent = join(scratchFolder(), "processes");
  mkdirSync(parent, { recursive: true });
  removeAbandoned(parent);
  const folder = mkdtempSync(join(parent, `${process.pid}-`));
  onExit(() => remove(folder));
  ofProcess = folder;
  return folder;
}

/** What `kill -9` left. It goes by age, since a sandbox's process ids mean nothing outside it. */
function removeAbandoned(parent: string): void {
  for (const name of readdirSync(parent)) {
    const stats = lstatSync(join(parent, name), { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) remove(join(parent, name));
  }
}

export function remove(path: string): void {
  // A git that was interrupted with us may still be writing there.
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}
