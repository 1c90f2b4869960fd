import { subjectTermsOf } from "../language/terms.ts";
import { UNSPACED } from "./match/normal-text.ts";

const WORD = new RegExp(`[${UNSPACED}]|[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]+`, "gv");

function wordsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().replace(/['’]/g, "").match(WORD) ?? [];
}

/** A text's words in lower case, with one space between them. */
export function spelt(text: string): string {
  return wordsOf(text).join(" ");
}

const NON_ANSWERS = [
  "unknown|unclear|unsure|uncertain|undecided|undetermined|unspecified|tb[acd]|to ?do|n ?a|idk",
  "to be (?:determined|decided|confirmed|defined|announced|clarified)",
  "not (?:yet )?(?:known|sure|clear|found|specified|stated|documented|decided|determined|applicable)",
  "not (?:yet )?(?:mentioned|defined)|(?:does not|doesnt|do not|dont) (?:say|specify|mention|state)",
  "needs? to (?:ask|confirm|check)|(?:needs?|pending|awaiting) (?:confirmation|clarification)",
  "(?:dont|do not) know|no (?:idea|answer|information|info)(?: (?:found|available|given))?",
  "(?:cannot|cant|could not|couldnt|unable to) (?:be )?(?:determined?|tell|say|find|found)",
  "needs? (?:more |further )?(?:clarification|investigation|research)|placeholder",
];
const NON_ANSWER = new RegExp(`\\b(?:${NON_ANSWERS.join("|")})\\b`, "g");

const PADDING = new Set(
  `i im we it its this that the answer is are am was still currently yet for now at time moment sorry
  remains really point in by from with anywhere issue ticket item sources source docs comments pm po
  product owner team`.split(/\s+/),
);
const PLEASANTRY =
  /\b(?:hi|hello|thanks?(?: you)?(?: in advance)?|cheers|please(?: advise| confirm| clarify)?|let (?:me|us) know)\b/g;

/** Whether an answer says only that there is none: "Unknown.", "still TBD", "?". */
export function isNonAnswer(answer: string): boolean {
  return saysOnly(answer, [NON_ANSWER]);
}

/** Whether text beside a question leaves it as open as it was: "Not sure yet.", "Thanks!". */
export function isEmptyTalk(text: string): boolean {
  return saysOnly(text, [NON_ANSWER, PLEASANTRY]);
}

/** Whether a text has no words, or has one of the phrases and nothing else but padding. */
function saysOnly(text: string, phrases: RegExp[]): boolean {
  const words = spelt(text);
  if (words === "") return true;
  const rest = phrases.reduce((left, phrase) => left.replace(phrase, ""), words);
  return rest !== words && rest.split(" ").every((word) => word === "" || PADDING.has(word));
}

export function sharesContentWord(answers: string[], quotes: string[]): boolean {
  const quoted = new Set(quotes.flatMap(subjectTermsOf));
  return answers.some((answer) => subjectTermsOf(answer).some((term) => quoted.has(term)));
}
