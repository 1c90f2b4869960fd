import { isNegation } from "../language/negations.ts";
import { STOP_WORDS } from "../language/stop-words.ts";
import { stemOf, wordsOf } from "../language/terms.ts";

/** Words that make a sentence a rule without changing its subject. */
const DIRECTIVES = new Set(["always", "use", "prefer", "suggest", "allow", "requir"]);

/** The headings and lead-ins that an imported rule opens with, and shares with its neighbours. */
export const LEAD = /^[^`]*: /;

export function isNumber(word: string): boolean {
  return /^\d/.test(word);
}

/** Whether a word, as `wordsOf` gives it, says what a rule is about. */
export function isSubject(word: string): boolean {
  const isGrammar = STOP_WORDS.has(word) || isNegation(word) || DIRECTIVES.has(stemOf(word));
  return !isGrammar && !isNumber(word);
}

/** The terms that a text speaks for, and those that it only speaks against. */
export interface Stance {
  for: Set<string>;
  against: Set<string>;
}

const CLAUSE_END = /[,;:.!?)](?:\s|$)|\s[-–—(]|\s(?:but|because|since|so)\s/i;
/** Each puts what is given up after a "not", which is all that the reading below knows of. */
const CONTRASTS: [RegExp, string][] = [
  [/\b(?:instead of|rather than|in place of)\b/gi, ", not"],
  [/\b(prefer\b[^,;]{1,100}?) (?:over|to) /gi, "$1, not "],
  [/\b(?:replace|swap)\b([^,;]{1,100}?) (?:with|by|for) /gi, "not $1, "],
  [/\b(?:switch|move|change|convert|migrate)\b[^,;]{0,40}? from ([^,;]{1,100}?) to /gi, "not $1, "],
];

/** A negation covers the rest of its clause or, in "X is not allowed" and "X must not be logged", the whole of it. */
export function stanceOf(text: string): Stance {
  const plain = CONTRASTS.reduce((sofar, [shape, put]) => sofar.replace(shape, put), text);
  const stance: Stance = { for: new Set(), against: new Set() };
  for (const clause of plain.split(CLAUSE_END)) {
    const words = wordsOf(clause);
    const negation = words.findIndex(isNegation);
    const rest = negation === -1 ? undefined : words.slice(negation + 1);
    const isWhole = rest && (rest[0] === "be" || !rest.some(isSubject));
    for (const [at, word] of words.entries()) {
      const isNegated = isWhole || (negation !== -1 && at > negation);
      if (isSubject(word)) (isNegated ? stance.against : stance.for).add(stemOf(word));
    }
  }
  for (const term of stance.for) stance.against.delete(term);
  return stance;
}

/** Whether the first speaks for something that the second speaks against. */
export function defies(one: Stance, other: Stance): boolean {
  return [...other.against].some((term) => one.for.has(term));
}
