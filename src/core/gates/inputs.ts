import { Cache } from "../cache.ts";
import { sha256Hex } from "../digest.ts";
import { KIB } from "../limits.ts";
import { PackageGraph } from "../workspaces/package-graph.ts";
import { CI_PATHSPECS, isCiDefinition } from "./definitions.ts";
import { byId, type Gate, type Model, type PathClass, reachable } from "./model.ts";
import { type Obligation, obligationsOf } from "./obligation-kinds.ts";
import { writtenGates } from "./package-gates.ts";
import { PathIndex } from "./path-index.ts";

/** The files that a gate or an obligation is about, when that is not the whole tree. */
export interface InputSet {
  /** Its position among the model's distinct sets. */
  index: number;
  /** Stands for the rule that picks the files. */
  id: string;
  /** Positions among the classes, then the obligations. */
  groups: ReadonlySet<number>;
  /** Whether it also holds what every gate reads: unclassified files and the CI definitions. */
  common: boolean;
  /** Whether it leaves out the packages' files, but for those that every gate reads by name. */
  outsidePackages?: boolean;
  /** For a package gate: the package whose files, and its dependencies', come on top of the set. */
  package?: string;
}

export type Selection = InputSet | "everything";

/** Beyond this, a gate's globs are left out of the verdict, which would else be mostly globs. */
const MAX_LISTED_PATHSPECS = 200;

/** The same for a package gate's folders, of which a verdict may have hundreds of lists. */
const MAX_LISTED_PACKAGES = 10;

const compiled = new WeakMap<Model, Inputs>();

/** Which files are inputs of what, under one model. */
export class Inputs {
  /** Equal for two models whose sets pick the same files in the same order. */
  readonly id: string;
  readonly sets: InputSet[] = [];
  readonly gates = new Map<string, Selection>();
  readonly obligations = new Map<string, Selection>();
  /** The globs behind each gate's inputs. Unclassified files are inputs too, and have no glob. */
  readonly pathspecs = new Map<string, string[]>();
  readonly packages: PackageGraph;
  readonly #classes: readonly PathClass[];
  readonly #index: PathIndex;
  readonly #classesId: string;
  readonly #memberships = new Cache<string>(100 * KIB);

  static of(model: Model): Inputs {
    const inputs = compiled.get(model) ?? new Inputs(model);
    compiled.set(model, inputs);
    return inputs;
  }

  private constructor(model: Model) {
    const obligations = obligationsOf(model);
    const obligationGroups = obligations.map(({ inputs }) => ({
      paths: Array.isArray(inputs) ? inputs : [],
    }));
    this.#classes = model.classes;
    this.#classesId = digest(model.classes.map(({ paths, except }) => [paths, except]));
    this.#index = new PathIndex([...model.classes, ...obligationGroups]);

    this.packages = new PackageGraph(model.workspace?.packages);

    const reads = readsByGate(model);
    for (const gate of model.gates) {
      const { id } = gate;
      const selection = this.#ofGate(gate, reads.get(gate.package?.gate ?? id) ?? "everything");
      const globs = this.#globsOf(selection);
      this.gates.set(id, selection);
      if (globs && globs.length <= MAX_LISTED_PATHSPECS) this.pathspecs.set(id, globs);
    }
    for (const [position, obligation] of obligations.entries()) {
      this.obligations.set(obligation.id, this.#ofObligation(obligation, position));
    }
    this.id = digest([this.#classesId, ...this.sets.map(({ id }) => id), ...this.packages.folders]);
  }

  classesOf(path: string): PathClass[] {
    return this.#index.groupsOf(path).flatMap((group) => this.#classes[group] ?? []);
  }

  /** One character for each of `sets`: 1 if the path is in it, else 0. */
  membership(path: string): string {
    const groups = this.#index.groupsOf(path);
    const common = !groups.some((group) => group < this.#classes.length) || isCiDefinition(path);
    const isPackaged = this.#isPackaged(path, groups);
    const key = `${common} ${isPackaged} ${groups}`;
    const known = this.#memberships.get(key);
    if (known !== undefined) return known;

    const holds = (set: InputSet): boolean =>
      !(isPackaged && set.outsidePackages) &&
      ((common && set.common) || groups.some((group) => set.groups.has(group)));
    const membership = this.sets.map((set) => (holds(set) ? "1" : "0")).join("");
    return this.#memberships.set(key, membership, membership.length);
  }

  includes(selection: Selection, path: string): boolean {
    if (selection === "everything" || isMember(selection, this.membership(path))) return true;
    return !!selection.package && this.packages.affectedBy([path]).has(selection.package);
  }

  /** Whether only the packages' dependencies decide which package gates read a path. */
  #isPackaged(path: string, groups: readonly number[]): boolean {
    if (this.packages.holding(path).length === 0 || isCiDefinition(path)) return false;
    return !groups.some((group) => this.#classes[group]?.gates === "full");
  }

  #globsOf(selection: Selection): string[] | undefined {
    if (selection === "everything") return ["**"];
    const packages = selection.package ? this.packages.readBy(selection.package) : [];
    if (packages.length > MAX_LISTED_PACKAGES) return undefined;
    const folders = packages.flatMap(({ folder }) => (folder ? `${folder}/**` : []));
    const globs = [...selection.groups].flatMap((group) => this.#classes[group]?.paths ?? []);
    return [...new Set([...folders, ...globs, ...CI_PATHSPECS])];
  }

  #ofGate({ package: own, cwd }: Gate, reads: Reads): Selection {
    if (reads === "everything" || own?.dropped) return "everything";
    // A package at the root has every other under it, and its command may well read them.
    const shared = this.#ofClasses(reads.classes, reads.outsidePackages && cwd !== undefined);
    return own ? { ...shared, package: own.name } : shared;
  }

  #ofClasses(positions: readonly number[], outsidePackages = false): InputSet {
    const full = this.#classes.flatMap(({ gates }, at) => (gates === "full" ? at : []));
    const groups = new Set([...positions, ...full].sort((a, b) => a - b));
    const id = digest([this.#classesId, ...groups, ...(outsidePackages ? ["packages"] : [])]);
    return this.#intern({ id, groups, common: true, outsidePackages });
  }

  #ofObligation({ inputs }: Obligation, position: number): Selection {
    if (inputs === "gate-inputs") {
      return this.#ofClasses(this.#classes.flatMap(({ gates }, at) => (gates.length ? at : [])));
    }
    if (inputs === "everything" || inputs.length === 0) return "everything";
    const groups = new Set([this.#classes.length + position]);
    return this.#intern({ id: digest(inputs), groups, common: false });
  }

  /** Gates that read the same files share one set, so the files are hashed once. */
  #intern(set: Omit<InputSet, "index">): InputSet {
    const interned = this.sets.find(({ id }) => id === set.id) ?? {
      ...set,
      index: this.sets.length,
    };
    this.sets[interned.index] = interned;
    return interned;
  }
}

export function isMember(selection: Selection, membership: string): boolean {
  return selection === "everything" || membership[selection.index] === "1";
}

type Reads = { classes: number[]; outsidePackages: boolean } | "everything";

/** For each gate as it is written, the classes that reach it or one of its prerequisites. */
function readsByGate(model: Model): Map<string, Reads> {
  const gates = byId(writtenGates(model));
  const requires = (id: string): string[] => gates.get(id)?.requires ?? [];
  const selects = (id: string): string[] => requires(id).concat(gates.get(id)?.implies ?? []);

  const reachedBy = new Map([...gates.keys()].map((id) => [id, [] as number[]]));
  for (const [position, { gates: named }] of model.classes.entries()) {
    if (named === "full") continue;
    for (const id of reachable(named, selects)) reachedBy.get(id)?.push(position);
  }

  // A package gate needs no class to reach it. With none, it reads all that is not exempt.
  const isPerPackage = (id: string): boolean => gates.get(id)?.each !== undefined;
  const notExempt = model.classes.flatMap(({ gates: named }, at) => (named.length ? at : []));
  for (const [id, classes] of reachedBy) {
    if (isPerPackage(id) && classes.length === 0) reachedBy.set(id, notExempt);
  }

  function readsOf(gate: Gate): Reads {
    const needed = [...reachable([gate.id], requires)];
    const readsEverything = (id: string): boolean =>
      gates.get(id)?.always === true ||
      (isPerPackage(id) ? !gate.each : reachedBy.get(id)?.length === 0);
    if (needed.some(readsEverything)) return "everything";
    const classes = [...new Set(needed.flatMap((id) => reachedBy.get(id) ?? []))];
    return { classes, outsidePackages: needed.every(isPerPackage) };
  }
  return new Map([...gates].map(([id, gate]) => [id, readsOf(gate)]));
}

function digest(value: unknown): string {
  return sha256Hex(JSON.stringify(value));
}
