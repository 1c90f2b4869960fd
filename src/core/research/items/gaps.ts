import type { Item } from "../context.ts";
import { normalLines } from "../match/normal-text.ts";
import type { Gap, GapList } from "../state.ts";
import { isNonAnswer } from "../wording.ts";

const BUG = /\b(?:bug|defect|regression)\b/i;
const BUG_TITLE = /^\W{0,3}bug\b/i;

/** Markdown's, Jira's and a bold line's. */
const HEADING = /^(?:#{1,6} |h[1-6]\. |\*\*[^*]+\*\*:?$)/;

const REPRODUCTION = labelled(
  "(?:steps|how) to repro(?:duce)?|to reproduce|repro(?:duction)?(?: steps)?|steps|what steps can reproduce",
);
const ACCEPTANCE = labelled(
  "acceptance criteria|ac|definition of done|done when|success criteria|(?:what is the )?expected(?: behaviou?r| results?| outcome)?|what did you expect(?: to (?:happen|see))?",
);

/** In plain text, which has no headings, each of these ends the section before it. */
const SECTIONS = [REPRODUCTION, ACCEPTANCE, labelled("actual(?: behaviou?r| results?)?")];

const NONE = /^[\W_]{0,10}none(?: yet| given| provided)?[\W_]{0,10}$/i;
/** The lines of GitHub's own templates, left as they came. */
const STOCK =
  /^(?:A clear and concise description of |If applicable, add screenshots |Add any other context |(?:\d\. )?(?:(?:Go to|Click on|Scroll down to) '\.+'|See error)$)/;

/** A line that opens a section of this name. The group is what follows it on that line. */
function labelled(names: string): RegExp {
  // Marks, numbering and emoji may stand on either side of the name.
  const before = "(?:h[1-6]\\. )?\\P{L}{0,16}";
  const after = "(?: \\([^()]{1,40}\\))?[^\\p{L}\\p{N}:?]{0,6}";
  const name = `(?:${names})(?: the (?:bug|issue|problem|behaviou?r))?`;
  return new RegExp(`^${before}${name}${after}(?:[:?][*_]{0,2}(.*))?$`, "isu");
}

/** What an item lacks before work on it can start. */
export function gapsOfItem({ context: { item }, labels }: Item): GapList {
  // An issue template's comments, and a form's unanswered fields, are not the reporter's words.
  const written = (item?.text ?? "").replace(/<!--[\s\S]*?(?:-->|$)|_No response_/g, "");
  const lines = normalLines(written.replaceAll("\r", "\n")).filter(
    (line) => line !== "" && !STOCK.test(line),
  );
  const isBug =
    labels.some((label) => BUG.test(label)) || BUG_TITLE.test(item?.title ?? lines[0] ?? "");

  const gaps: Gap[] = [];
  const lacks = (id: string, text: string): number => gaps.push({ id, severity: "blocker", text });
  if (!saysSomething(lines.filter((line) => !HEADING.test(line)))) {
    lacks("description_empty", "What is this item asking for?");
  }
  if (isBug && !hasSection(lines, REPRODUCTION) && !hasNumberedSteps(lines)) {
    lacks("no_repro_steps", "Which steps reproduce this bug?");
  }
  if (!hasSection(lines, ACCEPTANCE) && !hasScenario(lines)) {
    lacks("no_acceptance_criteria", "What are the acceptance criteria?");
  }
  return { kind: "maturity", gaps };
}

function hasSection(lines: string[], opening: RegExp): boolean {
  let opener: string | undefined;
  return lines.some((line) => {
    const opened = opening.exec(line);
    if (opened) {
      const [, value = ""] = opened;
      // After `Acceptance criteria: TBD`, the next line is about something else.
      opener = /\p{L}/u.test(value) ? undefined : line;
      return saysSomething([value]);
    }
    if (opener === undefined || isSubheading(line, opener)) return false;
    if (endsSection(line)) opener = undefined;
    return opener !== undefined && saysSomething([line]);
  });
}

function isSubheading(line: string, heading: string): boolean {
  const marks = /^#{1,5}(?= )/.exec(heading)?.[0];
  const isLower = line.startsWith(`${marks}#`) || (line.startsWith("**") && HEADING.test(line));
  return marks !== undefined && isLower && !opensSection(line);
}

function opensSection(line: string): boolean {
  return SECTIONS.some((opening) => opening.test(line));
}

function endsSection(line: string): boolean {
  return HEADING.test(line) || opensSection(line);
}

function hasNumberedSteps(lines: string[]): boolean {
  return lines.filter((line) => /^\d+[.)] /.test(line) && saysSomething([line])).length >= 2;
}

function hasScenario(lines: string[]): boolean {
  const given = lines.findIndex((line) => /^\W{0,5}Given /.test(line));
  return given !== -1 && lines.slice(given).some((line) => /\bthen\b/i.test(line));
}

function saysSomething(lines: string[]): boolean {
  return lines.some((line) => !NONE.test(line) && !isNonAnswer(line.replace(/^\d+[.)]/, "")));
}
