import { diffTrees, type Change as FileChange, findEntry } from "../git/files.ts";
import { mergeBase } from "../git/history.ts";
import type { ObjectSource } from "../git/reader.ts";
import { type Baseline, baselineAt } from "./baseline.ts";
import { fromRoot } from "./plan.ts";

/** What a snapshot changes. Without `paths` it is not known, and `why` says why not. */
export interface Change {
  base?: string;
  paths?: string[];
  /** The same with their entries, where the service measured it. */
  files?: FileChange[];
  why?: string;
}

export interface Files {
  tree?: string;
  dirty: readonly string[];
}

/** Calling an ordinary path a dirty submodule would turn a failing gate into an unknown one. */
export function realSubmodules(
  objects: ObjectSource,
  tree: string,
  paths: readonly string[],
): string[] {
  return paths.filter((path) => {
    const entry = findEntry(objects, tree, path);
    return entry === undefined || entry?.kind === "submodule";
  });
}

/** A submodule with edits of its own has changed, though its entry has not. */
export function changeSince(
  objects: ObjectSource,
  baseline: Baseline,
  { tree, dirty }: Files,
): Change {
  if (!baseline.base) return { why: baseline.why };
  const base = baseline.base.commit;
  const changes = tree && diffTrees(objects, baseline.base.tree, tree);
  if (!changes) return { base, why: "some of the trees to compare are not available" };
  return {
    base,
    paths: [...changes.map(({ path }) => path), ...dirty],
    files: changes,
  };
}

/** The caller's own account of the change, if it gave one. */
export function callersChange(
  objects: ObjectSource,
  { changed, base }: { changed?: string[]; base?: string },
  files: Files,
): Change | undefined {
  const paths = changed?.map(fromRoot);
  if (paths) return { base, paths };
  if (!base) return undefined;
  return changeSince(objects, baselineAt(objects, base), files);
}

/** A task's own part of a change. On a stacked branch, the rest is its parent branch's. */
export function changedSinceStart(
  objects: ObjectSource,
  start: string | undefined,
  { base, paths }: Change,
  files: Files,
): string[] | undefined {
  if (!start || !base || start === base) return undefined;
  const sinceStart = changeSince(objects, baselineAt(objects, start), files).paths;
  if (mergeBase(objects, start, base) === base) return sinceStart;
  // The branch has since taken in the default branch, whose edits are not the task's either.
  const inChange = new Set(paths);
  return sinceStart?.filter((path) => inChange.has(path));
}

export function leavesOut(change: Change, own: Change): boolean {
  if (change === own || !change.paths) return false;
  const given = new Set(change.paths);
  return !own.paths?.every((path) => given.has(path));
}
