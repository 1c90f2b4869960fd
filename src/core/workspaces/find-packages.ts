import { assertWalkable, findEntry, joinPath } from "../git/files.ts";
import { isWithin, resolvePath } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import type { TreeEntry } from "../git/tree.ts";
import { compileGlobs, globBase, globError } from "../glob.ts";
import {
  type Dependency,
  type Manifest,
  type ManifestFault,
  type ManifestName,
  readManifest,
} from "./manifests.ts";

const MAX_PACKAGES = 2000;
const MAX_MEMBER_GLOBS = 2000;

export type Ecosystem = "node" | "cargo";

/** A package's manifest, with its dependencies' paths taken from the repository's root. */
export interface FoundPackage {
  ecosystem: Ecosystem;
  folder: string;
  manifest: Manifest;
  dependencies: Dependency[];
  /** False for a root package.json that the workspace does not list: its scripts run the others'. */
  isMember: boolean;
}

export type PackagesRead =
  | {
      status: "ok";
      packages: FoundPackage[];
      /** Of the root's Cargo.toml, whose dependencies its members can inherit. */
      sharedId?: string;
    }
  | { status: "unavailable" }
  | ({ status: "broken"; path: string } & ManifestFault);

/** The packages of the npm, pnpm, Yarn and Cargo workspaces at a snapshot's root. */
export function findPackages(objects: ObjectSource, tree: string): PackagesRead {
  const search = new Search(objects, tree);
  const packages = [...nodePackages(search), ...cargoPackages(search)];
  const sharedId = search.manifestAt("", "Cargo.toml")?.id;
  if (search.fault) return { status: "broken", ...search.fault };
  return search.isComplete ? { status: "ok", packages, sharedId } : { status: "unavailable" };
}

function nodePackages(search: Search): FoundPackage[] {
  const root = search.manifestAt("", "package.json");
  const pnpm = search.manifestAt("", "pnpm-workspace.yaml")?.members;
  const members = pnpm ?? root?.members;
  if (!members) return [];
  const listed = search.matching(members, "package.json", pnpm && "pnpm-workspace.yaml");
  const all = root ? new Map([["", root], ...listed]) : listed;
  return [...all].map(([folder, manifest]) => ({
    ecosystem: "node",
    folder,
    manifest,
    dependencies: manifest.dependencies.map((dependency) => fromRoot(folder, dependency)),
    isMember: listed.has(folder),
  }));
}

function cargoPackages(search: Search): FoundPackage[] {
  const root = search.manifestAt("", "Cargo.toml");
  if (!root?.members) return [];
  const { include, exclude } = root.members;
  const isAmong = (paths: string[], folder: string): boolean =>
    paths.some((path) => isWithin(folder, resolvePath("", path) ?? path));
  const isExcluded = (folder: string): boolean =>
    isAmong(exclude, folder) && !isAmong(include, folder);

  const members = new Map([["", root], ...search.matching({ include, exclude: [] }, "Cargo.toml")]);
  const packages: FoundPackage[] = [];
  // Cargo makes a member of each path dependency. A map's iterator visits those that are added.
  for (const [folder, manifest] of members) {
    if (!manifest.isPackage || isExcluded(folder)) continue;
    const dependencies = manifest.dependencies.map((dependency) => {
      const shared = dependency.inherited && root.shared?.get(dependency.name ?? "");
      return shared ? fromRoot("", shared) : fromRoot(folder, dependency);
    });
    packages.push({ ecosystem: "cargo", folder, manifest, dependencies, isMember: true });
    for (const { path } of dependencies) {
      if (path === undefined || members.has(path) || !search.admits(members, "Cargo.toml"))
        continue;
      const added = search.manifestAt(path, "Cargo.toml");
      if (added) members.set(path, added);
    }
  }
  return packages;
}

function fromRoot(folder: string, dependency: Dependency): Dependency {
  if (dependency.path === undefined) return dependency;
  return { name: dependency.name, path: resolvePath(folder, dependency.path) };
}

type Members = NonNullable<Manifest["members"]>;

/** It reads on past a missing object, so that one round trip asks for every manifest. */
class Search {
  isComplete = true;
  fault?: ManifestFault & { path: string };
  readonly #objects: ObjectSource;
  readonly #tree: string;

  constructor(objects: ObjectSource, tree: string) {
    this.#objects = objects;
    this.#tree = tree;
  }

  manifestAt(folder: string, name: ManifestName): Manifest | undefined {
    const path = folder ? `${folder}/${name}` : name;
    const entry = findEntry(this.#objects, this.#tree, path);
    if (entry === undefined) this.isComplete = false;
    return entry ? this.#read(path, entry) : undefined;
  }

  /** By folder, the manifests of that name which the globs of the file `source` take in. */
  matching(members: Members, name: ManifestName, source = name): Map<string, Manifest> {
    const found = new Map<string, Manifest>();
    const globs = [...members.include, ...members.exclude];
    const unusable =
      globs.length > MAX_MEMBER_GLOBS
        ? `there can be at most ${MAX_MEMBER_GLOBS}`
        : globs.map(globError).find(Boolean);
    if (unusable) {
      this.fault ??= { path: source, line: 1, detail: `Cannot use its globs: ${unusable}` };
      return found;
    }

    const { mayHold, matches } = compileMembers(members, name);
    let opened = 0;
    const visit = (id: string, folder: string, depth: number): void => {
      assertWalkable(++opened, depth);
      const entries = this.#objects.tree(id);
      if (!entries) this.isComplete = false;
      const prefix = folder && `${folder}/`;
      for (const entry of entries ?? []) {
        if (entry.kind === "tree") {
          const child = joinPath(prefix, entry.name);
          const isWorthOpening = entry.name !== "node_modules" && mayHold(child, depth + 1);
          if (isWorthOpening) visit(entry.id, child, depth + 1);
        } else if (entry.name === name && matches(prefix + name) && this.admits(found, source)) {
          const manifest = this.#read(prefix + name, entry);
          if (manifest) found.set(folder, manifest);
        }
      }
    };
    visit(this.#tree, "", 0);
    return found;
  }

  /** Whether there is room for one more package. If not, the search has failed. */
  admits({ size }: { size: number }, source: ManifestName): boolean {
    if (size < MAX_PACKAGES) return true;
    const detail = `A workspace can have at most ${MAX_PACKAGES} packages`;
    this.fault ??= { path: source, line: 1, detail };
    return false;
  }

  #read(path: string, entry: TreeEntry): Manifest | undefined {
    const read = readManifest(this.#objects, entry);
    if (!read) this.isComplete = false;
    else if ("detail" in read) this.fault ??= { path, ...read };
    else return read;
    return undefined;
  }
}

function compileMembers(
  { include, exclude }: Members,
  name: string,
): { mayHold(folder: string, depth: number): boolean; matches(path: string): boolean } {
  const ofManifests = (globs: string[]): string[] =>
    globs.flatMap((glob) => resolvePath("", `${glob}/${name}`) ?? []);
  const globs = ofManifests(include);
  const [included, excluded] = [compileGlobs(globs), compileGlobs(ofManifests(exclude))];
  const reaches = globs.map((glob) => ({
    base: globBase(glob),
    deepest: glob.includes("**") ? Number.POSITIVE_INFINITY : glob.split("/").length - 1,
  }));
  return {
    mayHold: (folder, depth) =>
      reaches.some(
        ({ base, deepest }) =>
          isWithin(base, folder) || (depth <= deepest && isWithin(folder, base)),
      ),
    matches: (path) => included(path) && !excluded(path),
  };
}
