import { Cache } from "../cache.ts";
import { sha256Hex } from "../digest.ts";
import { assertWalkable, joinPath } from "../git/files.ts";
import { objectId } from "../git/object.ts";
import { isWithin } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import { encodeTree, type TreeEntry } from "../git/tree.ts";
import { globBase } from "../glob.ts";
import { MIB } from "../limits.ts";
import { isCiDefinition } from "./definitions.ts";
import type { Model } from "./model.ts";
import { PathIndex } from "./path-index.ts";

/** The folders that are known to hold no report, so that the work follows the change. */
const reportless = new Cache<true>(2 * MIB);

/** The globs of every gate's `reports`. What one gate writes must not make another stale. */
export function reportGlobs(model: Model): string[] {
  return [...new Set(model.gates.flatMap(({ reports = [] }) => reports))];
}

/**
 * A tree as it would be if git ignored these reports, and a source that can read it. Nothing if a
 * folder is missing.
 */
export function withoutReports(
  objects: ObjectSource,
  tree: string,
  globs: readonly string[],
): { objects: ObjectSource; tree: string } | undefined {
  if (globs.length === 0) return { objects, tree };
  const index = new PathIndex([{ paths: globs }]);
  const bases = globs.map(globBase);
  const rule = sha256Hex(JSON.stringify(globs));
  const made = new Map<string, TreeEntry[]>();
  let [opened, isWhole] = [0, true];

  function prune(id: string, folder: string, depth: number): string {
    const key = `${rule} ${id} ${folder}`;
    const mayHold = (base: string): boolean =>
      !folder || !base || isWithin(folder, base) || isWithin(base, folder);
    if (reportless.get(key) || !bases.some(mayHold)) return id;
    const entries = objects.tree(id);
    isWhole &&= entries !== undefined;
    if (!entries) return id;
    opened += entries.length;
    assertWalkable(opened / 2, depth);

    const kept = entries.flatMap((entry) => {
      const path = joinPath(folder && `${folder}/`, entry.name);
      if (entry.kind !== "tree") {
        return index.groupsOf(path).length > 0 && !isCiDefinition(path) ? [] : entry;
      }
      const rest = prune(entry.id, path, depth + 1);
      if (rest === entry.id) return entry;
      return made.get(rest)?.length ? { ...entry, id: rest } : [];
    });
    if (entries.every((entry, at) => entry === kept[at])) {
      if (isWhole) reportless.set(key, true, 0);
      return id;
    }
    const pruned = objectId("tree", encodeTree(kept));
    made.set(pruned, kept);
    return pruned;
  }

  const root = prune(tree, "", 0);
  const source: ObjectSource = {
    commit: (id) => objects.commit(id),
    tree: (id) => made.get(id) ?? objects.tree(id),
    blob: (id) => objects.blob(id),
  };
  return isWhole ? { objects: source, tree: root } : undefined;
}
