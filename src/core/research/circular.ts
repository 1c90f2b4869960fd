import { subjectTermsOf } from "../language/terms.ts";
import type { Gap } from "./state.ts";
import { isEmptyTalk, sharesContentWord, spelt } from "./wording.ts";

/** The first sentence does, and the mark is not an operator. */
const ENDS_IN_A_QUESTION = /^(?:[^.?!]|[.!]\S)*(?<!\s)\?(?!\S)/;
const QUESTION_LABEL = /^(?:open )?(?:question|todo|q\d*)?(?: ?\d+)? /;
const BETWEEN_SENTENCES = /(?<=\p{L}{2}[.!]|\S\?)\s+/u;
/** A line of a few words: the marks of a heading, the words, and what follows a colon. */
const LABEL = /^(#{2,6} |h[1-6]\. )?(\p{L}+(?: \p{L}+){0,3})(:.*)?$/u;

/**
 * Whether a quote only asks what the gap asks: the question, a list of questions that holds it, a
 * piece of it taken from where the source asks it, or the heading that an answer would stand under.
 */
export function isCircular(gap: Gap, quote: string, excerpt = ""): boolean {
  if (isBareLabel(gap, excerpt)) return true;
  const asked = spelt(gap.text);
  const quoted = spelt(quote);
  if (asked === "") return false;
  if (quoted === asked || quoted.replace(QUESTION_LABEL, "") === asked) return true;
  if (quoted.includes(asked)) {
    return onlyAsks(gap.text, excerpt.includes(`${quote}?`) ? `${quote}?` : quote);
  }
  return asked.includes(quoted) && isFromQuestion(asked, quote, excerpt);
}

function isBareLabel({ id, text }: Gap, excerpt: string): boolean {
  const [, heading, words, rest] = LABEL.exec(excerpt) ?? [];
  if (words === undefined || (rest && !isEmptyTalk(rest))) return false;
  // Without marks it may be a short statement in the question's words.
  const subject = new Set(subjectTermsOf(heading || rest ? `${id} ${text}` : id));
  const stems = subjectTermsOf(words);
  return stems.length > 0 && stems.every((stem) => subject.has(stem));
}

/** What follows a question may answer it in any words. What precedes it must be on its subject. */
function onlyAsks(question: string, quote: string): boolean {
  const sentences = quote.split(BETWEEN_SENTENCES);
  const firstQuestion = sentences.findIndex((sentence) => sentence.endsWith("?"));
  if (firstQuestion === -1) return false;
  const statements = (from: string[]): string[] =>
    from.filter((sentence) => !sentence.endsWith("?") && !isEmptyTalk(sentence));
  const before = statements(sentences.slice(0, firstQuestion));
  const after = statements(sentences.slice(firstQuestion));
  return after.length === 0 && !sharesContentWord(before, [question]);
}

/** A source that states what the question asks about may well use the same words. */
function isFromQuestion(asked: string, quote: string, excerpt: string): boolean {
  const opening = asked.split(" ", 4).join(" ");
  const isStated = excerpt.split(BETWEEN_SENTENCES).some((sentence) => {
    const words = spelt(sentence);
    const isOwn = !words.includes(opening) && !asked.includes(words);
    return isOwn && /[.!]$/.test(sentence) && sentence.includes(quote);
  });
  if (isStated) return false;
  const fromQuote = excerpt.slice(excerpt.indexOf(quote)).slice(0, 1000);
  return spelt(excerpt).includes(opening) || ENDS_IN_A_QUESTION.test(fromQuote);
}
