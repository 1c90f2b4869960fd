import type { BriefRequest } from "./brief.ts";
import type { Readable } from "./learning.ts";
import { MIN_CLOSENESS } from "./meaning.ts";
import { type Matches, relevanceOf } from "./relevance.ts";
import { type Confidence, confidenceOf, timeOf } from "./row.ts";
import { scopeBase, scopeGlobs } from "./scope.ts";
import { WorkArea } from "./work-area.ts";

// The most that each signal can add to a relevance between 0 and 1.
const SPECIFICITY = 0.3;
const CONFIDENCE: Record<Confidence, number> = { low: 0, medium: 0.12, high: 0.24 };
const CONFIRMATIONS = 0.1;
const RECENCY = 0.05;

const RECENCY_HALF_LIFE_MS = 180 * 24 * 60 * 60 * 1000;

/** Where there are vectors, meaning is this much of a row's relevance, and words are the rest. */
const MEANING = 0.6;
/** Unasked, a row is given only if it is at least this relevant beside the best. */
const MIN_RELEVANCE = 0.4;
/** A query of so few terms has no term that is there by the way. */
const FEW_TERMS = 3;

/** How much a row counts whatever is asked. Any confirmation counts less than a confidence step. */
export function standingOf(confidence: Confidence, confirmations: number): number {
  return CONFIDENCE[confidence] + (CONFIRMATIONS * confirmations) / (confirmations + 2);
}

function specificityOf(scope: string): number {
  if (scopeGlobs(scope).length === 0) return 0;
  const base = scopeBase(scope);
  const depth = base === "" ? 0 : base.split("/").length;
  return (depth + 1) / (depth + 3);
}

export interface Candidate {
  number: number;
  learning: Readable;
  terms: string[];
  /** To the query's meaning, if both have a vector. */
  closeness?: number;
}

/**
 * The candidates that belong in the brief, best first; among equals, the order given. A narrow
 * scope counts only where it was matched against the asker's paths. Age is measured from the newest
 * candidate, so one ledger gives one brief on any day.
 */
export function rank(
  candidates: readonly Candidate[],
  matches: Matches,
  { paths = [], only }: BriefRequest,
): Candidate[] {
  const relevances = relevancesOf(candidates, matches);
  const times = candidates.map(({ learning }) => timeOf(learning.row));
  const newest = Math.max(...times);
  const area = paths.length > 0 ? new WorkArea(paths) : undefined;

  const scored = candidates.flatMap((candidate, index) => {
    const { row, confirmations, loading } = candidate.learning;
    const relevance = relevances[index] as number;
    // In any other brief with paths, the candidates were chosen by them.
    const isPlaced = area && (only !== "relevant" || area.concerns(row.scope));
    const specificity = isPlaced ? specificityOf(row.scope) : 0;
    const bears = relevance >= MIN_RELEVANCE && isAbout(candidate, matches);
    if (loading === "on-request" && !(bears && (only ?? "relevant") === "relevant")) return [];
    if (only === "relevant" && !bears && specificity === 0) return [];

    const score =
      relevance +
      SPECIFICITY * specificity +
      standingOf(confidenceOf(row), confirmations) +
      RECENCY / (1 + (newest - (times[index] as number)) / RECENCY_HALF_LIFE_MS);
    return { candidate, score };
  });
  const ranked = scored.sort((a, b) => b.score - a.score).map(({ candidate }) => candidate);
  if (only !== "global") return ranked;
  // Standing rules open a conversation, in the order of their files.
  const isAlwaysOn = ({ learning }: Candidate): boolean => learning.loading === "always";
  const alwaysOn = ranked.filter(isAlwaysOn).sort((a, b) => a.number - b.number);
  return [...alwaysOn, ...ranked.filter((candidate) => !isAlwaysOn(candidate))];
}

/** From 0 to 1 for the best. A row that still waits for its vector goes by its words. */
function relevancesOf(candidates: readonly Candidate[], { weights }: Matches): number[] {
  const inWords = relevanceOf(
    candidates.map(({ terms }) => terms),
    weights,
  );
  const closest = Math.max(
    MIN_CLOSENESS.relevant,
    ...candidates.map(({ closeness = 0 }) => closeness),
  );
  return candidates.map(({ closeness }, index) => {
    const words = inWords[index] as number;
    if (closeness === undefined) return words;
    return (1 - MEANING) * words + (MEANING * Math.max(closeness, 0)) / closest;
  });
}

/** One common word in a long prompt is chance. Two words, a rare one or its meaning are not. */
function isAbout({ terms, closeness = 0 }: Candidate, { weights, rare }: Matches): boolean {
  const shared = [...new Set(terms)].filter((term) => weights.has(term));
  const needed = weights.size <= FEW_TERMS || shared.some((term) => rare.has(term)) ? 1 : 2;
  return shared.length >= needed || closeness >= MIN_CLOSENESS.relevant;
}
