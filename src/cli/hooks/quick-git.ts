// What the hook that runs after every tool can learn of a checkout without starting git.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { gitDirOf } from "../git/sparse.ts";
import type { StatePlace } from "./state.ts";

/** The root of the checkout that holds a folder. */
export function rootAbove(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : rootAbove(dirname(folder));
}

/** That checkout, as a place for the hooks' files. */
export function placeAbove(folder: string): (StatePlace & { root: string }) | undefined {
  const root = rootAbove(folder);
  return root ? { root, statePath: (name) => join(stateFolderOf(root), name) } : undefined;
}

/** Where the CLI keeps its files. */
export function stateFolderOf(root: string): string {
  return join(gitDirOf(root), "proofhouse");
}
