import type { Plan } from "../gates/completion.ts";
import type { Model } from "../gates/model.ts";
import { readModel } from "../gates/read-model.ts";
import { diffTrees } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { groupBy } from "../lists.ts";
import { candidateOf, Harness } from "./harness.ts";
import type { HarnessKind } from "./schemas.ts";

/** How a changed path was taken. It is code to every gate that `harness` leaves out. */
export interface TakenPath {
  path: string;
  harness: { gate: string; kind: HarnessKind }[];
}

export function takePaths(
  objects: ObjectSource,
  model: Model,
  { changed, selected }: Plan,
  trees: { base: string; tree: string },
): TakenPath[] {
  const base = readModel(objects, trees.base);
  const reference = { tree: trees.base, rules: base.status === "ok" ? base.model : model };
  const measured = new Map(
    diffTrees(objects, trees.base, trees.tree)?.map((change) => [change.path, change]),
  );
  const candidates = changed.map((path) => candidateOf(measured.get(path) ?? { path }));
  const found = model.gates
    .filter(({ id, check }) => !check && Object.hasOwn(selected, id))
    .flatMap((gate) =>
      new Harness(objects, model, gate, reference)
        .changesIn(candidates)
        .map(({ path, kind }) => ({ path, gate: gate.id, kind })),
    );
  const byPath = groupBy(found, ({ path }) => path);
  return changed.map((path) => ({
    path,
    harness: (byPath.get(path) ?? []).map(({ gate, kind }) => ({ gate, kind })),
  }));
}
