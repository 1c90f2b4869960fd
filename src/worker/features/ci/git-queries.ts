import type { CommitGates } from "../../../core/ci/explain.ts";
import type { Circumstances } from "../../../core/ci/runs.ts";
import { ciDefinitionsAt } from "../../../core/gates/definitions.ts";
import { readModel } from "../../../core/gates/read-model.ts";
import { ObjectReader } from "../../../core/git/reader.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";
import type { StoredObjects } from "../../platform/object-store/stored-objects.ts";

/** Each commit's gates. What the store lacks is part of the answer, and is not asked for. */
function commitGates(
  _: ObjectReader,
  ids: string[],
  store: StoredObjects,
): Map<string, CommitGates> {
  const objects = new ObjectReader(store);
  function gatesOf(id: string): CommitGates {
    const tree = objects.commit(id)?.tree;
    if (!tree) return "unavailable";
    const read = readModel(objects, tree);
    return read.status === "ok" ? read.model.gates : read.status;
  }
  return new Map(ids.map((id) => [id, gatesOf(id)]));
}

/** A commit, and the commits of the other branches that its pull requests are to be merged into. */
export interface Targets {
  commit: string;
  tip?: string;
  targets: string[];
}

export interface Comparison {
  hasSameCi: Circumstances["hasSameCi"];
  /** An object without which a target could not be compared. */
  lacks?: string;
}

function compareCi(
  objects: ObjectReader,
  { commit, tip, targets }: Targets,
  store: StoredObjects,
): Comparison {
  const accepted = [commit, tip].map((id) => id && ciDefinitionsAt(store, id));
  const hasSameCi = new Map<string, boolean>();
  for (const target of targets) {
    const definitions = ciDefinitionsAt(objects, target);
    if (definitions !== undefined) hasSameCi.set(target, accepted.includes(definitions));
  }
  return { hasSameCi, lacks: [...objects.missing.keys()][0] };
}

export const ciQueries = gitQueries("ci", {
  commitGates,
  /** It asks for what is missing. */
  compareCi,
  /** It makes do with what is held. */
  compareHeldCi: (_: ObjectReader, all: Targets[], store: StoredObjects): Map<string, Comparison> =>
    new Map(all.map((each) => [each.commit, compareCi(new ObjectReader(store), each, store)])),
});
