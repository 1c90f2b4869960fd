import { plural } from "../text.ts";
import type { PackageGraph } from "../workspaces/package-graph.ts";
import type { Plan } from "./completion.ts";
import { isCiDefinition } from "./definitions.ts";
import { Inputs, isMember } from "./inputs.ts";
import { byId, MODEL_PATHS, type Model, type PathClass } from "./model.ts";
import { listed } from "./wording.ts";

/** Which gates a change needs, and why each is in or out. `undefined` is an unknown change. */
export function planGates(
  model: Model,
  change: readonly string[] | undefined,
  onDemand = false,
): Plan {
  const changed = [...new Set(change)].sort();
  const { hits, unclassified } = classify(model, changed);
  const { packages } = Inputs.of(model);
  const stray = unclassified.filter((path) => packages.holding(path).length === 0);
  const whyFull = change ? escalation(model, changed, hits, stray) : "the change is not known";
  const reasons = whyFull
    ? model.gates.map(({ id }): Reason => [id, "the plan is full"])
    : [...byPaths(model, hits, unclassified), ...byPackages(model, changed)];
  const selected = select(model, reasons, onDemand);
  const excluded = model.gates
    .filter(({ id }) => !selected.has(id))
    .map((gate) => [
      gate.id,
      gate.onDemand ? "it is on demand, and was not asked for" : "no changed path selects it",
    ]);
  return {
    mode: whyFull ? "full" : "affected",
    reason: whyFull ?? affected(changed, hits.size, packages),
    changed,
    classes: [...hits].map(([{ id }, paths]) => ({ id, paths })),
    unclassified,
    selected: Object.fromEntries(selected),
    excluded: Object.fromEntries(excluded),
  };
}

/** A path as git would print it, since people type `./src/a.ts`. */
export function fromRoot(path: string): string {
  return path.startsWith("./") ? path.slice(2) : path;
}

/** The same plan with some selected gates left out, each for its reason. */
export function excuse(plan: Plan, reasons: ReadonlyMap<string, string>): Plan {
  const selected = Object.entries(plan.selected);
  const excused = [...reasons].filter(([id]) => Object.hasOwn(plan.selected, id));
  return {
    ...plan,
    selected: Object.fromEntries(selected.filter(([id]) => !reasons.has(id))),
    excluded: Object.fromEntries([...Object.entries(plan.excluded), ...excused]),
  };
}

/** The same plan with more gates in it. */
export function include(plan: Plan, ids: readonly string[], reason: string): Plan {
  const excluded = Object.entries(plan.excluded).filter(([id]) => !ids.includes(id));
  return {
    ...plan,
    selected: { ...plan.selected, ...Object.fromEntries(ids.map((id) => [id, reason])) },
    excluded: Object.fromEntries(excluded),
  };
}

type Hits = Map<PathClass, string[]>;

function classify(model: Model, changed: string[]): { hits: Hits; unclassified: string[] } {
  const inputs = Inputs.of(model);
  const members: Hits = new Map(model.classes.map((pathClass) => [pathClass, []]));
  const unclassified: string[] = [];
  for (const path of changed) {
    const classes = inputs.classesOf(path);
    if (classes.length === 0) unclassified.push(path);
    for (const pathClass of classes) members.get(pathClass)?.push(path);
  }
  return { hits: new Map([...members].filter(([, paths]) => paths.length > 0)), unclassified };
}

/** Why every gate is needed, if it is. A model cannot class a change to itself as harmless. */
function escalation(
  model: Model,
  changed: string[],
  hits: Hits,
  unclassified: string[],
): string | undefined {
  if (changed.includes(model.path) || changed.includes(MODEL_PATHS[0])) return "the model changed";
  const definitions = changed.filter(isCiDefinition);
  if (definitions.length > 0) return `a CI definition changed: ${listed(definitions)}`;
  for (const [{ id, gates }, paths] of hits) {
    if (gates === "full") return `class ${id} needs every gate: ${listed(paths)}`;
  }
  return unclassified.length > 0 ? `no class covers ${listed(unclassified)}` : undefined;
}

function affected(changed: string[], classes: number, graph: PackageGraph): string {
  if (changed.length === 0) return "nothing changed";
  const packages = new Set(changed.flatMap((path) => graph.holding(path))).size;
  const places = [
    ...(classes > 0 ? [plural(classes, "class", "classes")] : []),
    ...(packages > 0 ? [plural(packages, "package")] : []),
  ];
  return `${plural(changed.length, "changed path")} in ${places.join(" and ")}`;
}

type Reason = [gate: string, why: string];

/** The gates that are not a package's. An unclassified path in a package selects all of those. */
function byPaths(model: Model, hits: Hits, unclassified: string[]): Reason[] {
  const ordinary = new Set(model.gates.flatMap((gate) => (gate.package ? [] : gate.id)));
  const named = [...hits.keys()].flatMap(({ id, gates }) =>
    gates === "full" ? [] : gates.map((gate): Reason => [gate, `class ${id}`]),
  );
  const why = `no class covers ${listed(unclassified)}`;
  const rest = unclassified.length > 0 ? [...ordinary].map((id): Reason => [id, why]) : [];
  return [...named.filter(([id]) => ordinary.has(id)), ...rest];
}

/** A package gate is planned exactly when one of its inputs has changed. */
function byPackages(model: Model, changed: string[]): Reason[] {
  if (!model.workspace) return [];
  const inputs = Inputs.of(model);
  const causes = inputs.packages.affectedBy(changed);
  const samples = [...new Map(changed.map((path) => [inputs.membership(path), path]))];
  return model.gates.flatMap(({ id, package: own }): Reason[] => {
    if (!own) return [];
    if (own.dropped) return [[id, "its package has lost the script, or left the workspace"]];
    const cause = causes.get(own.name);
    if (cause) return [[id, cause === own.name ? "its package changed" : `it depends on ${cause}`]];
    const selection = inputs.gates.get(id) ?? "everything";
    const shared = samples.find(([membership]) => isMember(selection, membership));
    return shared ? [[id, `it reads ${shared[1]}`]] : [];
  });
}

function select(model: Model, reasons: readonly Reason[], onDemand: boolean): Map<string, string> {
  const gates = byId(model.gates);
  const selected = new Map<string, string>();
  function add(id: string, reason: string): void {
    if (!selected.has(id) && (onDemand || !gates.get(id)?.onDemand)) selected.set(id, reason);
  }

  for (const gate of model.gates) {
    if (gate.always) add(gate.id, "always");
    else if (gate.onDemand) add(gate.id, "asked for on demand");
  }
  for (const [id, reason] of reasons) add(id, reason);
  // A map's iterator also visits what is added while it runs, which closes the set.
  for (const id of selected.keys()) {
    for (const implied of gates.get(id)?.implies ?? []) add(implied, `implied by ${id}`);
    for (const required of gates.get(id)?.requires ?? []) add(required, `required by ${id}`);
  }
  return selected;
}
