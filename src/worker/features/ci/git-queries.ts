import type { CommitGates } from "../../../core/ci/explain.ts";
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

export const ciQueries = gitQueries("ci", { commitGates });
