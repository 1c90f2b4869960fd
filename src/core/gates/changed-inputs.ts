import { diffTrees } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { Inputs, type Selection } from "./inputs.ts";
import type { Model } from "./model.ts";
import { PathIndex } from "./path-index.ts";
import { reportGlobs } from "./without-reports.ts";

const MAX_CHANGED_INPUTS = 100;

/**
 * Says which inputs differ between `tree` and earlier trees, to explain why two hashes do. Gates
 * mostly last ran on the same tree, so each is compared once.
 */
export function changedInputs(
  objects: ObjectSource,
  model: Model,
  tree: string,
): (selection: Selection, earlier: string) => string[] {
  const inputs = Inputs.of(model);
  const reports = new PathIndex([{ paths: reportGlobs(model) }]);
  const changes = new Map<string, string[]>();
  return (selection, earlier) => {
    const paths =
      changes.get(earlier) ?? diffTrees(objects, earlier, tree)?.map(({ path }) => path) ?? [];
    changes.set(earlier, paths);
    const changed: string[] = [];
    for (const path of paths) {
      if (changed.length === MAX_CHANGED_INPUTS) break;
      if (inputs.includes(selection, path) && reports.groupsOf(path).length === 0)
        changed.push(path);
    }
    return changed;
  };
}
