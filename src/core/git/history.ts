import { MAX_HISTORY_COMMITS } from "../limits.ts";
import type { Commit } from "./commit.ts";
import type { ObjectSource } from "./reader.ts";

const FROM_ONE = 1;
const FROM_OTHER = 2;
const FROM_BOTH = FROM_ONE | FROM_OTHER;
/** An ancestor of a common commit, and so no better a base than that one. */
const BEHIND = 4;

/**
 * The best common ancestor; `null` for unrelated histories; `undefined` if missing commits, or
 * more than the limit, leave it open.
 */
export type MergeBase = string | null | undefined;

/** A search that pauses after each commit, so that its caller can give way to other work. */
export type Walk<Result> = Generator<void, Result>;

export function mergeBase(objects: ObjectSource, one: string, other: string): MergeBase {
  return finish(walkToMergeBase(objects, one, other));
}

/** Commits never change, so a remembered answer holds until one that it lacked arrives. */
export function* walkToMergeBase(
  objects: ObjectSource,
  one: string,
  other: string,
): Walk<MergeBase> {
  const pair = `${one} ${other}`;
  const known = objects.mergeBases?.get(pair);
  if (known?.lacking.every((id) => !objects.commit(id))) return known.base;

  const lacking = new Set<string>();
  let read = 0;
  function commit(id: string): Commit | undefined {
    read++;
    const found = objects.commit(id);
    if (!found) lacking.add(id);
    return found;
  }
  const base = yield* bestBase({ commit }, one, other);
  objects.mergeBases?.set(pair, { base, lacking: [...lacking], read });
  return base;
}

/**
 * The commits at which the histories of `heads` meet that of `tip`. Each head's merge base is among
 * them, and the tip's history is read once however many heads there are.
 */
export function* walkToForks(objects: Commits, tip: string, heads: string[]): Walk<string[]> {
  const held = yield* ancestors(objects, [tip], new Set());
  const reached = yield* ancestors(objects, heads, held);
  return [...reached].filter((id) => held.has(id));
}

type Commits = Pick<ObjectSource, "commit">;

function* ancestors(objects: Commits, starts: string[], stops: Set<string>): Walk<Set<string>> {
  const reached = new Set(starts);
  // A set's iterator also visits what is added while it runs.
  for (const id of reached) {
    if (reached.size > MAX_HISTORY_COMMITS) break;
    if (stops.has(id)) continue;
    for (const parent of objects.commit(id)?.parents ?? []) reached.add(parent);
    yield;
  }
  return reached;
}

function* bestBase(objects: Commits, one: string, other: string): Walk<MergeBase> {
  const bases = yield* commonAncestors(objects, one, other);
  if (!bases) return undefined;
  // A wrong clock can surface a base before a better one that descends from it.
  for (const base of bases) {
    let isBest = true;
    for (const rival of bases.filter((id) => id !== base)) {
      isBest &&= !(yield* commonAncestors(objects, base, rival))?.includes(base);
    }
    if (isBest) return base;
  }
  return null;
}

/** Walks back from both commits, newest first as git does, so it stops where they meet. */
function* commonAncestors(
  objects: Commits,
  one: string,
  other: string,
): Walk<string[] | undefined> {
  const marks = new Map<string, number>();
  const markOf = (id: string): number => marks.get(id) ?? 0;
  const frontier: Commit[] = [];
  const lacking = new Set<string>();
  const bases: string[] = [];

  function reach(id: string, mark: number): void {
    if ((markOf(id) & mark) === mark) return;
    marks.set(id, markOf(id) | mark);
    // One start is reachable from the other: nothing older can be a better base.
    if ((id === one || id === other) && markOf(id) === FROM_BOTH) bases.unshift(id);
    const commit = objects.commit(id);
    if (!commit) lacking.add(id);
    else frontier.splice(frontier.findLastIndex(({ time }) => time < commit.time) + 1, 0, commit);
  }

  if (one === other) return [one];
  reach(one, FROM_ONE);
  reach(other, FROM_OTHER);
  while (frontier.some(({ id }) => !(markOf(id) & BEHIND))) {
    if (marks.size > MAX_HISTORY_COMMITS) return undefined;
    const { id, parents } = frontier.pop() as Commit;
    if (markOf(id) === FROM_BOTH) {
      bases.push(id);
      marks.set(id, FROM_BOTH | BEHIND);
    }
    for (const parent of parents) reach(parent, markOf(id));
    if (bases[0] === one || bases[0] === other) return [bases[0]];
    yield;
  }
  // A missing commit that only one side reaches could lead to a better base.
  const isOpen = [...lacking].some((id) => markOf(id) < FROM_BOTH);
  return isOpen ? undefined : [...bases, ...[...lacking].filter((id) => markOf(id) === FROM_BOTH)];
}

function finish<Result>(walk: Walk<Result>): Result {
  for (;;) {
    const step = walk.next();
    if (step.done) return step.value;
  }
}
