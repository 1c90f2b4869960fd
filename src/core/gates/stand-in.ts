import type { ObjectSource } from "../git/reader.ts";
import { readDefinitions } from "./definitions.ts";
import { inputHashes } from "./input-hashes.ts";
import type { FolderMemo } from "./input-trees.ts";
import { byId, type Model } from "./model.ts";
import { readModel } from "./read-model.ts";

/** How many of a repository's latest merges are tried for HEAD's ancestors. */
export const MAX_RECENT_STAND_INS = 200;
/** How many commits behind HEAD a tested one is looked for. */
export const MAX_UNTESTED_COMMITS = 20;

/** For a pull request's head, the merge that its job checked out. Inside that job, the reverse. */
export type StandIns = ReadonlyMap<string, string>;

/** A commit, and the one whose `ci` runs count for it. */
interface Tested {
  commit: string;
  standIn: string;
}

/** The snapshot that is judged. */
interface Subject {
  tree: string;
  model: Model;
  hashes: ReadonlyMap<string, string>;
  tipTree: string | null | undefined;
}

/** HEAD or, while CI has yet to see that, the last commit of its branch that has a stand-in. */
export function lastTested(
  objects: ObjectSource,
  standIns: StandIns,
  { head, fork }: { head?: string; fork?: string | null },
): Tested | undefined {
  if (standIns.size === 0) return undefined;
  let commit = head;
  for (let behind = 0; commit && behind <= MAX_UNTESTED_COMMITS; behind++) {
    const standIn = standIns.get(commit);
    if (standIn) return { commit, standIn };
    commit = commit === fork ? undefined : objects.commit(commit)?.parents[0];
  }
  return undefined;
}

/**
 * A pull request's job tests a merge, and the forge credits the branch's head. So do we: these are
 * the hashes of that merge at which a `ci` run counts, for each gate whose inputs are still the
 * head's. A merge with rules of its own counts for nothing, or anyone could vouch for a commit by
 * merging it into a branch with no tests.
 */
export function standInHashes(
  objects: ObjectSource,
  { commit, standIn }: Tested,
  { tree, model, hashes, tipTree }: Subject,
  memo: FolderMemo,
): Map<string, string> {
  const [testedTree, mergeTree] = [commit, standIn].map((id) => objects.commit(id)?.tree);
  if (!testedTree || !mergeTree) return new Map();
  const [rules, testedRules, mergeRules, tipRules] = [tree, testedTree, mergeTree, tipTree].map(
    (id) => id && readDefinitions(objects, id)?.id,
  );
  const isTrusted = mergeRules && (mergeRules === rules || mergeRules === tipRules);
  if (!isTrusted || testedRules !== rules) return new Map();
  const merged = readModel(objects, mergeTree);
  if (merged.status !== "ok") return new Map();

  const own = byId(model.gates);
  const theirs = byId(merged.model.gates);
  const asTested = inputHashes(objects, model, { tree: testedTree }, memo).gates;
  const counts = (id: string): boolean =>
    hashes.has(id) &&
    hashes.get(id) === asTested.get(id) &&
    own.get(id)?.runs === theirs.get(id)?.runs;
  const { gates } = inputHashes(objects, merged.model, { tree: mergeTree }, memo);
  return new Map([...gates].filter(([id]) => counts(id)));
}
