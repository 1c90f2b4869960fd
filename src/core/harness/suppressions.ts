import type { Change } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { groupBy } from "../lists.ts";
import { toText } from "../text.ts";

/** Each file that is searched has to be uploaded. */
const MAX_SEARCHED_FILES = 100;

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|go|rs|java|kt|rb|php|cs)$/;
const SUPPRESSION =
  /(?:\/\/|\/\*|#|<!--)\s{0,9}(?:ruff: ?|flake8: ?)?(@ts-(?:ignore|nocheck|expect-error)|(?:eslint|oxlint)-disable|biome-ignore|noqa|(?:type|pyright): ?ignore|mypy: ?ignore-errors|pylint: ?disable|nolint|rubocop:disable|@phpstan-ignore|pragma warning disable)|^\s{0,80}(#!?\[allow|@Suppress\w*)\(/i;

/** The comments that a change adds to silence a checker, each as "src/a.ts:3 (@ts-ignore)". */
export function addedSuppressions(objects: ObjectSource, changes: readonly Change[]): string[] {
  const marksIn = (id: string | undefined): Mark[] => {
    const data = id && objects.blob(id);
    return data instanceof Uint8Array ? marksOf(toText(data)) : [];
  };
  const moved = new Set(changes.map(({ before }) => before?.id));
  return changes
    .filter(
      ({ path, after }) => after?.kind === "file" && !moved.has(after.id) && SOURCE.test(path),
    )
    .slice(0, MAX_SEARCHED_FILES)
    .flatMap(({ path, before, after }) => {
      const now = marksIn(after?.id);
      if (now.length === 0) return [];
      const was = groupBy(marksIn(before?.id), ({ text }) => text);
      // Each one from before accounts for one that reads the same now, wherever it has moved to.
      const added = now.filter(({ text }) => !was.get(text)?.pop());
      return added.map(({ line, name }) => `${path}:${line} (${name})`);
    });
}

interface Mark {
  line: number;
  name: string;
  text: string;
}

function marksOf(source: string): Mark[] {
  return source.split("\n").flatMap((text, at) => {
    const [, comment, name = comment] = SUPPRESSION.exec(text) ?? [];
    return name ? { line: at + 1, name, text: text.trim() } : [];
  });
}
