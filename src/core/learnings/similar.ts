import { subjectTermsOf } from "../language/terms.ts";
import type { Readable } from "./learning.ts";

const MIN_LIKENESS = 0.5;
const MAX_SIMILAR = 5;

/**
 * The rows whose words are most like the statement's (by Dice's coefficient), for the writer to
 * judge. Words cannot tell a restatement from its opposite, so nothing is ever merged on this.
 */
export function mostSimilar(statement: string, candidates: readonly Readable[]): Readable[] {
  const terms = new Set(subjectTermsOf(statement));
  return candidates
    .map((learning) => {
      const theirs = new Set(subjectTermsOf(learning.row.statement));
      const shared = [...terms].filter((term) => theirs.has(term)).length;
      return { learning, likeness: (2 * shared) / (terms.size + theirs.size) };
    })
    .filter(({ likeness }) => likeness >= MIN_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, MAX_SIMILAR)
    .map(({ learning }) => learning);
}
