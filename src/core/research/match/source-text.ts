import { decodeHTMLStrict } from "entities";
import { followsComment, leadingMarker, unwrapComments, withoutMarker } from "./comments.ts";
import { renderedText } from "./markup.ts";
import { NormalText, normalLines } from "./normal-text.ts";

export const MIN_QUOTE_CHARACTERS = 12;

/** Where one spelling of a quote occurs in one reading of a source. */
export interface Occurrences {
  reading: NormalText;
  needle: string;
  starts: number[];
}

/** A source, prepared once for any number of quotes. */
export interface SourceText {
  /** The reading that near passages are taken from. */
  readonly shown: NormalText;
  readonly isCode: boolean;
  occurrences(quote: string): Occurrences[];
}

export function normalQuote(quote: string): string {
  return normalText(quote).folded;
}

export function isShort(needle: string): boolean {
  const opening = needle.slice(0, 4 * MIN_QUOTE_CHARACTERS).replaceAll(" ", "");
  return [...opening].length < MIN_QUOTE_CHARACTERS;
}

function normalText(text: string): NormalText {
  return new NormalText(normalLines(text));
}

function search(reading: NormalText, needle: string): Occurrences {
  return { reading, needle, starts: reading.index.find(needle) };
}

const PROSE_FILE = /(?:\.(?:mdx?|markdown|rst|txt|adoc|org|tex)|(?:^|\/)[A-Z_-]+)$/;

/** A file or, with no path, a commit's message: read as written, and with its wrapped comments joined. */
export function fileText(text: string, path?: string): SourceText {
  const lines = normalLines(text);
  const comments = unwrapComments(lines);
  const { lines: joined, markers } = comments;
  const read = (from: string[]): NormalText =>
    new NormalText(from, (at) => followsComment(comments, at));
  const written = read(lines);
  const unwrapped = joined.some((line, at) => line !== lines[at]) ? read(joined) : written;

  /** A quote that wraps a comment at other places than the file does, repeating its marker. */
  function rewrapped(quoteLines: string[]): Occurrences[] {
    const marker = leadingMarker(quoteLines.findLast(Boolean) ?? "");
    if (!marker) return [];
    const needle = new NormalText(quoteLines.map((line) => withoutMarker(line, marker))).folded;
    const inComment = (offset: number): boolean => markers[unwrapped.lineAt(offset) - 1] === marker;
    const starts = unwrapped.index
      .find(needle)
      .filter((start) => inComment(start) && inComment(start + needle.length - 1))
      .filter((start) => quoteLines.length > 1 || unwrapped.startsLine(start));
    return [{ reading: unwrapped, needle, starts }];
  }

  return {
    shown: written,
    isCode: path !== undefined && !PROSE_FILE.test(path),
    occurrences(quote) {
      const quoteLines = normalLines(quote);
      const needle = new NormalText(quoteLines).folded;
      const readings = [...new Set([written, unwrapped])];
      return [...readings.map((reading) => search(reading, needle)), ...rewrapped(quoteLines)];
    },
  };
}

/** A tracker's text: read as it is rendered, and failing that as it is written. */
export function trackerText(text: string): SourceText {
  const render = (markdown: string): NormalText =>
    normalText(renderedText(unwrapComments(normalLines(markdown)).lines.join("\n")));
  const rendered = render(text);
  let written: NormalText | undefined;

  return {
    shown: rendered,
    isCode: false,
    occurrences(quote) {
      const needles = new Set([normalQuote(quote), render(quote).folded]);
      const found = [...needles].map((needle) => search(rendered, needle));
      // Marks can hide what a quote clips, as in `**un**available`, so the rendering rules.
      if (found.some(({ needle, starts }) => starts.length > 0 && !isShort(needle))) return found;
      written ??= normalText(decodeHTMLStrict(text));
      return [...found, search(written, normalQuote(decodeHTMLStrict(quote)))];
    },
  };
}
