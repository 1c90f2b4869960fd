/**
 * A prompt sets other people's text in frames: a pair of tags, or a code fence. Text that closed
 * its frame could pose as the prompt's own words, so every prompt and brief is built with these.
 */

/** A bracket, or its look-alike, and what a model would read past on its way to a tag's name. */
const BRACKET = "[<＜﹤]";
const FILLER = String.raw`[\s\p{Cf}\\]*`;
const ANY_CLOSING_TAG = new RegExp(`${BRACKET}(?=${FILLER}[/／]${FILLER}\\p{L})`, "gu");
const ESCAPED_BRACKET = "&lt;";

/** For text whose frame is somebody else's, such as a brief that an agent's host will wrap. */
export function withoutClosingTags(text: string): string {
  return text.replace(ANY_CLOSING_TAG, ESCAPED_BRACKET);
}

/** Escapes the tags of these names, and leaves other markup, such as a diff's, as it is. */
export function withoutTags(text: string, names: readonly string[]): string {
  if (names.length === 0) return text;
  const tag = `${BRACKET}(?=${FILLER}(?:[/／]${FILLER})?(?:${names.join("|")})(?![\\w-]))`;
  return text.replace(new RegExp(tag, "giu"), ESCAPED_BRACKET);
}

/** Undoes those escapes in words that a model copied from a frame. */
export function withTagsRestored(text: string): string {
  return text.replaceAll(ESCAPED_BRACKET, "<");
}

/** The names of the tags that a template closes. */
export function frameNames(template: string): string[] {
  const closed = template.matchAll(/<\/([a-z_][\w-]*)\s*>/gi);
  return [...new Set(Array.from(closed, ([, name = ""]) => name))];
}

export function framed(name: string, text: string): string {
  return `<${name}>\n${withoutTags(text, [name])}\n</${name}>`;
}

/** A fence of `mark`s that is longer than any run of them in the text. */
export function fenceFor(text: string, mark: "`" | "~" = "`"): string {
  let longest = 2;
  for (const [run] of text.matchAll(new RegExp(`${mark}{3,}`, "g"))) {
    longest = Math.max(longest, run.length);
  }
  return mark.repeat(longest + 1);
}

/** JSON that closes no tag and still parses to the same value. Nor can it close a fence. */
export function promptJson(value: unknown, indent?: number): string {
  const escaped = (bracket: string): string =>
    `\\u${bracket.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(ANY_CLOSING_TAG, escaped);
}
