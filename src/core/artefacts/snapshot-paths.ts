import ignore, { type Ignore } from "ignore";
import { findEntry, listFiles, readFile } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { groupBy } from "../lists.ts";

/** Tells whether a path that a report cites is in one snapshot, or is ignored by it. */
export class SnapshotPaths {
  /** False once an answer has needed an object that the service lacks. */
  isComplete = true;
  readonly #objects: ObjectSource;
  readonly #tree: string;
  readonly #rules = new Map<string, Ignore>();
  #byName?: Map<string, string[]>;

  constructor(objects: ObjectSource, tree: string) {
    this.#objects = objects;
    this.#tree = tree;
  }

  isMissing(path: string): boolean {
    if (findEntry(this.#objects, this.#tree, path) || this.#isInSubmodule(path)) return false;
    // Writers leave out the folders that go without saying, as in a monorepo's package.
    const ending = asRendered(path);
    if (this.#pathsNamed(nameOf(ending)).some((it) => it.endsWith(ending))) return false;
    return !this.#isIgnored(path) && this.isComplete;
  }

  #isInSubmodule(path: string): boolean {
    return foldersAbove(path).some(
      (folder) => findEntry(this.#objects, this.#tree, folder.slice(0, -1))?.kind === "submodule",
    );
  }

  #pathsNamed(name: string): string[] {
    if (!this.#byName) {
      const files = listFiles(this.#objects, this.#tree);
      this.isComplete &&= files !== undefined;
      this.#byName = groupBy(files?.map(({ path }) => asRendered(path)) ?? [], nameOf);
    }
    return this.#byName.get(name) ?? [];
  }

  /** As in git, the deepest `.gitignore` that speaks of the path decides. */
  #isIgnored(path: string): boolean {
    const results = foldersAbove(path).map((folder) =>
      this.#rulesIn(folder).test(path.slice(folder.length)),
    );
    return results.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  }

  #rulesIn(folder: string): Ignore {
    let rules = this.#rules.get(folder);
    if (!rules) {
      const file = readFile(this.#objects, this.#tree, `${folder}.gitignore`);
      this.isComplete &&= file.status !== "unavailable";
      rules = ignore({ ignorecase: false, allowRelativePaths: true });
      if (file.status === "ok") rules.add(file.text.split(/\r?\n/).filter(isQuick));
      this.#rules.set(folder, rules);
    }
    return rules;
  }
}

/** Markdown reads `src/__tests__/a.ts` as bold, and drops the underscores. */
function asRendered(path: string): string {
  return `/${path.replaceAll("__", "")}`;
}

/** The library backtracks at each `**`, so a pattern with many could stall the service. */
function isQuick(pattern: string): boolean {
  return pattern.split("**").length <= 4;
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** For `a/b/c.ts`: the root, `a/` and `a/b/`. */
function foldersAbove(path: string): string[] {
  return ["", ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
}
