import { withoutClosingTags } from "../frames.ts";
import { flattened } from "./note.ts";
import type { Row } from "./row.ts";

const REDACTED = "[redacted]";

/** Shorter wording could be a graph's own word, such as "approved". It goes with its brief line. */
const MIN_WORDING_CHARS = 12;

/** How to find a redacted learning in other texts. */
export interface Traces {
  id: string;
  /** Its words as they were written, as a brief shows them, and as JSON in a reply holds them. */
  wordings: string[];
}

export function tracesOf(id: string, { statement, diagnosis = "" }: Row): Traces {
  const wordings = [statement, diagnosis]
    .flatMap((text) => [text.trim(), withoutClosingTags(flattened(text))])
    .flatMap((text) => [text, JSON.stringify(text).slice(1, -1)])
    .filter(({ length }) => length >= MIN_WORDING_CHARS);
  return { id, wordings: [...new Set(wordings)] };
}

/** A JSON text without those learnings' brief lines and words. Nothing if it has none of them. */
export function withoutTraces(json: string, traces: readonly Traces[]): string | undefined {
  const ids = traces.map(({ id }) => id).join("|");
  const briefLine = new RegExp(String.raw`^- \[(${ids})\b[^\]\n]*\].*$`, "gm");
  // Longest first, so that no wording is broken up by one that it contains.
  const wordings = traces.flatMap((each) => each.wordings).sort((a, b) => b.length - a.length);
  let isChanged = false;
  const value = JSON.parse(json, (_key, before: unknown) => {
    if (typeof before !== "string") return before;
    let after = before.replace(briefLine, `- [$1] ${REDACTED}`);
    for (const wording of wordings) after = after.replaceAll(wording, REDACTED);
    isChanged ||= after !== before;
    return after;
  });
  return isChanged ? JSON.stringify(value) : undefined;
}
