import { splitsToken } from "./boundary.ts";
import { clippedNegation } from "./negation.ts";
import { lastAtMost, type NormalText } from "./normal-text.ts";
import { sentenceAround } from "./sentence.ts";
import {
  isShort,
  MIN_QUOTE_CHARACTERS,
  normalQuote,
  type Occurrences,
  type SourceText,
} from "./source-text.ts";

export const MAX_LINE_DISTANCE = 3;
/** Of a quote that a source repeats, this many occurrences on each side of its line are judged. */
const MAX_JUDGED_OCCURRENCES = 500;
const MAX_NEAR_PASSAGE = 300;

/** Which fault to report when no occurrence verifies: the highest. */
const CUT = 1;
const NEGATED_ELSEWHERE = 2;
const NEGATED_HERE = 3;

export interface QuoteMatch {
  code: "verified" | "wrong_line" | "negation_clipped" | "quote_too_short" | "quote_not_found";
  hint: string;
  /** Where the match starts or, without one, where the nearest passage does. */
  line?: number;
  /** The source's own words there. */
  excerpt?: string;
  /** The quote as the source spells it, if it verified. */
  match?: string;
  /** The whole sentences that it touches or, in code, its statement. */
  sentence?: string;
}

export interface Span {
  firstLine: number;
  lastLine: number;
  startsLine: boolean;
}

export interface Place {
  /** The line that the quote is said to start on. */
  line?: number;
  /** Which occurrences count, when only a part of the source does. */
  accepts?: (span: Span) => boolean;
}

/** The one quote matcher. A near match never verifies; it only supplies the excerpt. */
export function matchQuote(source: SourceText, quote: string, place: Place = {}): QuoteMatch {
  const distance = ({ line }: Candidate): number => Math.abs(line - (place.line ?? line));
  const candidates = source
    .occurrences(quote)
    .flatMap((occurrences) => candidatesOf(occurrences, place))
    .sort((a, b) => distance(a) - distance(b));

  let best: { rank: number; match: QuoteMatch } | undefined;
  for (const candidate of candidates) {
    const isNear = distance(candidate) <= MAX_LINE_DISTANCE;
    const match = judge(candidate, isNear, source.isCode);
    if (match.code === "verified") return match;
    if (match.code === "wrong_line") return best?.rank === NEGATED_HERE ? best.match : match;
    const rank = match.code === "quote_not_found" ? CUT : isNear ? NEGATED_HERE : NEGATED_ELSEWHERE;
    if (!best || rank > best.rank) best = { rank, match };
  }
  return best?.match ?? notFound(source.shown, normalQuote(quote), place);
}

interface Candidate {
  reading: NormalText;
  start: number;
  end: number;
  line: number;
}

function candidatesOf({ reading, needle, starts }: Occurrences, place: Place): Candidate[] {
  const { accepts, line = 1 } = place;
  const mustBeWhole = isShort(needle);
  const counted = starts.filter((start) => {
    const end = start + needle.length;
    if (mustBeWhole && !(reading.startsLine(start) && reading.endsLine(end))) return false;
    return (
      accepts?.({
        firstLine: reading.lineAt(start),
        lastLine: reading.lineAt(end - 1),
        startsLine: reading.startsLine(start),
      }) ?? true
    );
  });
  const middle = lastAtMost(counted, reading.startOf(line));
  return counted
    .slice(Math.max(0, middle - MAX_JUDGED_OCCURRENCES), middle + MAX_JUDGED_OCCURRENCES)
    .map((start) => ({ reading, start, end: start + needle.length, line: reading.lineAt(start) }));
}

function judge(
  { reading, start, end, line }: Candidate,
  isNear: boolean,
  isCode: boolean,
): QuoteMatch {
  const negation = clippedNegation(reading.text, start, end);
  const excerpt = reading.excerpt(negation ?? start, end);
  if (negation !== undefined) {
    const hint = "The source negates these words. Quote the negation with them.";
    return { code: "negation_clipped", hint, line, excerpt };
  }
  if (splitsToken(reading.text, start) || splitsToken(reading.text, end)) {
    const hint = "The quote starts or ends inside a word, number or operator. Quote all of it.";
    return { code: "quote_not_found", hint, line, excerpt };
  }
  if (isNear) {
    const sentence = sentenceAround(reading.text, start, end, isCode);
    return {
      code: "verified",
      hint: "",
      sentence,
      line,
      excerpt,
      match: reading.slice(start, end),
    };
  }
  return { code: "wrong_line", hint: `The quote starts on line ${line}.`, line, excerpt };
}

function notFound(reading: NormalText, needle: string, place: Place): QuoteMatch {
  const cited = reading.startOf(place.line ?? 1);
  const start = reading.index.nearest(needle, cited) ?? cited;
  const end = Math.min(start + (needle.length || 1), start + MAX_NEAR_PASSAGE, reading.text.length);
  const passage = end > 0 && { line: reading.lineAt(start), excerpt: reading.excerpt(start, end) };
  if (isShort(needle)) {
    const hint = `Quote at least ${MIN_QUOTE_CHARACTERS} characters besides spaces, or a whole line.`;
    return { code: "quote_too_short", hint, ...passage };
  }
  const hint = /\.\.\.|…/.test(needle)
    ? "The source does not have these words. An ellipsis is literal: cite each part by itself."
    : "The source does not have these words. Copy one passage exactly, with its case and digits.";
  return { code: "quote_not_found", hint, ...passage };
}

const TELLING_CODES: QuoteMatch["code"][] = ["verified", "wrong_line", "negation_clipped"];

/** Of one quote's results in several texts: the best code, then the excerpt most like the quote. */
export function mostTelling<T extends QuoteMatch>(matches: T[], quote: string): T | undefined {
  for (const code of TELLING_CODES) {
    const match = matches.find((candidate) => candidate.code === code);
    if (match) return match;
  }
  const words = normalQuote(quote).split(" ", 100);
  const likeness = ({ excerpt = "" }: T): number =>
    words.filter((word) => excerpt.includes(word)).join("").length;
  return matches
    .map((match) => ({ match, likeness: likeness(match) }))
    .sort((a, b) => b.likeness - a.likeness)[0]?.match;
}
