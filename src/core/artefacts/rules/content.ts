import type { Content } from "../read/fields.ts";
import type { TextRules, Toggle } from "../schema.ts";
import type { Search } from "../search.ts";
import { type Fault, quote } from "../violation.ts";
import { evidenceFault } from "./evidence.ts";
import { givesNothing, isPlaceholder, putsOff } from "./filler.ts";

export const FORMATS = {
  date: "a date such as 2026-03-09",
  timestamp: "a timestamp such as 2026-03-09T14:30:00Z",
};

export interface ContentContext {
  search: Search;
  isOn(toggle: Toggle | undefined): boolean;
  isMissing?: (path: string) => boolean;
}

export function placeholderFault(name: string, { lines, prose }: Content): Fault | undefined {
  const hint = "Write the real content.";
  if (lines.length === 0) return { code: "placeholder", message: `${name} is empty.`, hint };
  if (!prose.includes("[object Object]") && !lines.every(isPlaceholder)) return undefined;
  const shown = lines.find((line) => line.includes("[object Object]")) ?? lines[0];
  return { code: "placeholder", message: `${name} holds a placeholder: ${quote(shown)}.`, hint };
}

/** The first of the rules on text that the content breaks. `name` starts the message. */
export function contentFault(
  name: string,
  content: Content & { value?: string },
  rules: TextRules,
  { search, isOn, isMissing }: ContentContext,
): Fault | undefined {
  const placeholder = isOn(rules.forbid_placeholder) && placeholderFault(name, content);
  if (placeholder) return placeholder;

  const { lines, value = "" } = content;
  if (isOn(rules.forbid_todo) && lines.length > 0 && lines.every(putsOff)) {
    const message = `${name} is left for later: ${quote(lines[0])}.`;
    return { code: "placeholder", message, hint: "Write the real content." };
  }
  if (isOn(rules.forbid_none) && lines.every(givesNothing)) {
    return {
      code: "placeholder",
      message: `${name} gives nothing: ${quote(lines[0] ?? "")}.`,
      hint: "Write the real content. If there is none, change the claim that needs it.",
    };
  }
  const unfounded = isOn(rules.is_evidence) && evidenceFault(name, content, isMissing);
  if (unfounded) return unfounded;
  if (rules.format && !hasFormat(value, rules.format)) {
    const message = `${name} is ${quote(value)}, which is not a ${rules.format}.`;
    return { code: "format", message, hint: `Write ${FORMATS[rules.format]}.` };
  }
  if (rules.pattern !== undefined && !search.test(rules.pattern, value)) {
    const message = `${name} is ${quote(value)}, which does not have the required form.`;
    return { code: "pattern", message, hint: `Make it match \`${rules.pattern}\`.` };
  }
  return undefined;
}

const TIME = /^[T ]([01]\d|2[0-3]):[0-5]\d(:([0-5]\d|60)(\.\d+)?)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)?$/i;

function hasFormat(value: string, format: keyof typeof FORMATS): boolean {
  const date = value.slice(0, 10);
  const time = value.slice(10);
  // `Date` rolls 30 February over into March, so the date has to survive a round trip.
  const isDate = new Date(date).toJSON()?.slice(0, 10) === date;
  return isDate && (format === "date" ? time === "" : TIME.test(time));
}
