import { isNegation } from "../language/negations.ts";
import { stemOf, wordsOf } from "../language/terms.ts";
import { groupBy } from "../lists.ts";
import type { Kind } from "./row.ts";
import { mayOverlap } from "./scope.ts";
import { isNumber, isSubject, LEAD } from "./stance.ts";

export interface Assertion {
  id: string;
  kind: Kind;
  scope: string;
  statement: string;
}

export const CONTRADICTION_CUES = ["negation", "numbers", "choice"] as const;

export interface Contradiction {
  ids: [string, string];
  cue: (typeof CONTRADICTION_CUES)[number];
}

/** In a row's words: "use X", where what follows shows that X is the whole of the thing chosen. */
const CHOICE = /\b(?:use|prefer) (\S+)(?= (?:for|to|in|as|on|over|not|instead|rather)\b|$)/;
/** Asides that say what a rule is not, and leave it a rule for something: "use X, not Y". */
const ASIDES = /\([^()]*\)|, not [^,;.]*/g;

/** A claim with no text, so that a whole ledger of them fits in memory. */
interface Position {
  id: string;
  scope: string;
  against: boolean;
  numbers: string;
  /** The hash of X in "use X" or "prefer X". */
  choice: number | null;
}

interface ParsedAssertion {
  position: Position;
  /** The hashes of its terms, and their sum. */
  subject: number[];
  sum: number;
  /** How many terms it has after its lead. */
  ownTerms: number;
}

/** How many of the newest claims on one subject a claim is compared with. */
const MAX_COMPARED = 16;

/** Reads claims, and remembers what each word came to: a ledger repeats few words very often. */
function claimReader(): (claim: Assertion) => ParsedAssertion {
  const hashes = new Map<string, number | null>();
  function subjectHash(word: string): number | null {
    if (!hashes.has(word)) hashes.set(word, isSubject(word) ? hashOf(stemOf(word)) : null);
    return hashes.get(word) ?? null;
  }

  const subjectOf = (words: string[]): number[] =>
    [...new Set(words.map(subjectHash))].filter((hash) => hash !== null);

  return ({ id, kind, scope, statement }) => {
    const words = wordsOf(statement);
    const wordsLess = (part: RegExp): string[] => {
      const rest = statement.replace(part, " ");
      return rest === statement ? words : wordsOf(rest);
    };
    const against = kind === "rejected-preference" || wordsLess(ASIDES).some(isNegation);
    const [, chosen] = (!against && CHOICE.exec(words.join(" "))) || [];
    const choice = chosen === undefined ? null : subjectHash(chosen);
    const subject = subjectOf(words);
    return {
      position: { id, scope, against, numbers: words.filter(isNumber).join(" "), choice },
      subject,
      sum: subject.reduce((a, b) => a + b, 0),
      ownTerms: subjectOf(wordsLess(LEAD)).length,
    };
  };
}

/** A subject is the sum of its terms' hashes, so leaving a term out is one subtraction. */
function hashOf(term: string): number {
  // FNV-1a with two multipliers, for 44 bits. Every brief hashes its rows, and SHA-256 would show.
  let [high, low] = [0x811c9dc5, 0x811c9dc5];
  for (let at = 0; at < term.length; at++) {
    high = Math.imul(high ^ term.charCodeAt(at), 0x01000193);
    low = Math.imul(low ^ term.charCodeAt(at), 0x5bd1e995);
    low ^= low >>> 15;
  }
  return (high >>> 20) * 2 ** 32 + (low >>> 0);
}

/**
 * Pairs of claims, in scopes that may overlap, that are about the same thing (give or take one
 * word) while only one is negated, or that are the same but for their numbers or for what they
 * choose, as in "use npm for installs" and "use pnpm for installs".
 * Time is linear in the claims, which must come newest first.
 */
export function findContradictions(claims: Iterable<Assertion>, limit: number): Contradiction[] {
  const all: ParsedAssertion[] = [];
  const bySubject = new Map<number, Position[]>();
  const read = claimReader();
  for (const assertion of claims) {
    const claim = read(assertion);
    const { position, sum, ownTerms } = claim;
    if (ownTerms === 0) continue;
    all.push(claim);
    const peers = bySubject.get(sum) ?? [];
    if (peers.length < MAX_COMPARED) bySubject.set(sum, [...peers, position]);
  }

  const found = new Map<string, Contradiction>();
  function note(a: Position, b: Position, cue: Contradiction["cue"]): void {
    if (!mayOverlap(a.scope, b.scope)) return;
    const ids = [a.id, b.id].sort() as [string, string];
    found.set(ids.join(), { ids, cue });
  }
  for (const { position, subject, sum, ownTerms } of all) {
    if (found.size >= limit) break;
    const narrower = ownTerms > 2 ? subject.map((hash) => sum - hash) : [];
    for (const other of [sum, ...narrower].flatMap((key) => bySubject.get(key) ?? [])) {
      if (position.against !== other.against) note(position, other, "negation");
    }
    // The same words with another choice, as in "prefer X over Y" and "prefer Y over X".
    for (const other of position.choice === null ? [] : (bySubject.get(sum) ?? [])) {
      if (other.choice !== null && other.choice !== position.choice)
        note(position, other, "choice");
    }
  }
  const choosers = all.filter(({ position, ownTerms }) => position.choice !== null && ownTerms > 1);
  const byPurpose = groupBy(
    choosers,
    ({ position, sum }) => `${sum - (position.choice ?? 0)} ${position.numbers}`,
  );
  for (const rivals of byPurpose.values()) {
    for (const [at, { position }] of rivals.slice(0, MAX_COMPARED).entries()) {
      for (const { position: other } of rivals.slice(0, at)) {
        if (position.choice !== other.choice) note(position, other, "choice");
      }
    }
  }
  // Numbers differ innocently more often, so they get only the room that is left.
  for (const { position, sum } of all.filter(({ position }) => position.numbers !== "")) {
    if (found.size >= limit) break;
    for (const other of bySubject.get(sum) ?? []) {
      const differs = other.numbers !== "" && other.numbers !== position.numbers;
      if (differs && position.against === other.against) note(position, other, "numbers");
    }
  }
  return [...found.values()].slice(0, limit);
}
