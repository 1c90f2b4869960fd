import { diffTrees } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { type ChangedBlob, MAX_NAMED } from "../harness/schemas.ts";
import { type Definitions, isCiDefinition, readDefinitions } from "./definitions.ts";
import { byId, MODEL_PATHS, type Model } from "./model.ts";
import { writtenGates } from "./package-gates.ts";
import { type ModelRead, readModel } from "./read-model.ts";
import { listed } from "./wording.ts";

/** How a snapshot's model and CI definitions stand to those that the team already accepts. */
export interface Rules {
  standing: "accepted" | "changed" | "unknown";
  /** The definitions of the snapshot, its base and the trusted tip, where they could be read. */
  own?: Definitions;
  base?: Definitions;
  tip?: Definitions;
  /** What differs from the base's, each as "drops gate lint" or the like. */
  changes: string[];
  files: ChangedBlob[];
}

export interface References {
  /** The tree of the service's own base or, if there is none, of the best stand-in. */
  base?: string;
  /** The trusted tip's tree; `null` if the repository has no trusted tip. */
  tip: string | null | undefined;
  /** The tree that the task started from. */
  start?: string;
}

export function compareRules(
  objects: ObjectSource,
  tree: string,
  model: ModelRead,
  references: References,
): Rules {
  const [own, base, tip] = [tree, references.base, references.tip].map((id) =>
    id ? readDefinitions(objects, id) : undefined,
  );
  // A trusted tip from before the model has no rules to hold a task to, but the task's start has.
  const { start } = references;
  if (
    start &&
    base &&
    tip &&
    !base.modelPath &&
    !tip.modelPath &&
    readDefinitions(objects, start)?.modelPath
  ) {
    return { ...compareRules(objects, tree, model, { base: start, tip: null }), tip };
  }
  const rules = { own, base, tip, changes: [], files: [] };
  if (own && (own.id === base?.id || own.id === tip?.id)) return { ...rules, standing: "accepted" };
  if (!own || !base || !references.base) return { ...rules, standing: "unknown" };

  // Branching from before the model existed must not make any model "the first".
  const tipLacksModel = references.tip === null || (tip !== undefined && !tip.modelPath);
  if (!base.modelPath && tipLacksModel) return { ...rules, standing: "accepted" };

  const before = readModel(objects, references.base);
  const files = (diffTrees(objects, references.base, tree) ?? [])
    .filter(({ path }) => isCiDefinition(path) || MODEL_PATHS.some((known) => known === path))
    .map(({ path, before, after }) => ({ path, before: before?.id, after: after?.id }));
  const ofCi = files.map(({ path }) => path).filter(isCiDefinition);
  const changes = [
    ...modelChanges(before, model),
    ...(ofCi.length > 0 ? [`edits ${listed(ofCi)}`] : []),
  ];
  return { ...rules, standing: "changed", changes, files: files.slice(0, MAX_NAMED) };
}

function modelChanges(before: ModelRead, after: ModelRead): string[] {
  if (after.status === "absent") return before.status === "absent" ? [] : ["deletes the model"];
  if (before.status !== "ok" || after.status !== "ok") return ["replaces the model"];

  const moved =
    before.model.path === after.model.path ? [] : [`moves the model to ${after.model.path}`];
  if (before.model.id === after.model.id) return moved;
  const isSameHarness =
    JSON.stringify(before.model.harness) === JSON.stringify(after.model.harness);
  const parts = [
    ...(isSameHarness ? [] : ["alters what counts as harness"]),
    ...partChanges("gate", writtenGates(before.model), writtenGates(after.model)),
    ...partChanges("class", before.model.classes, after.model.classes),
    ...partChanges("obligation", before.model.obligations, after.model.obligations),
  ];
  return [...moved, ...(parts.length > 0 ? parts : ["edits the model's text"])];
}

type Part = Model["gates" | "classes" | "obligations"][number];

function partChanges(noun: string, before: readonly Part[], after: readonly Part[]): string[] {
  const was = byId(before);
  const now = byId(after);
  const differs = (part: Part): boolean =>
    JSON.stringify(part) !== JSON.stringify(was.get(part.id));
  const changes = {
    drops: before.filter(({ id }) => !now.has(id)),
    alters: after.filter((part) => was.has(part.id) && differs(part)),
    adds: after.filter(({ id }) => !was.has(id)),
  };
  // Every one is named: the person who approves must not have to guess what "more" hides.
  return Object.entries(changes)
    .filter(([, parts]) => parts.length > 0)
    .map(([verb, parts]) => `${verb} ${noun} ${parts.map(({ id }) => id).join(", ")}`);
}
