// Which task a command is for. A worktree keeps a note of the last one on each branch, and of
// each conversation's own.

import { sha256Hex } from "../core/digest.ts";
import { usageError } from "./exit.ts";
import { branchesBefore } from "./git/branch-origin.ts";
import { readNote, writeNote } from "./git/notes.ts";
import type { Session } from "./session.ts";

/** A task stays on note once left, for `task status`. */
export interface TaskNote {
  id: string;
  active: boolean;
  /** The conversation that it belongs to. One that a person started belongs to all. */
  owner?: string;
  /** When it was taken up on this branch. */
  since?: number;
}

/** The hooks set the first. Claude Code and Codex set the others for the commands that they run. */
const CONVERSATION_VARIABLES = [
  "PROOFHOUSE_CONVERSATION",
  "CLAUDE_CODE_SESSION_ID",
  "CODEX_SESSION_ID",
  "CODEX_THREAD_ID",
];

/** Stands for the agent's conversation that this process is part of, if that is known. */
export function conversationKey(): string | undefined {
  const id = CONVERSATION_VARIABLES.map((name) => process.env[name]).find(
    (each) => each !== undefined,
  );
  return id ? sha256Hex(id).slice(0, 16) : undefined;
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

/** The task that a person started on the branch; else this conversation's; else the branch's last. */
export function readTaskNote(session: Session, branch: string | null): TaskNote | undefined {
  const onBranch = noteOn(session, branch);
  const conversation = conversationKey();
  if (!conversation || (onBranch?.active && !onBranch.owner)) return onBranch;
  const own = read(session, conversationNote(session, conversation));
  return own && own.id !== onBranch?.id ? own : onBranch;
}

/** Makes a task the current one of this branch and, if it has an owner, of that conversation. */
export function takeUpTask(
  session: Session,
  branch: string | null,
  id: string,
  owner = conversationKey(),
): void {
  const name = branchNote(session, branch);
  const last = read(session, name);
  const note = { id, active: true, owner, since: last?.id === id ? last.since : Date.now() };
  write(session, name, note);
  if (owner) write(session, conversationNote(session, owner), note);
}

/** Notes that a task was finished or handed over: here, and on the branches that it came from. */
export function leaveTask(session: Session, branch: string | null, id: string): void {
  const earlier = Array.from(branchesBefore(session.git, branch), ({ name }) => name);
  const names = [branch, ...earlier].map((each) => branchNote(session, each));
  const owners = [conversationKey(), ...names.map((name) => read(session, name)?.owner)];
  for (const owner of owners) if (owner) names.push(conversationNote(session, owner));
  for (const name of names) {
    const note = read(session, name);
    if (note?.id === id) write(session, name, { ...note, active: false });
  }
}

/** A branch with no task of its own carries on the one that was active where it was cut. */
function noteOn(session: Session, branch: string | null): TaskNote | undefined {
  const own = read(session, branchNote(session, branch));
  // Every detached HEAD shares one note, which may be long out of date.
  if (own?.active && branch !== null) return own;
  for (const { name, until } of branchesBefore(session.git, branch)) {
    const note = read(session, branchNote(session, name));
    if (!note?.active || note.id === own?.id || (note.since ?? 0) >= until) continue;
    if ((own?.since ?? 0) > (note.since ?? 0)) break;
    write(session, branchNote(session, branch), note);
    return note;
  }
  return own;
}

function read({ git }: Session, name: string): TaskNote | undefined {
  const [id, state, since, owner] = readNote(git, name).trim().split(" ");
  return id
    ? { id, active: state === "active", since: Number(since) || undefined, owner }
    : undefined;
}

function write(
  { git }: Session,
  name: string,
  { id, active, since = 0, owner = "" }: TaskNote,
): void {
  writeNote(git, name, `${id} ${active ? "active" : "left"} ${since} ${owner}\n`);
}

/** The URL is left out, since one service can be reached by several. */
function branchNote({ repo }: Session, branch: string | null): string {
  return `task-${sha256Hex(`${repo.toLowerCase()} ${branch ?? ""}`).slice(0, 16)}`;
}

/** Among the hooks' files, which go when they are old. */
function conversationNote({ repo }: Session, conversation: string): string {
  return `hooks/task-${sha256Hex(`${repo.toLowerCase()} ${conversation}`).slice(0, 16)}`;
}
