import { lineage } from "../git/paths.ts";
import { compileGlobs, globBase, type PathMatcher } from "../glob.ts";
import { groupBy } from "../lists.ts";

export interface PathGroup {
  paths: readonly string[];
  except?: readonly string[];
}

interface Pattern {
  group: number;
  glob: string;
  /** The plain text that every match ends with, which is far cheaper to test than the glob. */
  ending: string;
  matches?: PathMatcher;
}

const PLAIN_ENDING = /[\w.-]*$/;

/** Says which groups of globs a path falls in, trying only the globs that are rooted above it. */
export class PathIndex {
  readonly #byBase: Map<string, Pattern[]>;
  readonly #except: Set<string>[];

  constructor(groups: readonly PathGroup[]) {
    const patterns = groups.flatMap(({ paths }, group) =>
      paths.map((written): Pattern => {
        const glob = written.endsWith("/") ? `${written}**` : written;
        return { group, glob, ending: PLAIN_ENDING.exec(glob)?.[0] ?? "" };
      }),
    );
    this.#byBase = groupBy(patterns, ({ glob }) => globBase(glob));
    this.#except = groups.map(({ except }) => new Set(except));
  }

  /** The groups' positions, in order. */
  groupsOf(path: string): number[] {
    const found = new Set<number>();
    // The path itself is a base too, since `path/**` matches it.
    for (const base of lineage(path)) {
      for (const pattern of this.#byBase.get(base) ?? []) {
        if (found.has(pattern.group) || !path.endsWith(pattern.ending)) continue;
        pattern.matches ??= compileGlobs([pattern.glob]);
        if (pattern.matches(path)) found.add(pattern.group);
      }
    }
    return [...found].filter((group) => !this.#except[group]?.has(path)).sort((a, b) => a - b);
  }
}
