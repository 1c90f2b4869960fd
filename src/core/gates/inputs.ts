import { Cache } from "../cache.ts";
import { sha256Hex } from "../digest.ts";
import { KIB } from "../limits.ts";
import { CI_PATHSPECS, isCiDefinition } from "./definitions.ts";
import { byId, type Gate, type Model, type PathClass, reachable } from "./model.ts";
import { type Obligation, obligationsOf } from "./obligation-kinds.ts";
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
}

export type Selection = InputSet | "everything";

/** Beyond this, a gate's globs are left out of the verdict, which would else be mostly globs. */
export const MAX_LISTED_PATHSPECS = 200;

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

    for (const [id, classes] of classesByGate(model)) {
      const selection = classes === "everything" ? classes : this.#ofClasses(classes);
      const globs = this.#globsOf(selection);
      this.gates.set(id, selection);
      if (globs.length <= MAX_LISTED_PATHSPECS) this.pathspecs.set(id, globs);
    }
    for (const [position, obligation] of obligations.entries()) {
      this.obligations.set(obligation.id, this.#ofObligation(obligation, position));
    }
    this.id = digest([this.#classesId, ...this.sets.map(({ id }) => id)]);
  }

  classesOf(path: string): PathClass[] {
    return this.#index.groupsOf(path).flatMap((group) => this.#classes[group] ?? []);
  }

  /** One character for each of `sets`: 1 if the path is in it, else 0. */
  membership(path: string): string {
    const groups = this.#index.groupsOf(path);
    const common = !groups.some((group) => group < this.#classes.length) || isCiDefinition(path);
    const key = `${common} ${groups}`;
    const known = this.#memberships.get(key);
    if (known !== undefined) return known;

    const holds = (set: InputSet): boolean =>
      (common && set.common) || groups.some((group) => set.groups.has(group));
    const membership = this.sets.map((set) => (holds(set) ? "1" : "0")).join("");
    return this.#memberships.set(key, membership, membership.length);
  }

  includes(selection: Selection, path: string): boolean {
    return isMember(selection, this.membership(path));
  }

  #globsOf(selection: Selection): string[] {
    if (selection === "everything") return ["**"];
    const globs = [...selection.groups].flatMap((group) => this.#classes[group]?.paths ?? []);
    return [...new Set([...globs, ...CI_PATHSPECS])];
  }

  #ofClasses(positions: readonly number[]): InputSet {
    const full = this.#classes.flatMap(({ gates }, at) => (gates === "full" ? at : []));
    const groups = new Set([...positions, ...full].sort((a, b) => a - b));
    return this.#intern({ id: digest([this.#classesId, ...groups]), groups, common: true });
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

/** For each gate, the classes that reach it or one of its prerequisites. */
function classesByGate(model: Model): Map<string, number[] | "everything"> {
  const gates = byId(model.gates);
  const requires = (id: string): string[] => gates.get(id)?.requires ?? [];
  const selects = (id: string): string[] => requires(id).concat(gates.get(id)?.implies ?? []);

  const reachedBy = new Map(model.gates.map(({ id }) => [id, [] as number[]]));
  for (const [position, { gates: named }] of model.classes.entries()) {
    if (named === "full") continue;
    for (const id of reachable(named, selects)) reachedBy.get(id)?.push(position);
  }

  const readsEverything = (id: string): boolean =>
    gates.get(id)?.always === true || reachedBy.get(id)?.length === 0;
  function classesOf(gate: Gate): number[] | "everything" {
    const needed = [...reachable([gate.id], requires)];
    if (needed.some(readsEverything)) return "everything";
    return [...new Set(needed.flatMap((id) => reachedBy.get(id) ?? []))];
  }
  return new Map(model.gates.map((gate) => [gate.id, classesOf(gate)]));
}

function digest(value: unknown): string {
  return sha256Hex(JSON.stringify(value));
}
