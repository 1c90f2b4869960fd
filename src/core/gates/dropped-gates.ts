import { findEntry } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { byId, type Gate, type Model } from "./model.ts";
import { writtenGates } from "./package-gates.ts";
import { type ModelRead, readModel } from "./read-model.ts";

/**
 * The snapshot's model, with the base's gates for packages that are still there but have lost their
 * script or left the workspace. Nothing else would run them, or miss them. `undefined` if the base's
 * packages cannot be read.
 */
export function withDroppedGates(
  objects: ObjectSource,
  read: ModelRead,
  trees: { tree: string; base?: string },
): ModelRead | undefined {
  if (read.status !== "ok" || !read.model.workspace || !trees.base) return read;
  const { model } = read;
  const base = readModel(objects, trees.base);
  if (base.status === "unavailable") return undefined;
  if (base.status !== "ok" || base.model === model) return read;

  const written = byId(writtenGates(model));
  const kept = new Set(model.gates.flatMap((gate) => [gate.id, placeOf(gate)]));
  const dropped = base.model.gates.flatMap((gate) => {
    const family = written.get(gate.package?.gate ?? "");
    if (!family?.each || kept.has(gate.id) || kept.has(placeOf(gate))) return [];
    const isDeleted = findEntry(objects, trees.tree, gate.cwd ?? "") === null;
    return isDeleted ? [] : { ...droppedGate(family, gate.id), cwd: gate.cwd };
  });
  return dropped.length > 0 ? { ...read, model: withGates(model, dropped) } : read;
}

/** The model that a run of this gate is filed under. A run comes with no base to compare with. */
export function admittingDropped(model: Model, id: string): Model {
  if (model.gates.some((gate) => gate.id === id)) return model;
  const family = writtenGates(model).find((gate) => gate.each && id.startsWith(`${gate.id}:`));
  return family ? withGates(model, [droppedGate(family, id)]) : model;
}

/** A package gate as an earlier model had it, though its package has been renamed or moved. */
export function formerGate(earlier: Model, gate: Gate): Gate | undefined {
  return (
    earlier.gates.find(({ id }) => id === gate.id) ??
    earlier.gates.find((other) => gate.package && placeOf(other) === placeOf(gate))
  );
}

function droppedGate(family: Gate, id: string): Gate {
  const own = { gate: family.id, name: id.slice(family.id.length + 1), dropped: true };
  return { ...family, id, each: undefined, package: own, requires: [], implies: [] };
}

function withGates(model: Model, gates: Gate[]): Model {
  return { ...model, gates: [...model.gates, ...gates] };
}

function placeOf({ package: own, cwd = "" }: Gate): string {
  return `${own?.gate} in ${cwd}`;
}
