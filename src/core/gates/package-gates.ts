import { sha256Hex } from "../digest.ts";
import { groupBy } from "../lists.ts";
import { type FieldError, pointerTo } from "../problem.ts";
import type { Package, Workspace } from "../workspaces/workspace.ts";
import { type Gate, MAX_EXPANDED_GATES, MAX_ID_LENGTH, type Model } from "./model.ts";

/** `npm test`, `pnpm run lint` or `yarn build`, among any flags. */
const SCRIPT_CALL =
  /(?<![\w./-])(?:(?:npm|pnpm|yarn|bun)(?: +-\S+)*(?<run> +run(?:-script)?)?|node +(?<node>--run))(?: +-\S+)* +["']?(?<script>\w[\w:./-]*)/g;
const TOOLCHAINS = [
  ["cargo", /(?<![\w./-])cargo /],
  ["node", /(?<![\w./-])(?:npm|npx|pnpm|yarn|bun|bunx|node) /],
] as const;

/** The packages that a command is for: those that have a script of its, or else its toolchain's. */
export function packagesFor(runs: string, workspace: Workspace): Package[] {
  const members = workspace.flat().filter(({ isMember }) => isMember);
  const calls = [...runs.matchAll(SCRIPT_CALL)].map(({ groups = {} }) => groups);
  const having = members.filter(({ scripts }) =>
    calls.some(({ script = "" }) => scripts.includes(script)),
  );
  // `pnpm tsc` runs a program where no package has a script of that name.
  const isScript = calls.some(({ run, node, script }) => run || node || script === "test");
  if (having.length > 0 || isScript) return having;
  const used = TOOLCHAINS.flatMap(([name, command]) => (command.test(runs) ? name : []));
  return members.filter(({ ecosystem }) => used.length === 0 || used.includes(ecosystem));
}

/** The model with each `each: package` gate replaced by one for each of its packages, or why not. */
export function withPackageGates(
  model: Model,
  workspace: Workspace,
): Model | Required<FieldError>[] {
  const written = model.gates;
  const families = new Map(
    written.flatMap((gate) => (gate.each ? [[gate.id, new Family(gate, workspace)] as const] : [])),
  );
  const errors = familyErrors(model, families, workspace);
  if (errors.length > 0) return errors;

  const everyGateOf = (id: string): string[] => families.get(id)?.ids ?? [id];
  // What a gate needs from a package, such as its build, it needs from that one's dependencies too.
  const prerequisites = new Set(written.flatMap(({ requires }) => requires));

  function gatesOf(gate: Gate): Gate[] {
    const family = families.get(gate.id);
    if (!family) {
      const [requires, implies] = [gate.requires, gate.implies];
      return [
        { ...gate, requires: requires.flatMap(everyGateOf), implies: implies.flatMap(everyGateOf) },
      ];
    }
    return family.packages.map(({ name, folder }) => ({
      ...gate,
      id: packageGateId(gate.id, name),
      each: undefined,
      package: { gate: gate.id, name },
      cwd: folder || undefined,
      reports: gate.reports?.map((glob) => (folder ? `${folder}/${glob}` : glob)),
      requires: [
        ...(prerequisites.has(gate.id) ? family.before(name) : []),
        ...gate.requires.flatMap((id) => families.get(id)?.serving(name) ?? id),
      ],
      implies: gate.implies.flatMap((id) => families.get(id)?.of(name) ?? id),
    }));
  }
  return { ...model, gates: written.flatMap(gatesOf), workspace: { packages: workspace, written } };
}

/** The gates as the model's file has them, each `each: package` gate once. */
export function writtenGates(model: Model): Gate[] {
  return model.workspace?.written ?? model.gates;
}

/** Ids as a person gives them, where `test` stands for every `test:PACKAGE`. */
export function expandIds(model: Model, ids: readonly string[]): string[] {
  const families = groupBy(model.gates, (gate) => gate.package?.gate);
  return ids.flatMap((id) => families.get(id)?.map((gate) => gate.id) ?? id);
}

function packageGateId(gate: string, name: string): string {
  const id = `${gate}:${name}`;
  if (id.length <= MAX_ID_LENGTH) return id;
  const ending = `-${sha256Hex(id).slice(0, 8)}`;
  return id.slice(0, MAX_ID_LENGTH - ending.length).toWellFormed() + ending;
}

/** A gate that stands for no package would pass for having checked nothing. */
function familyErrors(
  { gates, eachLines = {} }: Model,
  families: ReadonlyMap<string, Family>,
  workspace: Workspace,
): Required<FieldError>[] {
  const taken = new Set(gates.map(({ id }) => id));
  function faultOf({ ids }: Family): string | undefined {
    if (workspace.length === 0) return "There is no npm, pnpm, Yarn or Cargo workspace at the root";
    if (ids.length === 0)
      return "No package of the workspace has the script or toolchain that this runs";
    const twice = ids.find((id) => taken.has(id));
    if (twice) return `This gives a package the gate "${twice}", and another gate has that id`;
    for (const id of ids) taken.add(id);
    if (taken.size <= MAX_EXPANDED_GATES) return undefined;
    return `With its packages' gates, a model can have at most ${MAX_EXPANDED_GATES}`;
  }
  return gates.flatMap(({ id }, at) => {
    const family = families.get(id);
    const detail = family && faultOf(family);
    const pointer = pointerTo(["gates", at, "each"]);
    return detail ? { pointer, detail, line: eachLines[id] ?? 1 } : [];
  });
}

/** The gates that one `each: package` gate stands for. */
class Family {
  readonly packages: Package[];
  readonly ids: string[];
  readonly #own: Map<string, string>;
  readonly #before = new Map<string, string[]>();
  readonly #serving = new Map<string, string[]>();

  constructor({ id, runs = "" }: Gate, workspace: Workspace) {
    this.packages = packagesFor(runs, workspace);
    this.#own = new Map(this.packages.map(({ name }) => [name, packageGateId(id, name)]));
    this.ids = [...this.#own.values()];
    // Packages that depend on each other are not ordered, or their gates would wait for ever.
    for (const group of workspace) {
      const dependencies = group.flatMap((one) => one.dependencies);
      const before = [...new Set(dependencies.flatMap((name) => this.serving(name)))];
      const own = group.flatMap(({ name }) => this.of(name));
      for (const { name } of group) {
        this.#before.set(name, before);
        this.#serving.set(name, own.length > 0 ? own : before);
      }
    }
  }

  /** A package's own gate, if it has one. */
  of(name: string): string[] {
    const id = this.#own.get(name);
    return id ? [id] : [];
  }

  /** The gates of the nearest packages that it depends on. */
  before(name: string): string[] {
    return this.#before.get(name) ?? [];
  }

  /** Its own gate or, without one, those before it. */
  serving(name: string): string[] {
    return this.#serving.get(name) ?? [];
  }
}
