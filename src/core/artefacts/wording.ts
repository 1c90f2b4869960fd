// Text compared as a reader would compare it, whatever its case, punctuation or alphabet.

import { stemOf } from "../language/terms.ts";

/** Cyrillic and Greek letters that are drawn like Latin ones, and those Latin ones. */
const LOOKALIKES = "АВСЕНІЈКМОРЅТХУасеіјорѕхуԁһӏΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹαιονυϲ";
const LATIN = "ABCEHIJKMOPSTXYaceijopsxydhlABEZHIKMNOPTYXCaiovuc";
const LOOKALIKE = new RegExp(`[${LOOKALIKES}]`, "g");

/** Most text is, and compiling a Unicode class costs more than checking a small file. */
const ASCII = /^[ -~]*$/;

/** Labels, ids and statuses are short: what follows this many characters is never part of one. */
export const LEAD_LENGTH = 200;

export function unmask(text: string): string {
  if (ASCII.test(text)) return text;
  return text
    .replace(LOOKALIKE, (letter) => LATIN.charAt(LOOKALIKES.indexOf(letter)))
    .normalize("NFKC");
}

export function words(text: string): string[] {
  const lead = text.slice(0, LEAD_LENGTH);
  if (ASCII.test(lead)) return lead.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return (
    unmask(lead)
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []
  );
}

/** Equal for `Classified by` and `classified-By`. Text with no letters stands for itself. */
export function fold(text: string): string {
  const lead = text.slice(0, LEAD_LENGTH);
  const folded = ASCII.test(lead)
    ? lead.toLowerCase().replace(/[^a-z\d]+/g, "")
    : words(lead).join("");
  return folded || text.trim();
}

/** Equal for `SC-1` and `sc 01`, but not for `1.11` and `11.1`. */
export function foldId(id: string): string {
  const parts = words(id)
    .join(" ")
    .match(/\d+|[^\d ]+/g);
  return parts?.map((part) => part.replace(/^0+(?=\d)/, "")).join(" ") ?? id;
}

/** The pieces between punctuation: `Fail (flaky) — see log` has three. */
export function clauses(text: string): string[] {
  return text
    .split(/[|:：;,()[\]—–=→]|\s-\s|\.(?!\S)/)
    .map((clause) => clause.trim())
    .filter((clause) => /[a-z\d]/i.test(clause) || words(clause).length > 0);
}

const indexes = new WeakMap<object, Map<string, unknown>>();

/** The item of a schema's list that a text names. Each list is indexed once. */
export function lookUp<T>(
  items: readonly T[],
  nameOf: (item: T) => string,
  text: string,
): T | undefined {
  let index = indexes.get(items);
  if (!index) {
    const entries = (key: (item: T) => string): [string, T][] => items.map((it) => [key(it), it]);
    index = new Map([...entries((item) => fold(nameOf(item))), ...entries(nameOf)]);
    indexes.set(items, index);
  }
  return (index.get(text) ?? index.get(fold(text))) as T | undefined;
}

/** The choice that a text means: `FAILED ❌` and `failure` mean `Fail`. */
export function meaning(text: string, choices: readonly string[]): string | undefined {
  const exact = lookUp(choices, String, text);
  if (exact !== undefined) return exact;
  const stem = stemOf(fold(text).replace(/ure$/, ""));
  return lookUp(choices, String, stem);
}
