import { stem } from "porter2";
import { STOP_WORDS } from "./stop-words.ts";

/** Scripts in which spaces do not set a word apart from its neighbours or its endings. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`;
const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const RUN = new RegExp(`((?:(?=${LETTER})[${UNSPACED}])+)|(?:(?![${UNSPACED}])${LETTER})+`, "gu");
const IDEOGRAPH = /\p{sc=Han}/u;
/** Where `parseHTTPHeader` divides. The plural of `URLs` stays on. */
const HUMP = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const NEGATED_VERB = /\b(?:can|won|([a-z]{2,6})n)['’]t\b/gi;
const CONTRACTION = /(?<=\p{L})['’](?:s|d|m|ll|re|ve)\b/giu;

/** With no stemmer for a language, a word's first letters stand in for its stem. */
const PREFIX_STEM_LENGTH = 5;
const MAX_TERM_LENGTH = 40;

/** The words of a text in small letters, with identifiers both whole and split. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKC").replace(NEGATED_VERB, "$1 not").replace(CONTRACTION, "");
  const words: string[] = [];
  for (const [run, unspaced] of plain.matchAll(RUN)) {
    for (const word of unspaced ? characterPairs(run) : identifierParts(run)) words.push(word);
  }
  return words;
}

/** Overlapping pairs find a word without a dictionary. An ideograph is often a word by itself. */
function characterPairs(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  const pairs = characters.slice(1).map((character, index) => characters[index] + character);
  return [...pairs, ...characters.filter((character) => IDEOGRAPH.test(character))];
}

function identifierParts(run: string): string[] {
  const whole = run.toLowerCase();
  const parts = whole === run ? [run] : run.split(HUMP);
  return parts.length === 1 ? [whole] : [whole, ...parts.map((part) => part.toLowerCase())];
}

export function stemOf(word: string): string {
  if (/^[a-z\d]+$/.test(word)) return stem(word.slice(0, MAX_TERM_LENGTH));
  const unaccented = word
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("ı", "i")
    .normalize("NFC");
  if (/^[a-z\d]+$/.test(unaccented)) return stemOf(unaccented);
  return [...(unaccented || word)].slice(0, PREFIX_STEM_LENGTH).join("");
}

/** Every term of a text, in order, as it is indexed. */
export function termsOf(text: string): string[] {
  return wordsOf(text).map(stemOf);
}

/** The terms that say what a text is about. */
export function subjectTermsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !STOP_WORDS.has(word))
    .map(stemOf);
}
