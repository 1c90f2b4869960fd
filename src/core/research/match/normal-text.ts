import { TextIndex } from "./text-index.ts";

/** Scripts that put no spaces between words, as the inside of a character class. */
export const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{sc=${script}}`)
  .concat("ー")
  .join("");

/** Stands for a line break that no sentence crosses, such as a blank line. */
export const PARAGRAPH = "\f";

const UNSPACED_EDGE = `[${UNSPACED}、。，；：！？]`;
const SPACE_IN_UNSPACED = new RegExp(` (?<=${UNSPACED_EDGE} )(?=${UNSPACED_EDGE})`, "gu");
const UNSPACED_PAIR = new RegExp(`^${UNSPACED_EDGE}{2}$`, "u");

const EXCERPT_MARGIN = 80;

/** Without zero-width characters and the like. */
export function visible(text: string): string {
  return text.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
}

/** A text's lines, without the differences that an honest copy may have. */
export function normalLines(text: string): string[] {
  return visible(text)
    .normalize("NFC")
    .replace(/[‘’‚‛ʼ]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[‐‑‒–−]/g, "-")
    .replaceAll("―", "—")
    .replace(/[^\S\n]{2,}|[^\S\n ]/g, " ")
    .replace(SPACE_IN_UNSPACED, "")
    .split("\n")
    .map((line) => line.trim());
}

/** Normal lines joined into one string, which remembers the line that each part came from. */
export class NormalText {
  /** Keeps line breaks, paragraph breaks and em dashes, which decide what a quote may leave out. */
  readonly text: string;
  /** What quotes are compared with. An offset means the same here as in `text`. */
  readonly folded: string;
  readonly #starts: number[] = [];
  readonly #numbers: number[] = [];
  #index?: TextIndex;

  constructor(lines: readonly string[], startsParagraph?: (at: number) => boolean) {
    const parts: string[] = [];
    let length = 0;
    lines.forEach((line, at) => {
      if (line === "") return;
      const previous = startsParagraph?.(at) ? "" : (lines[at - 1] ?? "");
      const separator = length === 0 ? "" : separatorBetween(previous, line);
      this.#starts.push(length + separator.length);
      this.#numbers.push(at + 1);
      parts.push(separator, line);
      length += separator.length + line.length;
    });
    this.text = parts.join("");
    this.folded = this.text.replace(/[\n\f]/g, " ").replaceAll("—", "-");
  }

  get index(): TextIndex {
    this.#index ??= new TextIndex(this.folded);
    return this.#index;
  }

  lineAt(offset: number): number {
    return this.#numbers[lastAtMost(this.#starts, offset)] ?? 1;
  }

  /** Where a line starts; for a blank one, where the text before it does. */
  startOf(line: number): number {
    return this.#starts[lastAtMost(this.#numbers, line)] ?? 0;
  }

  startsLine(offset: number): boolean {
    return this.#lineAround(offset).start === offset;
  }

  endsLine(offset: number): boolean {
    return this.#lineAround(offset - 1).end === offset;
  }

  /** The lines that hold a span, cut at spaces when they are long. */
  excerpt(start: number, end: number): string {
    const first = this.#lineAround(start).start;
    const last = this.#lineAround(end - 1).end;
    const from = Math.max(first, start - EXCERPT_MARGIN);
    const to = Math.min(last, end + EXCERPT_MARGIN);
    let passage = this.slice(from, to);
    if (from > first) passage = passage.replace(/^\S{0,30} /, "");
    if (to < last) passage = passage.replace(/ \S{0,30}$/, "");
    return passage;
  }

  slice(start: number, end: number): string {
    return this.text.slice(start, end).replaceAll(PARAGRAPH, "\n").toWellFormed();
  }

  #lineAround(offset: number): { start: number; end: number } {
    const at = lastAtMost(this.#starts, offset);
    const next = this.#starts[at + 1] ?? this.text.length;
    return { start: this.#starts[at] ?? 0, end: this.folded[next - 1] === " " ? next - 1 : next };
  }
}

function separatorBetween(previous: string, line: string): string {
  if (previous === "") return PARAGRAPH;
  const mayBeUnspaced = line.charCodeAt(0) > 0xff;
  return mayBeUnspaced && UNSPACED_PAIR.test(previous.slice(-1) + line.charAt(0)) ? "" : "\n";
}

/** The index of the last number that does not exceed `limit`, or 0. */
export function lastAtMost(ascending: readonly number[], limit: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((ascending[middle] as number) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
