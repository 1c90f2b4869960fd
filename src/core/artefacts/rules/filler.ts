import { clauses, fold, LEAD_LENGTH } from "../wording.ts";

// Lines that stand where content should, from the most to the least blatant. The patterns in lower
// case are tried on folded text.

const PLACEHOLDER_WORD =
  /^(tb[adc]|todo|fixme|xxx+|placeholder|undefined|null|nan|objectobject|fill(me|this)?in(later)?|tobe(determined|done|added|confirmed|written|filled(in)?)((later|by|after|once).*)?|loremipsum.*|yyyy[mdthsz]*|(ddmm|mmdd)yy(yy)?)$/;
const PLACEHOLDER_SHAPE =
  /^(TBD\b|[Tt]bd[ :]|(\.{3}|…|\?+)$|\$?\{\{?[\w .-]+\}\}?$|<[\w .-]+>$|\[(insert|add|your|fill|describe) [^\]]*\]$)/;
const LABELLED_PLACEHOLDER = /^[\w *-]{1,30}:[ *]+(TB[ADC]|TODO|\{\{[\w .-]+\}\})\.?$/;

const PROMISE =
  /^(todo|fixme|wip|comingsoon|(i|we)?will(add|fill(in)?|write|update)(this|it)?(in)?later|pending(manual|ci|qa)?(tests?|testing|run|review|verification))$/;
/** Without a remark or with one in brackets or after a dash: `Pending: 0` is real content. */
const OPEN_STATE = /^\W*(pending|skipped)(\W*$| [(—–]| - )/i;

const NONE =
  /^(na|nil|none(found|identified|needed|required|provided)?|nothing|no(gaps|evidence)(found|provided|available|given)?|not(applicable|available))$/;
const NOT_DONE =
  /^(no(ne|evidence)yet|not(yet)?(run|executed|tested|checked|verified)(yet)?|un(tested|checked|verified))$/;
const EXCEPTION = /\b(except|apart from|other than|besides)\b|\bbut\b.*[a-z]-\d/i;

export function isPlaceholder(line: string): boolean {
  if (line.length > LEAD_LENGTH) return false;
  const isShaped = PLACEHOLDER_SHAPE.test(line) || LABELLED_PLACEHOLDER.test(line);
  return isShaped || PLACEHOLDER_WORD.test(fold(line));
}

/** A placeholder, or a promise of content: `TODO: add a test`, `Pending (CI is down)`. */
export function putsOff(line: string): boolean {
  return isPlaceholder(line) || PROMISE.test(gistOf(line)) || stateOf(line) === "pending";
}

/** What puts content off, or says that there is none: a dash, `n/a (manual)`, struck-out text. */
export function givesNothing(line: string): boolean {
  const gist = gistOf(line);
  if (gist === "" || NONE.test(gist) || NOT_DONE.test(gist)) return true;
  return (
    /^(pending|unknown|missing)$/.test(fold(line)) || stateOf(line) !== undefined || putsOff(line)
  );
}

/** Whether a line says that a section has no entries: `None.`, `No uncovered requirements`. */
export function saysNone(line: string, section: string): boolean {
  if (EXCEPTION.test(line.slice(0, LEAD_LENGTH))) return false;
  const gist = gistOf(line);
  return /^[—–-]$/.test(line) || NONE.test(gist) || gist.startsWith(`no${fold(section)}`);
}

/** The line's first clause, folded, once what is struck out is gone. Empty if it has no words. */
function gistOf(line: string): string {
  return fold(clauses(line.replace(/~~.*?(~~|$)/g, "").slice(0, LEAD_LENGTH))[0] ?? "");
}

function stateOf(line: string): string | undefined {
  return OPEN_STATE.exec(line.slice(0, LEAD_LENGTH))?.[1]?.toLowerCase();
}
