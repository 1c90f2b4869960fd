// How a row is spelled in a rule file. Reading undoes exactly what writing does, so importing
// an exported file adds nothing.

import { flattened, noteOf } from "../note.ts";
import { KINDS, type Kind, type Row } from "../row.ts";

export const BLOCK_START =
  "<!-- proofhouse: written by `learn export`, which replaces this block -->";
export const BLOCK_END = "<!-- /proofhouse -->";

export const HEADINGS: Record<Kind, string> = {
  fact: "Facts",
  convention: "Conventions",
  "rejected-preference": "Review suggestions that the team has rejected",
};

export function kindUnder(heading: string): Kind | undefined {
  return KINDS.find((kind) => HEADINGS[kind] === heading);
}

export function scopeHeading(scope: string): string {
  return `Applies to \`${scope}\``;
}

export function scopeUnder(heading: string): string | undefined {
  return /^Applies to `(.+)`$/.exec(heading)?.[1];
}

/** What would open a heading, quote, list, rule, fence, tag or link definition inside a bullet. */
const OPENS_BLOCK = /^(?:[#>\\<]|(?:[-+*]|\d+[.)])(?: |$)|[-*_ ]+$|```|~~~|\[[^\]]*\]:)/;

type Note = Pick<Row, "statement" | "diagnosis">;

export function bulletOf({ statement, diagnosis }: Note): string {
  const note = noteOf({
    statement: flattened(statement).replaceAll("(why:", "\\(why:"),
    diagnosis,
  });
  return `- ${OPENS_BLOCK.test(note) ? "\\" : ""}${note}`;
}

export function noteIn(bullet: string): Note {
  const text = bullet.replace(/^\\/, "");
  const why = text.endsWith(")") ? text.indexOf(" (why: ") : -1;
  const statement = (why === -1 ? text : text.slice(0, why)).replaceAll("\\(why:", "(why:");
  return why === -1
    ? { statement }
    : { statement, diagnosis: text.slice(why + " (why: ".length, -1) };
}
