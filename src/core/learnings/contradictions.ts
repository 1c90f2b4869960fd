import { sha256Hex } from "../digest.ts";
import { isNegation } from "../language/negations.ts";
import { STOP_WORDS } from "../language/stop-words.ts";
import { stemOf, wordsOf } from "../language/terms.ts";
import type { Kind } from "./row.ts";
import { mayOverlap } from "./scope.ts";

export interface Claim {
  id: string;
  kind: Kind;
  scope: string;
  statement: string;
}

export const CONTRADICTION_CUES = ["negation", "numbers"] as const;

export interface Contradiction {
  ids: [string, string];
  cue: (typeof CONTRADICTION_CUES)[number];
}

/** Words that make a sentence a rule without changing its subject. */
const DIRECTIVES = new Set(["always", "use", "prefer", "suggest", "allow", "requir"]);

/** A claim with no text, so that a whole ledger of them fits in memory. */
interface Stance {
  id: string;
  scope: string;
  against: boolean;
  numbers: string;
}

/** How many of the newest claims on one subject a claim is compared with. */
const MAX_COMPARED = 16;

/** Reads claims, and remembers what each word came to: a ledger repeats few words very often. */
function claimReader(): (claim: Claim) => { stance: Stance; subject: number[] } {
  const hashes = new Map<string, number | null>();
  function subjectHash(word: string): number | null {
    if (!hashes.has(word)) hashes.set(word, isSubject(word) ? hashOf(stemOf(word)) : null);
    return hashes.get(word) ?? null;
  }

  return ({ id, kind, scope, statement }) => {
    const words = wordsOf(statement);
    const against = kind === "rejected-preference" || words.some(isNegation);
    return {
      stance: { id, scope, against, numbers: words.filter(isNumber).join(" ") },
      subject: [...new Set(words.map(subjectHash))].filter((hash) => hash !== null),
    };
  };
}

function isNumber(word: string): boolean {
  return /^\d/.test(word);
}

function isSubject(word: string): boolean {
  const isGrammar = STOP_WORDS.has(word) || isNegation(word) || DIRECTIVES.has(stemOf(word));
  return !isGrammar && !isNumber(word);
}

/** A subject is the sum of its terms' hashes, so leaving a term out is one subtraction. */
function hashOf(term: string): number {
  return Number.parseInt(sha256Hex(term).slice(0, 11), 16);
}

/**
 * Pairs of claims, in scopes that may overlap, that are about the same thing (give or take one
 * word) while only one is negated, or that are the same but for their numbers. It is a list for a
 * person to read: it finds "use X" beside "never use X", and misses "use X" beside "use Y".
 * Time is linear in the claims, which must come newest first.
 */
export function findContradictions(claims: Iterable<Claim>, limit: number): Contradiction[] {
  const all: { stance: Stance; subject: number[]; sum: number }[] = [];
  const bySubject = new Map<number, Stance[]>();
  const read = claimReader();
  for (const claim of claims) {
    const { stance, subject } = read(claim);
    if (subject.length === 0) continue;
    const sum = subject.reduce((a, b) => a + b);
    all.push({ stance, subject, sum });
    const peers = bySubject.get(sum) ?? [];
    if (peers.length < MAX_COMPARED) bySubject.set(sum, [...peers, stance]);
  }

  const found = new Map<string, Contradiction>();
  function note(a: Stance, b: Stance, cue: Contradiction["cue"]): void {
    if (!mayOverlap(a.scope, b.scope)) return;
    const ids = [a.id, b.id].sort() as [string, string];
    found.set(ids.join(), { ids, cue });
  }
  for (const { stance, subject, sum } of all) {
    if (found.size >= limit) break;
    const narrower = subject.length > 2 ? subject.map((hash) => sum - hash) : [];
    for (const other of [sum, ...narrower].flatMap((key) => bySubject.get(key) ?? [])) {
      if (stance.against !== other.against) note(stance, other, "negation");
    }
  }
  // Numbers differ innocently more often, so they get only the room that is left.
  for (const { stance, sum } of all.filter(({ stance }) => stance.numbers !== "")) {
    if (found.size >= limit) break;
    for (const other of bySubject.get(sum) ?? []) {
      const differs = other.numbers !== "" && other.numbers !== stance.numbers;
      if (differs && stance.against === other.against) note(stance, other, "numbers");
    }
  }
  return [...found.values()].slice(0, limit);
}
