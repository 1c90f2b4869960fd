import { Cache } from "../cache.ts";
import { sha256Hex } from "../digest.ts";
import type { ObjectSource } from "../git/reader.ts";
import { MIB } from "../limits.ts";
import { type FolderMemo, inputTrees } from "./input-trees.ts";
import { Inputs, type Selection } from "./inputs.ts";
import type { Model } from "./model.ts";
import { writtenGates } from "./package-gates.ts";
import { reportGlobs, withoutReports } from "./without-reports.ts";

/** By id. One whose hash cannot be had is left out. */
export interface InputHashes {
  gates: Map<string, string>;
  obligations: Map<string, string>;
}

/** From one question to the next, few gates' hashes change. */
const digests = new Cache<string>(MIB);

/**
 * Besides the files, a hash covers the rule that picked them and all that decides what counts as a
 * run. Otherwise a branch could pass under a model of its own, one that overlooks a file or names
 * an easier job, and leave evidence that the real model would take.
 */
export function inputHashes(
  objects: ObjectSource,
  model: Model,
  snapshot: { tree: string; dirty_submodules?: readonly string[] },
  memo: FolderMemo,
): InputHashes {
  const inputs = Inputs.of(model);
  const hashes: InputHashes = { gates: new Map(), obligations: new Map() };
  const ignored = reportGlobs(model);
  const read = withoutReports(objects, snapshot.tree, ignored);
  if (!read) return hashes;
  const { tree } = read;
  const trees = inputTrees(read.objects, inputs, tree, memo);
  const packages = inputs.packages.digests(read.objects, tree);
  // As the file has them, so that a new package leaves the other packages' runs standing.
  const ignoring = ignored.length > 0 ? [writtenGates(model).flatMap((g) => g.reports ?? [])] : [];

  function hash(selection: Selection | undefined, identity: unknown[]): string | undefined {
    if (!selection) return undefined;
    if (snapshot.dirty_submodules?.some((path) => inputs.includes(selection, path))) {
      return undefined;
    }
    const [rule, files] =
      selection === "everything" ? ["**", tree] : [selection.id, trees?.[selection.index]];
    if (!files) return undefined;
    const name = selection === "everything" ? undefined : selection.package;
    if (name && !packages.has(name)) return undefined;
    const text = JSON.stringify([
      rule,
      files,
      ...identity,
      ...(name ? [packages.get(name)] : []),
      ...ignoring,
    ]);
    return digests.get(text) ?? digests.set(text, sha256Hex(text), text.length);
  }

  for (const gate of model.gates) {
    const { id, runs, job, workflow, step, legs, env, reports, allowEmpty } = gate;
    // The snapshot that a run is filed under does not say where a dropped gate's package was.
    const cwd = gate.package?.dropped ? undefined : gate.cwd;
    // Left out when unset, so that runs recorded before a gate could have these still count.
    const setting = cwd || env || reports || allowEmpty ? [{ cwd, env, reports, allowEmpty }] : [];
    const gateHash = hash(inputs.gates.get(id), [runs, job, workflow, step, legs, ...setting]);
    if (gateHash) hashes.gates.set(id, gateHash);
  }
  for (const [id, selection] of inputs.obligations) {
    const obligationHash = hash(selection, []);
    if (obligationHash) hashes.obligations.set(id, obligationHash);
  }
  return hashes;
}
