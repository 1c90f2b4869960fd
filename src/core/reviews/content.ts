import { sha256Hex } from "../digest.ts";
import { Inputs } from "../gates/inputs.ts";
import type { Model } from "../gates/model.ts";
import { type Change, diffTrees } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";

/**
 * What a review is filed under: a hash of each changed file as it was and as it is. It names no
 * commit, so it survives a squash, and a rebase over other files.
 */
export interface ReviewContent {
  baseTree: string;
  /** Set if the caller chose the base, in which they could have put anything. */
  chosenBase?: string;
  whole: string;
  /** For each review gate, the same of just the files that select it. */
  gates: Map<string, string>;
}

/** Nothing if the trees cannot be compared. */
export function reviewContent(
  objects: ObjectSource,
  model: Model,
  { tree, own, given = own }: { tree?: string; own?: string; given?: string },
): ReviewContent | undefined {
  const changes = tree && given && diffTrees(objects, given, tree);
  if (!changes) return undefined;
  const chosenBase = given === own ? undefined : given;
  const hash = (files: readonly Change[], rule = ""): string =>
    sha256Hex(JSON.stringify([chosenBase, rule, files.map(identityOf).sort()]));

  const inputs = Inputs.of(model);
  // Otherwise every empty change, or empty selection, would be the same content.
  const whole = hash(changes, changes.length > 0 ? "" : given);
  const gates = new Map<string, string>();
  for (const { id } of model.gates.filter(({ check }) => check === "review")) {
    const selection = inputs.gates.get(id) ?? "everything";
    const selecting = changes.filter(({ path }) => inputs.includes(selection, path));
    const isWhole = selection === "everything" || selecting.length === 0;
    gates.set(id, isWhole ? whole : hash(selecting, selection.id));
  }
  return { baseTree: given, chosenBase, whole, gates };
}

function identityOf({ path, before, after }: Change): string {
  return [before?.mode, before?.id, after?.mode, after?.id, path].join(" ");
}
