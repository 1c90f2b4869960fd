import { mergeBase } from "../git/history.ts";
import { EMPTY_TREE, short } from "../git/object.ts";
import type { ObjectSource } from "../git/reader.ts";

/** What the service knows about where a snapshot came from. */
export interface Lineage {
  head?: string;
  /** Whether the snapshot is exactly `head`. */
  committed: boolean;
  /** The trusted tip. */
  tip?: string;
  /** Present for a task; it has no `head` if the repository had no commit then. */
  task?: { head?: string };
  /** The base of the CI event, from a `ci` credential only. */
  jobBase?: string;
  /** Whether a commit is judged for itself: it was asked for by name, or there is no task. */
  asCommit?: boolean;
  /** Where the default branch stood before the push that brought `head` to it. */
  pushedFrom?: string;
}

export interface Base {
  /** Absent before a repository's first commit. */
  commit?: string;
  tree: string;
}

/** The service's own base, or why there is none. */
export type Baseline = { base: Base } | { base?: undefined; why: string };

/** `fork` is HEAD's merge base with the trusted tip. */
export function findBaseline(
  objects: ObjectSource,
  lineage: Lineage,
  fork: string | null | undefined,
): Baseline {
  const { head, tip, task, jobBase } = lineage;
  if (jobBase) {
    const baseline = baselineAt(objects, (head && mergeBase(objects, head, jobBase)) ?? jobBase);
    // Once a push has moved the tip, measuring from the tip would find no change in it.
    if (baseline.base || !tip || fork === head) return baseline;
  }
  if (!tip) {
    if (!task) return { why: "there is no trusted tip and no task to measure it from" };
    return task.head ? baselineAt(objects, task.head) : { base: { tree: EMPTY_TREE } };
  }
  if (!head) return baselineAt(objects, tip);
  if (fork === null) return { why: "HEAD shares no history with the default branch" };
  if (fork === undefined) {
    const gap = `the history between HEAD and the default branch (${short(tip)}) is incomplete`;
    return { why: `${gap}; run git fetch, with --unshallow in a shallow clone` };
  }
  if (fork !== head || !lineage.committed) return baselineAt(objects, fork);

  // Work that went straight onto the default branch is still the task's to answer for.
  const start = task?.head ? (mergeBase(objects, task.head, head) ?? task.head) : head;
  if (start !== head || !lineage.asCommit) return baselineAt(objects, start);
  return beforeLanding(objects, head, lineage.pushedFrom);
}

/** CI tests only the last commit of a push, so that one answers for all that the push brought. */
function beforeLanding(objects: ObjectSource, head: string, pushedFrom?: string): Baseline {
  const before = pushedFrom && mergeBase(objects, head, pushedFrom);
  const base = before && before !== head ? before : objects.commit(head)?.parents[0];
  return base ? baselineAt(objects, base) : { base: { tree: EMPTY_TREE } };
}

export function baselineAt(objects: ObjectSource, commit: string): Baseline {
  const tree = objects.commit(commit)?.tree;
  return tree ? { base: { commit, tree } } : { why: `commit ${short(commit)} is not available` };
}
