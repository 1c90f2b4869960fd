import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "../../core/digest.ts";
import type { Git } from "../git/git.ts";
import type { HookEvent } from "./event.ts";
import type { HookName } from "./names.ts";

const FOLDER = "hooks";
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

export type StatePlace = Pick<Git, "statePath">;

/** A file of the hooks' own. Hashing keeps a host's ids from naming any other. */
export function statePath(git: StatePlace, ...key: unknown[]): string {
  return join(git.statePath(FOLDER), sha256Hex(JSON.stringify(key)));
}

/** Cursor runs Claude Code's hooks beside its own. Whichever gets here first acts for both. */
export function isRepeat(git: Git, name: HookName, event: HookEvent): boolean {
  const { isCursor, conversation, turn, loops, toolUse } = event;
  if (!isCursor || conversation === "") return false;
  mkdirSync(git.statePath(FOLDER), { recursive: true });
  try {
    writeFileSync(statePath(git, name, conversation, turn, loops, toolUse), "", { flag: "wx" });
    return false;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return true;
    throw error;
  }
}

export function forgetOldConversations(git: Git): void {
  const folder = git.statePath(FOLDER);
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) {
    const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - touched > KEPT_MS) rmSync(join(folder, name), { force: true });
  }
}
