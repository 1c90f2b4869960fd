import { EMPTY_TREE } from "../../core/git/object.ts";
import type { Snapshot } from "../../core/git/schemas.ts";
import type { Git } from "./git.ts";

/** A checkout knows no trusted tip, so the first of these that exists stands in for it. */
const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/**
 * What a snapshot changes since `revision` or, without one, since it left the default branch.
 * `undefined` if there is no such point.
 */
export async function changedPaths(
  git: Git,
  { tree, head, dirty_submodules }: Snapshot,
  revision?: string,
): Promise<string[] | undefined> {
  const base = await baseOf(git, head, revision);
  if (!base) return undefined;
  return [...(await pathsBetween(git, base, tree)), ...dirty_submodules];
}

export function pathsBetween(git: Git, before: string, after: string): Promise<string[]> {
  return git.list(["diff-tree", "-r", "-z", "--name-only", "--no-renames", before, after]);
}

export async function baseOf(
  git: Git,
  head: string | null,
  revision?: string,
): Promise<string | undefined> {
  if (revision !== undefined) return git.commit(revision);
  if (!head) return EMPTY_TREE;
  const tips = await Promise.all(DEFAULT_BRANCHES.map((name) => git.findCommit(name)));
  const tip = tips.find((id) => id !== undefined);
  return tip && git.text(["merge-base", head, tip], { tolerate: [1] });
}
