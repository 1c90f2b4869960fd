// Rows that say one thing in different words. To hide a rule that differs is worse than to repeat
// one, so likeness alone is never enough: anything that could be a difference in meaning parts them.

import { stemOf, wordsOf } from "../language/terms.ts";
import { groupBy } from "../lists.ts";
import type { Row } from "./row.ts";
import { canonicalScope, GLOBAL } from "./scope.ts";
import { defies, isNumber, isSubject, LEAD, type Stance, stanceOf } from "./stance.ts";

type Worded = Pick<Row, "kind" | "scope" | "statement">;

/** The places of two rows in a list. */
export type Pair = [number, number];

/** Dice's coefficient over the terms that say what each is about. */
const MIN_LIKENESS = 0.66;
/** In a list of things that are forbidden, one more word makes another rule. */
const MIN_LIKENESS_OF_BANS = 0.9;
/** How many of the latest rows with a term a row is compared with, which keeps the time linear. */
const MAX_COMPARED = 24;

/** Function words that narrow a rule or put it in order. */
const QUALIFIERS = new Set(["except", "unless", "before", "after", "until", "above", "below"]);
const CODE = /`[^`]+`|[\w-]+(?:[./_][\w-]+)+|\b[a-z]+[A-Z]\w*/g;

/**
 * Groups of rows that say the same, as places in `rows`, each in the order given. `alike` are the
 * pairs that an embedding model takes for the same in meaning, whatever their words.
 */
export function groupNearDuplicates(
  rows: readonly Worded[],
  alike: readonly Pair[] = [],
): number[][] {
  const leaders = rows.map((_, at) => at);
  function leaderOf(at: number): number {
    while (leaders[at] !== at) at = leaders[at] as number;
    return at;
  }
  function join([one, other]: Pair, isAlikeInMeaning: boolean): void {
    const [first, second] = [leaderOf(one), leaderOf(other)].sort((a, b) => a - b) as Pair;
    if (first === second) return;
    const row = (at: number): Worded => rows[at] as Worded;
    // Their leaders too, or one global row would chain together rows for different folders.
    if (!canShareAPlace(row(one), row(other)) || !canShareAPlace(row(first), row(second))) return;
    if (saysTheSame(row(one).statement, row(other).statement, isAlikeInMeaning)) {
      leaders[second] = first;
    }
  }

  for (const pair of pairsSharingWords(rows)) join(pair, false);
  for (const pair of alike) join(pair, true);
  return [...groupBy(rows.keys(), leaderOf).values()].filter((group) => group.length > 1);
}

function* pairsSharingWords(rows: readonly Worded[]): Generator<Pair> {
  const holders = new Map<string, number[]>();
  const sizes: number[] = [];
  for (const [at, { statement }] of rows.entries()) {
    const terms = subjectOf(wordsOf(statement));
    sizes.push(terms.size);
    const shared = new Map<number, number>();
    for (const term of terms) {
      const earlier = holders.get(term) ?? [];
      for (const other of earlier) shared.set(other, (shared.get(other) ?? 0) + 1);
      if (earlier.push(at) > MAX_COMPARED) earlier.shift();
      holders.set(term, earlier);
    }
    for (const [other, count] of shared) {
      if (2 * count >= MIN_LIKENESS * (terms.size + (sizes[other] as number))) yield [other, at];
    }
  }
}

function subjectOf(words: readonly string[]): Set<string> {
  return new Set(words.filter(isSubject).map(stemOf));
}

function canShareAPlace(one: Worded, other: Worded): boolean {
  if ((one.kind === "rejected-preference") !== (other.kind === "rejected-preference")) return false;
  const scopes = [one, other].map(({ scope }) => canonicalScope(scope));
  if (scopes[0] === scopes[1]) return true;
  // The very same words under two scopes were put there to say where they hold.
  return scopes.includes(GLOBAL) && one.statement !== other.statement;
}

interface Wording {
  stems: string[];
  terms: Set<string>;
  stance: Stance;
  /** Its numbers and qualifiers, which must agree exactly. */
  fixed: string;
  /** Its identifiers and paths, and all of it, in lower case. */
  code: string[];
  text: string;
  /** The terms of the heading that it opens with, and of what follows its last lead-in. */
  heading: Set<string>;
  body: Set<string>;
}

function wordingOf(text: string): Wording {
  const words = wordsOf(text);
  const fixed = words.filter((word) => /\d/.test(word) || QUALIFIERS.has(word));
  return {
    stems: words.filter((word) => !isNumber(word)).map(stemOf),
    terms: subjectOf(words),
    stance: stanceOf(text),
    fixed: [...new Set(fixed)].sort().join(" "),
    code: (text.match(CODE) ?? []).map((each) => each.replaceAll("`", "").toLowerCase()),
    text: text.toLowerCase(),
    heading: subjectOf(wordsOf(/^[^`]*?: /.exec(text)?.[0] ?? "")),
    body: subjectOf(wordsOf(text.replace(LEAD, ""))),
  };
}

function saysTheSame(oneText: string, otherText: string, isAlikeInMeaning: boolean): boolean {
  const lead = sharedLead(oneText, otherText);
  const one = wordingOf(oneText.slice(lead));
  const other = wordingOf(otherText.slice(lead));
  const lacks = ({ terms }: Wording, wanted: Set<string>): boolean =>
    [...wanted].some((term) => !terms.has(term));

  if (one.fixed !== other.fixed || isOneSwapApart(one, other)) return false;
  if (defies(one.stance, other.stance) || defies(other.stance, one.stance)) return false;
  if (lacks(one, other.heading) || lacks(other, one.heading)) return false;
  // Items of one list differ by their code, and anywhere else one wording may just be more exact.
  const naming = Number(hasOwnCode(one, other)) + Number(hasOwnCode(other, one));
  if (naming >= (lead > 0 ? 1 : 2)) return false;
  // A model finds the rules under one heading alike for the heading's sake.
  if (isAlikeInMeaning && lead === 0) return true;
  const areBans = lead > 0 && one.stance.against.size > 0;
  const hasHeadings = one.heading.size > 0 && other.heading.size > 0;
  const [a, b] = hasHeadings ? [one.body, other.body] : [one.terms, other.terms];
  const shared = [...a].filter((term) => b.has(term)).length;
  const likeness = (2 * shared) / (a.size + b.size);
  return likeness >= (areBans ? MIN_LIKENESS_OF_BANS : MIN_LIKENESS);
}

function hasOwnCode({ code }: Wording, { text }: Wording): boolean {
  return code.some((each) => !text.includes(each));
}

/** The length of the headings and lead-ins that both open with. */
function sharedLead(one: string, other: string): number {
  let length = 0;
  for (const { 0: mark, index } of one.matchAll(/:\** | > /g)) {
    if (other.startsWith(one.slice(0, index + mark.length))) length = index + mark.length;
  }
  return length;
}

/**
 * "Use npm for installs" and "Use pnpm for installs", or "build before test" and "test before
 * build". Whoever rewords a rule changes its grammar too, where a sibling rule keeps the frame.
 */
function isOneSwapApart(one: Wording, other: Wording): boolean {
  const [a, b] = [one.stems, other.stems];
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  const inOne = a.slice(start, a.length - end);
  const inOther = b.slice(start, b.length - end);
  const swapped = inOne.filter((stem, at) => stem !== inOther[at]);
  const isAboutSomething =
    inOne.some((stem) => one.terms.has(stem)) && inOther.some((stem) => other.terms.has(stem));
  const isSlot = Math.max(inOne.length, inOther.length) <= 2;
  const isShuffle = [...inOne].sort().join() === [...inOther].sort().join();
  const isExchange = isShuffle || (inOne.length === inOther.length && swapped.length <= 2);
  return isAboutSomething && (isSlot || isExchange);
}
