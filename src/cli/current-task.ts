import { sha256Hex } from "../core/digest.ts";
import { usageError } from "./exit.ts";
import { readNote, writeNote } from "./git/notes.ts";
import type { Session } from "./session.ts";

/** The last task of this worktree and branch. It stays on note once left, for `task status`. */
export interface TaskNote {
  id: string;
  active: boolean;
}

/** The task that is being worked on here: never one that was finished or handed over. */
export async function currentTask(session: Session): Promise<string | undefined> {
  return session.checkout && currentTaskOn(session, await session.checkout.branch());
}

/** The same, for a caller that already knows the branch. */
export function currentTaskOn(session: Session, branch: string | null): string | undefined {
  const note = readTaskNote(session, branch);
  return note?.active ? note.id : undefined;
}

export async function requireTask(session: Session): Promise<string> {
  const id = currentTaskOn(session, await session.git.branch());
  if (id) return id;
  throw usageError(
    "No task is active on this branch. Run `proofhouse task start`, or `proofhouse task resume ID`.",
  );
}

export function readTaskNote(session: Session, branch: string | null): TaskNote | undefined {
  const [id, state] = readNote(session.git, noteName(session, branch)).split(/\s+/);
  return id ? { id, active: state === "active" } : undefined;
}

export function writeTaskNote(session: Session, branch: string | null, note: TaskNote): void {
  const text = `${note.id} ${note.active ? "active" : "left"}\n`;
  writeNote(session.git, noteName(session, branch), text);
}

/** The URL is left out, since one service can be reached by several. */
function noteName({ repo }: Session, branch: string | null): string {
  return `task-${sha256Hex(`${repo.toLowerCase()} ${branch ?? ""}`).slice(0, 16)}`;
}
