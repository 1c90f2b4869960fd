import { subjectTermsOf, termsOf } from "../language/terms.ts";

/** Terms, each with how much it counts. */
export type Query = ReadonlyMap<string, number>;

// BM25's usual constants.
const SATURATION = 1.2;
const LENGTH_DISCOUNT = 0.75;

const MAX_QUERY_TERMS = 512;

function tally(terms: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** Each repeat of a term adds less than the one before. */
function saturate(count: number, relativeLength = 1): number {
  const half = SATURATION * (1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * relativeLength);
  return (count * (SATURATION + 1)) / (count + half);
}

/** A path's term counts by its share of the paths, so a wide change cannot drown the text. */
export function queryOf(text: string, paths: readonly string[] = []): Query {
  const query = new Map<string, number>();
  for (const [term, count] of tally(subjectTermsOf(text))) query.set(term, saturate(count));
  const pathTerms = paths.flatMap((path) => [...new Set(subjectTermsOf(path))]);
  for (const [term, count] of tally(pathTerms)) {
    query.set(term, (query.get(term) ?? 0) + Math.sqrt(count / paths.length));
  }
  return new Map([...query].sort(([, a], [, b]) => b - a).slice(0, MAX_QUERY_TERMS));
}

/** Someone who searches for "not" and nothing else means that word. */
export function searchQueryOf(text: string): Query {
  const query = queryOf(text);
  return query.size > 0 ? query : tally(termsOf(text));
}

export interface Matches {
  /** The numbers of the rows that hold any term: the weightiest first, then the newest. */
  order: number[];
  /** The query, with rare terms counting for more. */
  weights: Query;
  /** Its terms that few rows hold. */
  rare: ReadonlySet<string>;
}

const RARE_ROWS = 3;
const RARE_SHARE = 0.005;
const SCORE_STEPS = 1024;
const ROW_RANGE = 2 ** 28;

/**
 * The first pass of a search, which reads no row. `postings` gives the rows, numbered from 1 to
 * `total`, that hold each term. It costs an addition a posting, where SQLite's own `bm25()` looks
 * up the length of every row that matches; `relevanceOf` then scores only the best few in full.
 */
export function matchRows(
  query: Query,
  postings: ReadonlyMap<string, readonly number[]>,
  total: number,
): Matches {
  const weights = new Map<string, number>();
  const scores = new Uint32Array(total + 1);
  const found: number[] = [];
  const rare = new Set<string>();
  for (const [term, rows] of postings) {
    const rarity = Math.log(1 + (total - rows.length + 0.5) / (rows.length + 0.5));
    const weight = (query.get(term) ?? 0) * rarity;
    weights.set(term, weight);
    if (rows.length <= Math.max(RARE_ROWS, RARE_SHARE * total)) rare.add(term);
    const steps = Math.ceil(weight * SCORE_STEPS);
    for (const row of rows) {
      const score = scores[row] as number;
      if (score === 0) found.push(row);
      scores[row] = score + steps;
    }
  }
  // Score and row in one number sort natively, several times faster than with a comparator.
  const packed = new Float64Array(found.map((row) => (scores[row] as number) * ROW_RANGE + row));
  packed.sort().reverse();
  return { order: found.map((_, rank) => (packed[rank] as number) % ROW_RANGE), weights, rare };
}

/** The BM25 score of each list of terms, as a share of the best one's. */
export function relevanceOf(documents: readonly string[][], weights: Query): number[] {
  const meanLength = documents.reduce((sum, terms) => sum + terms.length, 0) / documents.length;
  const scores = documents.map((terms) => {
    let score = 0;
    for (const [term, count] of tally(terms.filter((term) => weights.has(term)))) {
      score += (weights.get(term) as number) * saturate(count, terms.length / meanLength);
    }
    return score;
  });
  const best = Math.max(...scores);
  return scores.map((score) => (best > 0 ? score / best : 0));
}
