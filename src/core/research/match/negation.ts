import {
  NEGATING_CHARACTERS,
  NEGATING_ENDINGS,
  NEGATIONS,
  VALUE_NEGATIONS,
} from "../../language/negations.ts";
import { PARAGRAPH } from "./normal-text.ts";

const r = String.raw;

const NEGATION = [
  ...NEGATIONS,
  r`\p{L}{1,8}n't|none of|no[ -]one|(?:unable|forbidden) to|non`,
].join("|");

/** Words that carry a negation on to what follows: "not be stored", "no longer supported". */
const CARRIERS = [
  "be|been|being|have been|to|an?|the|any",
  "allowed|permitted|able|supposed|going|meant|intended|want|need",
  r`yet|ever|even|longer|again|always|(?!only|rely|\p{L}+ply)\p{L}{2,14}ly`,
].join("|");

/** Javadoc, JSX and trackers stress a word with a tag as often as with Markdown. */
const INLINE_TAG = "</?(?:b|i|u|em|strong|code|mark)>";
const EMPHASIS = r`(?:[*_\x60"']|${INLINE_TAG}){0,4}`;
const COMMENT_MARKER = r`(?://[/!]?|#{1,3}:?|\*|--|;{1,3}|%{1,2}|>)`;
/** Whitespace within one sentence, with whatever marks a comment, emphasis or a bracket. */
const GAP = r`${EMPHASIS}(?: |&nbsp;|\n(?:${COMMENT_MARKER} ?)?)[(\[]?${EMPHASIS}`;

const NEGATED = new RegExp(
  r`(?<![\p{L}\p{N}])(?<![\p{L}\p{N}][_-])(${NEGATION})((?:${GAP}(?:${CARRIERS})){0,3}${GAP})$`,
  "iu",
);

/** As in `!ready` and `!(await ready)`, but not `!!ready`, `#!/bin/sh` or `println!(`. */
const BANG = r`(?<![\p{L}\p{N}!#<)\]/?])!\(?(?:await )?`;

/** Negations that need no sentence around them. */
const ATTACHED = new RegExp(
  [
    `${BANG}$`,
    // !user.|isAdmin, not user().|is_admin
    r`(?:${BANG}|\bnot )(?:[\w$]+(?:\([^()\n]*\))?(?:\??\.|->|::))+$`,
    r`(?:\bif|\bwhile|&&|\|\|) ! $`,
    r`\b(?:not[.(]|non-|no-)$`,
    // "You must not:" and the first item of its list
    r`(?:(?:do|does|must|shall|should|may|will|can) ?not|n't|(?<![:=|] )never)${EMPHASIS}:${EMPHASIS}\s(?:[-*•] |1[.)] )?$`,
    `(?:[${NEGATING_CHARACTERS}]|禁止|不[得能可会會要应應再]|没有|沒有|无法|無法)$`,
  ].join("|"),
  "iu",
);

const NEGATING_SUFFIX = new RegExp(NEGATING_ENDINGS, "y");

/** Inside ~~struck-out text~~, which its author took back. */
const STRUCK = /(?<=(?:^|[\s(])~~(?:[^\s~][^~\f]{0,400})?)[^~\f]{1,400}(?<!\s)~~/y;
const STRUCK_IN_HTML = /(?<=<(del|s|strike)>[^<\f]{0,400})[^<\f]{1,400}<\/\1>/y;

/** The comment marker or emphasis that a quote may begin with, before its first word. */
const OPENING = new RegExp(r`(?:${INLINE_TAG}|[^\p{L}\p{N}$@]){0,11}(?=[\p{L}\p{N}$@])`, "iuy");

const LOOKBACK = 160;

/** Where the negation starts that a quote of `text` from `start` to `end` leaves out, if any. */
export function clippedNegation(text: string, start: number, end: number): number | undefined {
  NEGATING_SUFFIX.lastIndex = end;
  STRUCK.lastIndex = start;
  STRUCK_IN_HTML.lastIndex = start;
  if (NEGATING_SUFFIX.test(text) || STRUCK.test(text) || STRUCK_IN_HTML.test(text)) return start;

  const from = Math.max(0, start - LOOKBACK);
  const attached = ATTACHED.exec(text.slice(from, start));
  if (attached) return from + attached.index;

  OPENING.lastIndex = start;
  const firstWord = OPENING.test(text) ? OPENING.lastIndex : start;
  const before = text.slice(from, firstWord);
  const negated = NEGATED.exec(before);
  if (!negated) return undefined;

  const [, word = "", gap = ""] = negated;
  const lead = before.slice(0, negated.index);
  const line = lead.slice(Math.max(lead.lastIndexOf("\n"), lead.lastIndexOf(PARAGRAPH)) + 1);
  const next = text.slice(firstWord, firstWord + 2);
  return endsWithLine(line, word, gap, next) ? undefined : from + negated.index;
}

const BEFORE_A_VALUE = /(?:[:=|?>]|\b(?:as|extends|return|does|do))[\s*_`"']*$/;

/** Whether the sentence that holds a negation stops at the line break, with no full stop. */
function endsWithLine(line: string, word: string, gap: string, next: string): boolean {
  if (!/^\S*\n/.test(gap)) return false;

  const startsSentence = /^(?:\p{Lu}\p{Ll}|@)/u.test(next);
  if (/\bor $/.test(line)) return startsSentence;
  if (!VALUE_NEGATIONS.includes(word.toLowerCase())) return false;
  return startsSentence || (line !== "> " && BEFORE_A_VALUE.test(line));
}
