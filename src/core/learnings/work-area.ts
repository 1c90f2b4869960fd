import { isWithin, lineage } from "../git/paths.ts";
import { baseOf, compileScope, scopeGlobs } from "./scope.ts";

/** A path from the repository's root, however the caller spelled it. A folder keeps its slash. */
export function cleanPath(path: string): string {
  const names = path.split(/[/\\]/).filter((name) => name !== "" && name !== ".");
  return names.length === 0 || /[/\\]$/.test(path) ? `${names.join("/")}/` : names.join("/");
}

/** Paths in order, so that those under a folder are found without reading the rest. */
export class SortedPaths {
  readonly all: readonly string[];

  constructor(paths: readonly string[]) {
    this.all = paths.toSorted();
  }

  has(path: string): boolean {
    return this.all[this.#firstFrom(path)] === path;
  }

  /** Whether `folder` itself or a path under it passes the test. */
  someWithin(folder: string, test: (path: string) => boolean): boolean {
    for (let at = this.#firstFrom(folder); this.all[at]?.startsWith(folder); at++) {
      const path = this.all[at] as string;
      if (isWithin(path, folder) && test(path)) return true;
    }
    return false;
  }

  /** Whether a scope covers any of the paths. Only those under its bases are tried. */
  meet(scope: string): boolean {
    const bases = scopeGlobs(scope).map(baseOf);
    if (bases.length === 0) return true;
    const near = bases.filter((base) => this.someWithin(base, () => true));
    const covers = near.length > 0 && compileScope(scope);
    return covers && near.some((base) => this.someWithin(base, covers));
  }

  #firstFrom(start: string): number {
    let low = 0;
    let high = this.all.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.all[middle] as string) < start) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** The paths that someone is about to work on, asked which scopes concern them. */
export class WorkArea {
  /** With no final slash. */
  readonly paths: SortedPaths;
  readonly #folders: SortedPaths;

  constructor(paths: readonly string[]) {
    const cleaned = paths.map(cleanPath);
    const bare = (path: string): string => path.replace(/\/$/, "");
    this.paths = new SortedPaths(cleaned.map(bare));
    this.#folders = new SortedPaths(cleaned.filter((path) => path.endsWith("/")).map(bare));
  }

  concerns(scope: string): boolean {
    // One of the paths is a folder that holds the scope, or a folder in which it may match.
    const touches = (base: string): boolean =>
      lineage(base).some((above) => this.paths.has(above)) ||
      this.#folders.someWithin(base, () => true);
    return scopeGlobs(scope).map(baseOf).some(touches) || this.paths.meet(scope);
  }
}
