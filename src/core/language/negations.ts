function words(...lists: string[]): readonly string[] {
  return lists.flatMap((list) => list.split(" "));
}

/** Negations that also stand alone as values, as in `cache: no` and TypeScript's `as never`. */
export const VALUE_NEGATIONS = words("no never nothing nobody");

/** Words that negate what follows them. The list is fullest for English. */
export const NEGATIONS = words(
  "not cannot neither nor without",
  "dont doesnt didnt cant wont isnt arent wasnt werent hasnt havent mustnt shouldnt couldnt wouldnt",
  ...VALUE_NEGATIONS,
  "nicht nie niemals kein keine keinem keinen keiner keines ohne",
  "niet geen nooit",
  "ne pas jamais sans aucun aucune",
  "nunca jamás não",
  "не нет нельзя никогда без",
);

/** Chinese negates with one character, which no space sets apart. */
export const NEGATING_CHARACTERS = "不没沒未无無非勿";

/** Japanese negates at the end of a verb. */
export const NEGATING_ENDINGS = /ない|なかった|ません/g;

/** Words that rule something out by their meaning, wherever in the sentence they stand. */
const PROHIBITIONS = words("avoid forbidden prohibited banned disallowed");

const ALL = new Set([...NEGATIONS, ...PROHIBITIONS]);

/** For a word as `wordsOf` gives it: in small letters, with "don't" as "do" and "not". */
export function isNegation(word: string): boolean {
  return ALL.has(word);
}
