import type { FileCitation } from "../research/file-citations.ts";

const MAX_QUOTE_CHARS = 2000;

/** `src/cart.ts:12`, `:12-14`, `:12:5` or `#L12`, bare or in Markdown's wrappers. */
const PLACE =
  /(?<![^\s`*([])([^\s`*"“():#[]{1,300})(?::|#L)(\d{1,9})(?:[-–:]L?\d{1,9})?[`*)\]]{0,4}/;
const LEAD_IN = /[ :,–—-]{1,4}(?:(?:says|reads):? )?[`*_]{0,2}["“]/;
const OPENING = new RegExp(PLACE.source + LEAD_IN.source, "g");

const HOST = /\.(?:com|org|net|io|dev|local|internal)$/i;

export interface ProseCitation extends FileCitation {
  /** `localhost:8080` has the form of a place too, so it is one only if there is such a file. */
  mayBeNoFile: boolean;
}

/** Each place in a text that is followed by words in double quotes. */
export function citationsInProse(text: string): ProseCitation[] {
  const openings = [...text.matchAll(OPENING)];
  return openings.map(({ 0: opening, 1: file = "", 2: line, index }, at) => {
    const start = index + opening.length;
    const end = Math.min(start + MAX_QUOTE_CHARS + 1, openings[at + 1]?.index ?? Infinity);
    const [paragraph = ""] = text.slice(start, end).split(/\n\s*\n/, 1);
    const isFile = file.includes("/") || (/\.[a-z]|file$/i.test(file) && !HOST.test(file));
    return { file, line: Number(line), quote: quoteIn(paragraph), mayBeNoFile: !isFile };
  });
}

/**
 * Code holds double quotes of its own, and to stop at the first would leave the rest unchecked.
 * So the quote ends where a reader ends it: outside every inner pair, against its last word.
 */
function quoteIn(text: string): string {
  const marks = Array.from(text.matchAll(/(?<!\\)["“”]/g), ({ index }) => index);
  const closes = (at: number, before: number): boolean =>
    before % 2 === 0 && /^\S.(?:$|[\s.,;:!?)\]`*_|–—])/s.test(text.slice(at - 1, at + 2));
  return text.slice(0, marks.find(closes) ?? marks.at(-1)).replaceAll('\\"', '"');
}
