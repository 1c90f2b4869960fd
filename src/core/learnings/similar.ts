import { subjectTermsOf } from "../language/terms.ts";
import type { Readable } from "./learning.ts";

const MIN_LIKENESS = 0.5;
const MAX_SIMILAR = 5;

/**
 * The rows whose words are most like the statement's (by Dice's coefficient), then those that are
 * like it in meaning, for the writer to judge. Its opposite is among them, so none is ever merged.
 */
export function mostSimilar(
  statement: string,
  candidates: readonly Readable[],
  inMeaning: readonly Readable[] = [],
): Readable[] {
  const terms = new Set(subjectTermsOf(statement));
  const inWords = candidates
    .map((learning) => {
      const theirs = new Set(subjectTermsOf(learning.row.statement));
      const shared = [...terms].filter((term) => theirs.has(term)).length;
      return { learning, likeness: (2 * shared) / (terms.size + theirs.size) };
    })
    .filter(({ likeness }) => likeness >= MIN_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ learning }) => learning);
  const others = inMeaning.filter(({ id }) => !inWords.some((learning) => learning.id === id));
  return [...inWords, ...others].slice(0, MAX_SIMILAR);
}
