import { sha256Hex } from "../digest.ts";
import { lineage } from "../git/paths.ts";
import { groupBy } from "../lists.ts";
import type { Ecosystem, FoundPackage } from "./find-packages.ts";

/** What a shell reads as plain text, since a package's name goes into commands that we suggest. */
const UNSAFE = /[^\p{L}\p{M}\p{N}_.:/@+-]/gu;
const MAX_NAME_LENGTH = 80;

export interface Package {
  /** Its manifest's name or, where that is absent or shared, its folder. No two are alike. */
  name: string;
  /** From the repository's root, which is "". */
  folder: string;
  ecosystem: Ecosystem;
  isMember: boolean;
  scripts: string[];
  /** The names of the packages that it depends on directly. */
  dependencies: string[];
}

/**
 * Packages in groups, each group after those that it depends on. A group is one package, or several
 * that depend on each other in a circle.
 */
export type Workspace = Package[][];

/**
 * A dependency on a package's name counts whatever range it asks for, since whether the package
 * manager links it depends on settings that a snapshot does not show.
 */
export function linkPackages(found: readonly FoundPackage[]): Workspace {
  const names = distinctNames(found);
  const byName = groupBy(found, ({ ecosystem, manifest }) => `${ecosystem} ${manifest.name}`);
  const byFolder = groupBy(found, ({ folder }) => folder);
  // A path can lead into a package, as `link:../lib/dist` does.
  const holding = (path: string): FoundPackage[] =>
    lineage(path).flatMap((folder) => (folder || !path ? (byFolder.get(folder) ?? []) : []));

  const packages = found.map((one): Package => {
    const { folder, ecosystem, isMember, manifest } = one;
    const targets = one.dependencies.flatMap(({ name, path }) => [
      ...(name === undefined ? [] : (byName.get(`${ecosystem} ${name}`) ?? [])),
      ...(path === undefined ? [] : holding(path)),
    ]);
    const others = [...new Set(targets)].filter((target) => target !== one);
    return {
      name: names.get(one) as string,
      folder,
      ecosystem,
      isMember,
      scripts: manifest.scripts,
      dependencies: others.map((target) => names.get(target) as string),
    };
  });
  return dependenciesFirst(packages);
}

function distinctNames(found: readonly FoundPackage[]): Map<FoundPackage, string> {
  const isPlain = (name = ""): boolean =>
    name !== "" && name.length <= MAX_NAME_LENGTH && !name.match(UNSAFE);
  const declared = groupBy(found, ({ manifest }) => manifest.name);
  const folders = groupBy(found, ({ folder }) => folder || ".");
  function nameOf({ ecosystem, folder, manifest: { name } }: FoundPackage): string {
    if (name && isPlain(name) && declared.get(name)?.length === 1) return name;
    const place = folder || ".";
    const isFree = folders.get(place)?.length === 1 && declared.get(place)?.length !== 1;
    if (isPlain(place) && isFree) return place;
    const ending = place.replace(UNSAFE, "-").slice(-MAX_NAME_LENGTH / 2);
    return `${ending}-${sha256Hex(`${ecosystem} ${folder}`).slice(0, 8)}`;
  }
  return new Map(found.map((one) => [one, nameOf(one)]));
}

/** Tarjan's strongly connected components, which come out with dependencies first. */
function dependenciesFirst(packages: readonly Package[]): Workspace {
  const byName = new Map(packages.map((one) => [one.name, one]));
  const groups: Workspace = [];
  const open: Package[] = [];
  const depths = new Map<Package, number>();

  /** Gives the least depth among the open packages that this one leads back to. */
  function visit(one: Package): number {
    const known = depths.get(one);
    if (known !== undefined) return known;
    const depth = open.push(one) - 1;
    depths.set(one, depth);
    let least = depth;
    for (const name of one.dependencies)
      least = Math.min(least, visit(byName.get(name) as Package));
    if (least === depth) {
      const group = open.splice(depth);
      for (const member of group) depths.set(member, Number.POSITIVE_INFINITY);
      groups.push(group);
    }
    return least;
  }
  packages.forEach(visit);
  return groups;
}
