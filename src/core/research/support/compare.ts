// What comparing an answer with its source's sentences can show, with no model.

import { STOP_WORDS } from "../../language/stop-words.ts";
import { subjectTermsOf, wordsOf } from "../../language/terms.ts";
import { normalLines } from "../match/normal-text.ts";
import { inDigits } from "../number-words.ts";
import { reversesSource } from "./polarity.ts";
import { changedUnit } from "./units.ts";

/** An answer, with the question that it is for and the sentences that it rests on. */
export interface Reading {
  question: string;
  answer: string;
  sentences: readonly string[];
}

/** More than this cannot be an answer word for word, and would take too long to look for in one. */
const MAX_QUOTED_SENTENCES = 100;

/** Whether the answer is some of those sentences, whole, and nothing else. */
export function isQuoted({ question, answer, sentences }: Reading): boolean {
  const asked = new Set(subjectTermsOf(question));
  const forms = sentences
    .slice(0, MAX_QUOTED_SENTENCES)
    .flatMap((sentence) => {
      // "Acceptance criteria:" above a list only repeats the question, and may be left out.
      const [, leadIn = "", item] = /^(.*):\n(.*)$/s.exec(sentence) ?? [];
      const terms = subjectTermsOf(leadIn);
      const isEcho =
        terms.length > 0 &&
        terms.length === wordsOf(leadIn).length &&
        terms.every((term) => asked.has(term));
      return item && isEcho ? [sentence, item] : [sentence];
    })
    .map(bare)
    .filter((form) => form !== "")
    .sort((a, b) => b.length - a.length);
  const said = bare(answer);
  let at = 0;
  for (let count = 0; at < said.length && count < MAX_QUOTED_SENTENCES; count++) {
    const form = forms.find((it) => said.startsWith(it, at));
    if (!form) return false;
    at += form.length;
  }
  return at > 0 && at >= said.length;
}

/** Less letter case, spacing, bullets, emphasis and full stops. Signs and operators stay. */
function bare(text: string): string {
  return normalLines(text)
    .map((line) => line.replace(/^(?:[-+*•>]|\d{1,3}[.)]|#{1,6}|\/\/) (?:\[[ xX]\] )?/, ""))
    .join(" ")
    .replace(/\*\*|["`«»「」]/g, "")
    .replace(/[.;!]+(?=\s|$)|。/g, " ")
    .toLowerCase()
    .split(/\s+/)
    .flatMap((word) => (word ? `${word} ` : []))
    .join("");
}

/** Why the sentences cannot bear the answer out, if comparison shows it. `places` are their files. */
export function objectionTo(reading: Reading, places: readonly string[]): string | undefined {
  const { question, answer, sentences } = reading;
  if (isUnrelated(`${question}\n${answer}`, sentences.join("\n"), places.join("\n"))) {
    return "The quotes share nothing with the question or the answer.";
  }
  if (reversesSource(answer, sentences)) {
    return "The answer repeats its source with a negation added or dropped.";
  }
  const amount = changedUnit(answer, sentences);
  return amount && `The source gives the number in ${JSON.stringify(amount)} with another unit.`;
}

function isUnrelated(said: string, quoted: string, places: string): boolean {
  return !sharesSubject(said, `${quoted}\n${places}`) && languageOf(said) === languageOf(quoted);
}

/** Stems are cut shorter still, since the stemmer knows English only and "auth" is "authentication". */
const ROOT_LENGTH = 4;

export function sharesSubject(one: string, other: string): boolean {
  const numbersIn = (text: string): string[] =>
    inDigits(text.toLowerCase())
      .replace(/[_,](?=\d{3})/g, "")
      .match(/\d+/g) ?? [];
  const rootsOf = (text: string): string[] =>
    [...subjectTermsOf(text), ...numbersIn(text)].map((term) => term.slice(0, ROOT_LENGTH));
  const roots = new Set(rootsOf(one));
  return rootsOf(other).some((root) => roots.has(root));
}

const SCRIPTS = [
  "Hiragana",
  "Hangul",
  "Han",
  "Cyrillic",
  "Greek",
  "Arabic",
  "Hebrew",
  "Thai",
  "Devanagari",
].map((name) => new RegExp(`\\p{sc=${name}}`, "u"));
/** English function words that other languages have too. */
const SHARED_WORDS = new Set(
  "a i in is was so no me do as on an am of to we he her my be by for had will also just over most".split(
    " ",
  ),
);

/** Only enough to tell a translation, which shares no word with its source either. */
function languageOf(text: string): string {
  const script = SCRIPTS.find((it) => it.test(text));
  if (script) return script.source;
  const isCode = /[={}_]|\w\(/.test(text);
  const isEnglish = wordsOf(text).some((word) => STOP_WORDS.has(word) && !SHARED_WORDS.has(word));
  return isCode || isEnglish ? "English" : "another";
}
