import { Cache } from "../cache.ts";
import { sha256Hex } from "../digest.ts";
import { reachable } from "../gates/model.ts";
import { findEntry } from "../git/files.ts";
import { lineage } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import { MIB } from "../limits.ts";
import { groupBy } from "../lists.ts";
import type { Package, Workspace } from "./workspace.ts";

/** An edit leaves the digests of most packages as they were. */
const digests = new Cache<string>(MIB);

/**
 * Which files are a package's, and which packages a change bears on. A package holds everything
 * under its folder. One at the root holds nothing: the files there are shared by all.
 */
export class PackageGraph {
  /** The packages' folders, but for the root. */
  readonly folders: string[];
  readonly #workspace: Workspace;
  readonly #byName: Map<string, Package>;
  readonly #byFolder: Map<string, Package[]>;
  readonly #dependants: Map<string, string[]>;

  constructor(workspace: Workspace = []) {
    const packages = workspace.flat();
    this.#workspace = workspace;
    this.#byName = new Map(packages.map((one) => [one.name, one]));
    this.#byFolder = groupBy(packages, ({ folder }) => folder);
    this.#byFolder.delete("");
    this.folders = [...this.#byFolder.keys()].sort();
    this.#dependants = new Map(packages.map(({ name }) => [name, []]));
    for (const { name, dependencies } of packages) {
      for (const dependency of dependencies) this.#dependants.get(dependency)?.push(name);
    }
  }

  /** The packages that a path lies in: more than one where they nest. */
  holding(path: string): Package[] {
    if (this.folders.length === 0) return [];
    return lineage(path).flatMap((folder) => this.#byFolder.get(folder) ?? []);
  }

  /** A package, and all that it depends on. */
  readBy(name: string): Package[] {
    const names = reachable([name], (one) => this.#byName.get(one)?.dependencies ?? []);
    return [...names].flatMap((one) => this.#byName.get(one) ?? []);
  }

  /** The packages that hold one of the paths or depend on one that does, each with that one. */
  affectedBy(paths: readonly string[]): Map<string, string> {
    const causes = new Map<string, string>();
    for (const path of paths) {
      for (const { name } of this.holding(path)) causes.set(name, name);
    }
    // A map's iterator also visits what is added while it runs.
    for (const [name, cause] of causes) {
      for (const dependant of this.#dependants.get(name) ?? []) {
        if (!causes.has(dependant)) causes.set(dependant, cause);
      }
    }
    return causes;
  }

  /**
   * By name, a digest of each package's files and its dependencies' digests, so that the work does
   * not grow with the length of a chain. One that needs a missing tree is left out.
   */
  digests(objects: ObjectSource, tree: string): Map<string, string> {
    const idOf = folderIds(objects, tree);
    const result = new Map<string, string>();
    for (const group of this.#workspace) {
      const names = new Set(group.map(({ name }) => name));
      const parts = group.flatMap(({ folder, dependencies }) => [
        folder,
        folder && idOf(folder),
        ...dependencies.filter((name) => !names.has(name)).map((name) => result.get(name)),
      ]);
      if (parts.includes(undefined)) continue;
      const text = parts.join("\0");
      const digest = digests.get(text) ?? digests.set(text, sha256Hex(text), text.length);
      for (const name of names) result.set(name, digest);
    }
    return result;
  }
}

/** Packages mostly share a parent folder, which is searched once for all of them. */
function folderIds(objects: ObjectSource, tree: string): (folder: string) => string | undefined {
  const parents = new Map<string, Map<string, string> | undefined>();
  function childrenOf(parent: string): Map<string, string> | undefined {
    const entry = findEntry(objects, tree, parent);
    if (entry === undefined) return undefined;
    const entries = entry?.kind === "tree" ? objects.tree(entry.id) : [];
    return entries && new Map(entries.map(({ name, id }) => [name, id]));
  }
  return (folder) => {
    const slash = folder.lastIndexOf("/");
    const parent = folder.slice(0, Math.max(slash, 0));
    if (!parents.has(parent)) parents.set(parent, childrenOf(parent));
    const children = parents.get(parent);
    return children && (children.get(folder.slice(slash + 1)) ?? "absent");
  };
}
