// Widens a quote to what its author said in one breath, since the rest of a sentence can take back
// the part that was quoted. Offsets are those of a `NormalText`'s `text`.

import { STOP_WORDS } from "../../language/stop-words.ts";
import { leadingMarker, withoutMarker } from "./comments.ts";
import { PARAGRAPH } from "./normal-text.ts";

/** How far a sentence is followed on each side. An ellipsis shows where one went further. */
const REACH = 1000;
const MAX_STATEMENT_LINES = 12;
/** A shorter line was ended by its writer, and not by wrapping. */
const WRAPPED_LENGTH = 60;

export const HIDDEN_OPENING = "<!--";

/** The text around a quote, cut into lines. The quote touches `first` to `last`. */
interface Surroundings {
  lines: string[];
  first: number;
  last: number;
  /** How much of the first line precedes the quote, and of the last follows it. */
  before: number;
  after: number;
}

/** The whole sentences that a quote touches or, in code, its statement. */
export function sentenceAround(text: string, start: number, end: number, isCode: boolean): string {
  const from = Math.max(0, start - REACH);
  const to = Math.min(text.length, end + REACH);
  const before = linesOf(`${from > 0 ? "…" : ""}${text.slice(from, start)}`);
  const after = linesOf(`${text.slice(end, to)}${to < text.length ? "…" : ""}`);
  const [lead = "", tail = ""] = [before.pop(), after.shift()];
  const quoted = linesOf(lead + text.slice(start, end) + tail);
  const around: Surroundings = {
    lines: [...before, ...quoted, ...after],
    first: before.length,
    last: before.length + quoted.length - 1,
    before: lead.length,
    after: tail.length,
  };
  if (isCode && !quoted.every(readsAsProse)) return statementIn(around).toWellFormed();

  const sentence = sentenceIn(around, isCode).toWellFormed();
  const preceding = text.slice(from, start + HIDDEN_OPENING.length);
  const isHidden = preceding.lastIndexOf(HIDDEN_OPENING) > preceding.lastIndexOf("-->");
  if (!isHidden) return sentence;
  return `${HIDDEN_OPENING} ${sentence.replace(/^.*?<!--|-->.*$/gs, "").trim()} -->`;
}

function linesOf(text: string): string[] {
  return text.replaceAll(PARAGRAPH, "\n\n").split("\n");
}

/** A comment, or a line of a docstring. */
function readsAsProse(line: string): boolean {
  if (leadingMarker(line) !== undefined || /^(?:\/\*|""")/.test(line)) return true;
  return !/[=;{}<>[\]]|\w\(|^\S+:/.test(line) && line.split(" ", 5).length > 4;
}

const ITEM = /^(?:[-+*•]|\d{1,3}[.)]) /;
const OPENS_ENTRY = new RegExp(`${ITEM.source}|^@\\w+ `);
/** A blank line, heading, table row, fence or rule, a comment's end, or a line of a code sample. */
const STANDS_ALONE = /^(?:$|#{1,6} |h[1-6]\. |\||```|[-=]{3,}$|\*\/$)|(?:[{}]|\);)$/;
const ABBREVIATION = String.raw`(?:^|[^\p{L}'])(?:\p{Lu}|\p{L}\.\p{L}|Mrs?|Ms|Dr|Prof|St|No|vs|etc|approx|incl|excl|max|min|ca|bzw|Nr|Inc|Ltd)|^\d{1,3}`;
const SENTENCE_END = new RegExp(
  String.raw`(?:\.(?<!(?:${ABBREVIATION}|\.)\.)|[!?](?<=\S.))["')\]*_]{0,4}(?=\s|$)|[。！？]`,
  "gmu",
);

function sentenceIn(around: Surroundings, isCode: boolean): string {
  const { lines } = around;
  const read = (at: number): string => (isCode ? uncommented(lines[at] ?? "") : (lines[at] ?? ""));
  const runsOn = (at: number): boolean => {
    const isProse = !isCode || [lines[at], lines[at + 1]].every((it) => readsAsProse(it ?? ""));
    return isProse && continues(read(at), read(at + 1));
  };
  let { first, last } = around;
  while (first > 0 && runsOn(first - 1)) first--;
  while (last < lines.length - 1 && runsOn(last)) last++;

  const joined = (from: number, to: number): string =>
    lines.slice(from, to + 1).reduce((text, _, index) => {
      const at = from + index;
      return text + (index === 0 ? "" : runsOn(at - 1) ? " " : "\n") + read(at);
    }, "");
  const paragraph = joined(first, last);
  const start =
    joined(first, around.first).length - (lines[around.first]?.length ?? 0) + around.before;
  const end = joined(first, around.last).length - around.after;

  const ends = Array.from(paragraph.matchAll(SENTENCE_END), (it) => it.index + it[0].length);
  const opening = ends.findLast((offset) => offset <= start) ?? 0;
  const sentence = paragraph.slice(
    opening,
    ends.find((offset) => offset >= end),
  );
  const leadIn = ITEM.test(read(first)) ? leadInOf(first, read) : undefined;
  return [leadIn, sentence.trim()].filter(Boolean).join("\n");
}

function uncommented(line: string): string {
  const marker = leadingMarker(line);
  return marker ? withoutMarker(line, marker) : line.replace(/^(?:\/\*+|""") ?/, "");
}

/** Whether a line break is only where a sentence was wrapped. */
function continues(line: string, next: string): boolean {
  if (STANDS_ALONE.test(line) || STANDS_ALONE.test(next) || OPENS_ENTRY.test(next)) return false;
  const lastWord = line.slice(line.lastIndexOf(" ") + 1).toLowerCase();
  const isCutShort = /[,:]$/.test(line) || STOP_WORDS.has(lastWord);
  return isCutShort || line.length >= WRAPPED_LENGTH || !/^\p{Lu}/u.test(next);
}

/** The line that ends in a colon above a list, such as "We decided against:", begins each item. */
function leadInOf(item: number, read: (at: number) => string): string | undefined {
  for (let at = item - 1; at >= 0; at--) {
    const line = read(at);
    if (line.endsWith(":") && !ITEM.test(line)) {
      const ends = [...line.matchAll(SENTENCE_END)];
      return line.slice((ends.at(-1)?.index ?? -1) + 1).trim();
    }
    const isInList = line === "" || ITEM.test(line) || continues(read(at - 1), line);
    if (!isInList) break;
  }
  return undefined;
}

const LEFT_OPEN = /(?:[=([\\?+]|&&|\|\||=>|\b(?:and|or|not))$/;
const CARRIES_ON = /^(?:[.?:+)]|&&|\|\|)/;

function statementIn({ lines, first, last }: Surroundings): string {
  const isJoined = (at: number): boolean =>
    LEFT_OPEN.test(lines[at] ?? "") || CARRIES_ON.test(lines[at + 1] ?? "");
  const top = Math.max(0, first - MAX_STATEMENT_LINES);
  const bottom = Math.min(lines.length - 1, last + MAX_STATEMENT_LINES);

  // An argument belongs to the call that opened above it. A block starts statements of its own.
  let start = first;
  for (let at = first - 1, open = 0; at >= top && !/^$|[;{]$/.test(lines[at] ?? ""); at--) {
    open += balanceOf(lines[at] ?? "");
    if (open <= 0 && !(at === start - 1 && isJoined(at))) continue;
    start = at;
    open = Math.min(open, 0);
  }

  let open = lines.slice(start, last).reduce((sum, line) => sum + balanceOf(line), 0);
  for (let end = last; end <= bottom; end++) {
    open += balanceOf(lines[end] ?? "");
    if (open <= 0 && !isJoined(end)) return lines.slice(start, end + 1).join("\n");
  }
  return lines.slice(start, last + 1).join("\n");
}

/** Brackets opened, less those closed. */
function balanceOf(line: string): number {
  const code = line.replace(/"[^"]*"|'[^']*'| (?:\/\/|#) .*/g, "");
  return (code.match(/[([{]/g)?.length ?? 0) - (code.match(/[)\]}]/g)?.length ?? 0);
}
