import { STOP_WORDS } from "../stop-words.ts";
import { UNSPACED } from "./match/normal-text.ts";

const WORD = new RegExp(`[${UNSPACED}]|[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]+`, "gv");

function wordsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().replace(/['’]/g, "").match(WORD) ?? [];
}

const NON_ANSWERS = [
  "unknown|unclear|unsure|uncertain|undecided|undetermined|unspecified|tb[acd]|to ?do|n ?a|idk",
  "to be (?:determined|decided|confirmed|defined|announced|clarified)",
  "not (?:yet )?(?:known|sure|clear|found|specified|stated|documented|decided|determined|applicable)",
  "(?:dont|do not) know|no (?:idea|answer|information|info)(?: (?:found|available|given))?",
  "(?:cannot|cant|could not|couldnt|unable to) (?:be )?(?:determined?|tell|say|find|found)",
  "needs? (?:more |further )?(?:clarification|investigation|research)|placeholder",
];
const NON_ANSWER = new RegExp(`\\b(?:${NON_ANSWERS.join("|")})\\b`, "g");

const PADDING = new Set(
  `i im we it its this that the answer is are am was still currently yet for now at time moment sorry
  remains really`.split(/\s+/),
);

/** Whether an answer says only that there is none: "Unknown.", "still TBD", "?". */
export function isNonAnswer(answer: string): boolean {
  const words = wordsOf(answer).join(" ");
  if (words === "") return true;
  const rest = words.replace(NON_ANSWER, "");
  return rest !== words && rest.split(" ").every((word) => word === "" || PADDING.has(word));
}

/** A word's first letters stand in for its stem, so that "refunds" meets "refunded". */
const STEM_LENGTH = 4;

function stemsOf(text: string): string[] {
  return wordsOf(text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "))
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => word.replace(/s$/, "").slice(0, STEM_LENGTH));
}

export function sharesContentWord(answers: string[], quotes: string[]): boolean {
  const quoted = new Set(quotes.flatMap(stemsOf));
  return answers.some((answer) => stemsOf(answer).some((stem) => quoted.has(stem)));
}

/** The first sentence does, and the mark is not an operator. */
const ENDS_IN_A_QUESTION = /^(?:[^.?!]|[.!]\S)*(?<!\s)\?(?!\S)/;
const QUESTION_LABEL = /^(?:open )?(?:question|todo|q\d*)?(?: ?\d+)? /;

const END_OF_A_STATEMENT = /\p{L}{2}[.!]\s/u;

/**
 * Whether a quote is the question, a list of questions that holds it, or a piece of it taken from
 * where the source asks it. A source that states what the question asks about may well use the
 * same words.
 */
export function isCircular(question: string, quote: string, excerpt = ""): boolean {
  const asked = wordsOf(question).join(" ");
  const quoted = wordsOf(quote).join(" ");
  if (asked === "") return false;
  if (quoted === asked || quoted.replace(QUESTION_LABEL, "") === asked) return true;
  const endsAsking = quote.endsWith("?") || excerpt.includes(`${quote}?`);
  if (quoted.includes(asked)) return endsAsking && !END_OF_A_STATEMENT.test(quote);
  if (!asked.includes(quoted)) return false;
  const opening = asked.split(" ", 4).join(" ");
  const fromQuote = excerpt.slice(excerpt.indexOf(quote)).slice(0, 1000);
  return wordsOf(excerpt).join(" ").includes(opening) || ENDS_IN_A_QUESTION.test(fromQuote);
}
