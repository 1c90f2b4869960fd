import type { Content } from "../read/fields.ts";
import type { TextRules, Toggle } from "../schema.ts";
import type { Search } from "../search.ts";
import { type Fault, quote } from "../violation.ts";
import { clauses, fold, LEAD_LENGTH } from "../wording.ts";

export const FORMATS = {
  date: "a date such as 2026-03-09",
  timestamp: "a timestamp such as 2026-03-09T14:30:00Z",
};

const PLACEHOLDER_WORD =
  /^(tb[adc]|todo|fixme|xxx+|placeholder|undefined|null|nan|objectobject|fill(me|this)?in|tobe(determined|done|added|confirmed|filled(in)?)|loremipsum.*|yyyy[mdthsz]*|(ddmm|mmdd)yy(yy)?)$/;
const PLACEHOLDER_SHAPE =
  /^(TBD\b|(\.{3}|…|\?+)$|\$?\{\{?[\w .-]+\}\}?$|<[\w .-]+>$|\[(insert|add|your|fill|describe) [^\]]*\]$)/;
const NONE_WORD =
  /^(na|nil|none(found|identified|needed|required|provided)?|nothing|no(gaps|evidence)(found)?|not(applicable|available))$/;
const NOT_YET_WORD =
  /^(todo|fixme|no(ne|evidence)yet|not(yet)?(run|tested|checked|verified)(yet)?)$/;
/** These also start real content, as in `Pending: 0`. */
const NOT_YET_IF_ALONE = /^(pending|unknown|missing)$/;

function isPlaceholder(line: string): boolean {
  return (
    line.length <= LEAD_LENGTH &&
    (PLACEHOLDER_SHAPE.test(line) || PLACEHOLDER_WORD.test(fold(line)))
  );
}

/** The line's first clause, folded, once what is struck out is gone. Empty if it has no words. */
function gistOf(line: string): string {
  return fold(clauses(line.replace(/~~.*?(~~|$)/g, "").slice(0, LEAD_LENGTH))[0] ?? "");
}

/** Whether a line says that a section has no entries: `None.`, `No uncovered requirements`. */
export function saysNone(line: string, section: string): boolean {
  const gist = gistOf(line);
  return /^[—–-]$/.test(line) || NONE_WORD.test(gist) || gist.startsWith(`no${fold(section)}`);
}

/** A dash, `n/a (manual)`, `not run`, struck-out text or a placeholder. */
function givesNothing(line: string): boolean {
  const gist = gistOf(line);
  if (gist === "" || NONE_WORD.test(gist) || NOT_YET_WORD.test(gist)) return true;
  return NOT_YET_IF_ALONE.test(fold(line)) || isPlaceholder(line);
}

export interface ContentContext {
  search: Search;
  isOn(toggle: Toggle | undefined): boolean;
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
  { search, isOn }: ContentContext,
): Fault | undefined {
  const placeholder = isOn(rules.forbid_placeholder) && placeholderFault(name, content);
  if (placeholder) return placeholder;

  const { lines, value = "" } = content;
  if (isOn(rules.forbid_none) && lines.every(givesNothing)) {
    return {
      code: "placeholder",
      message: `${name} gives nothing: ${quote(lines[0] ?? "")}.`,
      hint: "Write the real content. If there is none, change the claim that needs it.",
    };
  }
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
