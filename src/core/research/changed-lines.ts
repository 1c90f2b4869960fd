import { diffArrays } from "diff";

/** Myers' algorithm is quadratic in this. Past it, a line that only moved counts as unchanged. */
const MAX_MOVED_LINES = 1_000;

export interface ChangedLines {
  /** Line numbers in the new text. */
  added: Set<number>;
  /** Line numbers in the old text. */
  removed: Set<number>;
}

interface Line {
  text: string;
  number: number;
}

export function changedLines(before: string, after: string): ChangedLines {
  const oldLines = before.split("\n");
  const newLines = after.split("\n");
  // Lines that only one side has are changed for certain. Leaving them out of the comparison
  // keeps it cheap however much was rewritten.
  const [oldShared, removed] = partition(oldLines, new Set(newLines));
  const [newShared, added] = partition(newLines, new Set(oldLines));
  const runs = diffArrays(oldShared, newShared, {
    comparator: (one: Line, other: Line) => one.text === other.text,
    maxEditLength: MAX_MOVED_LINES,
  });
  for (const run of runs ?? []) {
    if (!run.added && !run.removed) continue;
    for (const { number } of run.value) (run.added ? added : removed).add(number);
  }
  return { added, removed };
}

function partition(lines: string[], otherSide: Set<string>): [Line[], Set<number>] {
  const shared: Line[] = [];
  const own = new Set<number>();
  lines.forEach((text, index) => {
    if (otherSide.has(text)) shared.push({ text, number: index + 1 });
    else own.add(index + 1);
  });
  return [shared, own];
}
