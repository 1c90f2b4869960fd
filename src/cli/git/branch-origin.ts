import { spawnSync } from "node:child_process";
import type { Git } from "./git.ts";

const ENTRIES_READ = 200;
const MOVE =
  /^checkout: moving from (\S+) to (\S+)$|^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)$/;
/** `git checkout -b` writes two reflogs, whose times are in whole seconds. */
const SAME_COMMAND_SECONDS = 1;

interface Entry {
  time: number;
  text: string;
}

export interface EarlierBranch {
  name: string;
  /** What happened on it from this time on is no part of the later branch's past. */
  until: number;
}

/**
 * The branches whose work went on as `branch`, the nearest first: by `git checkout -b`, by a
 * rename, or by detaching HEAD. Switching to a branch that was there already carries nothing on.
 */
export function* branchesBefore(git: Git, branch: string | null): Generator<EarlierBranch> {
  const moves = reflog(git, "HEAD").flatMap(({ time, text }) => {
    const [, ...names] = MOVE.exec(text) ?? [];
    const [from, to] = names.filter(Boolean);
    return from && to ? { time, from, to, isRename: text.startsWith("Branch") } : [];
  });

  let current = branch ?? moves[0]?.to;
  // A rebase detaches HEAD without such a move, so the last one still names its branch.
  if (!branch && current) yield { name: current, until: Number.POSITIVE_INFINITY };
  for (let next = 0; current !== undefined; ) {
    const name: string = current;
    const birth = reflog(git, `refs/heads/${name}`).at(-1);
    // Its first checkout since it was made, as a name can be deleted and used again.
    const arrivals = moves
      .slice(next)
      .filter(({ to, time }) => to === name && time >= (birth?.time ?? 0));
    const move = birth ? arrivals.at(-1) : arrivals[0];
    if (!move || !(move.isRename || !birth || isCutAt(birth, name, move.time))) return;
    next = moves.indexOf(move) + 1;
    const wasRevisited = moves.slice(0, next - 1).some(({ to }) => to === move.from);
    yield { name: move.from, until: wasRevisited ? move.time * 1000 : Number.POSITIVE_INFINITY };
    current = move.from;
  }
}

function isCutAt(birth: Entry, name: string, time: number): boolean {
  // Checking out a teammate's branch makes a local one too, from its namesake.
  const isOwn = birth.text.startsWith("branch: Created from") && !birth.text.endsWith(`/${name}`);
  return isOwn && time - birth.time <= SAME_COMMAND_SECONDS;
}

/** Newest first. Synchronous, as every reading of the current task is. */
function reflog({ gitDir }: Git, ref: string): Entry[] {
  const args = ["log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %gs"];
  const { stdout } = spawnSync("git", [
    `--git-dir=${gitDir}`,
    ...args,
    `-${ENTRIES_READ}`,
    ref,
    "--",
  ]);
  return Array.from(String(stdout).matchAll(/@\{(\d+)\} (.*)/g), ([, time, text = ""]) => ({
    time: Number(time),
    text,
  }));
}
