import { isObject } from "../../core/json.ts";
import { byteLength } from "../../core/text.ts";

/** Hosts warn past 10,000 tokens. Ids in hex are the densest of our text, at two bytes a token. */
export const MAX_ANSWER_BYTES = 20_000;

const CHARACTERS_PER_ITEM = 200;

export function fits(answer: unknown): boolean {
  return byteLength(JSON.stringify(answer)) <= MAX_ANSWER_BYTES;
}

/**
 * An answer as JSON within the limit. Lists and texts lose their ends and say so; tools put what
 * refuses first, so that is the last to go.
 */
export function fitAnswer(answer: object): string {
  if (fits(answer)) return JSON.stringify(answer);
  for (let items = 100; items >= 1; items = Math.floor(items * 0.75)) {
    const shorter = shortened(answer, items);
    if (fits(shorter)) return JSON.stringify(shorter);
  }
  // Only an object with a great many keys of a user's own is still too long.
  const flat = Object.entries(answer).filter(([, value]) => typeof value !== "object");
  return JSON.stringify(
    shortened({ ...Object.fromEntries(flat), left_out: "all that is nested" }, 1),
  );
}

function shortened(value: unknown, items: number): unknown {
  if (typeof value === "string") {
    const kept = items * CHARACTERS_PER_ITEM;
    if (value.length <= kept) return value;
    return `${value.slice(0, kept).toWellFormed()} [${value.length - kept} more characters left out]`;
  }
  const inner = (member: unknown): unknown => shortened(member, items);
  if (Array.isArray(value)) {
    const rest = value.length > items ? [`[${value.length - items} more left out]`] : [];
    return [...value.slice(0, items).map(inner), ...rest];
  }
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inner(member)]));
}
