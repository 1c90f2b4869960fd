import { inDigits } from "./number-words.ts";

const UNIT = "second|minute|hour|day|week|month|year|percent|dollar|euro|pound|cent";
const ONE = new RegExp(
  `\\bone\\b(?<!(?:ty[- ]|(?:hundred|thousand|[mb]illion) (?:and )?)one)(?:[- ](${UNIT})\\b)?`,
  "gi",
);
const SINGLE_UNIT = new RegExp(`(?<=\\b(?:an?|per|each|every) )(?:${UNIT})\\b`, "g");

const IN_DIGITS = /(?<![a-z\d_.]|\d,)(?:(?<![\w)%-])-\p{Sc}?)?\.?\d+(?:[.,_]\d+)*/gu;

/** `10k`, `2M`, `1bn`. A small `m` or `b` is more often minutes or bytes, unless it is money. */
const SCALE_LETTER = /(?<=\d)(?:[kKM]|bn)\b|[mbB]\b(?<=\p{Sc}[\d.]{1,9}.)/gu;
const SCALE_OF_LETTER = new Map([
  ["k", " thousand"],
  ["m", " million"],
  ["b", " billion"],
]);

/** `USD60` and `EUR-60` are amounts, though they look like a name and an issue's key. */
const CURRENCY = /\b(USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)-?(?=\d)/g;

/** Digits that name something and measure nothing: URLs, `PROJ-12`, `#12`, `a.ts:12`, commits. */
const REFERENCES =
  /https?:\/\/\S+|\b[A-Z][A-Z\d]{1,9}-\d+|#\d+|\.[a-z]{1,5}:\d+|\b(?:[Cc]omment[- ]|answer-|line )\d+|\b(?=\d*[a-f])[\da-f]{7,40}\b/g;

/** The numbers that an answer states and no quote does. "Thirty", "30" and "30.00" are one. */
export function unsupportedNumbers(answers: string[], quotes: string[]): string[] {
  const texts = quotes.map(plain);
  // "512M" bears out both "512 MB" and "512 million".
  const readings = new Set([...texts, ...texts.map(withScales)]);
  const quoted = new Set([...readings].flatMap(numbersIn));
  const singles = new Set(texts.flatMap((text) => text.toLowerCase().match(SINGLE_UNIT) ?? []));
  const claims = answers.map((answer) => withoutOne(claimsOf(plain(answer)), singles));
  const stated = claims.map(withScales).flatMap(numbersIn);
  return [...new Set(stated)].filter((number) => !quoted.has(number));
}

function plain(text: string): string {
  return text.normalize("NFKC").replace(/[−–]/g, "-").replace(/\s+/g, " ").replace(CURRENCY, "$1 ");
}

function withScales(text: string): string {
  return text.replace(
    SCALE_LETTER,
    (mark) => SCALE_OF_LETTER.get(mark.charAt(0).toLowerCase()) ?? "",
  );
}

/** An answer without its references or its list's numbering. */
function claimsOf(answer: string): string {
  let next = 1;
  function unnumbered(marker: string, number: string): string {
    if (Number(number) !== next) return marker;
    next++;
    return " ";
  }
  return answer.replace(REFERENCES, " ").replace(/(?<=^|\s)\(?(\d{1,2})[.)](?= \S)/g, unnumbered);
}

/** "One" is mostly a pronoun. Before a unit it is a number, which a quote may spell "a year". */
function withoutOne(answer: string, singles: ReadonlySet<string>): string {
  return answer.replace(ONE, (words, unit?: string) =>
    unit && !singles.has(unit.toLowerCase()) ? words : " ",
  );
}

function numbersIn(text: string): string[] {
  return (inDigits(text.toLowerCase()).match(IN_DIGITS) ?? []).flatMap(canonical);
}

function canonical(written: string): string[] {
  const ungrouped = written.replace(/\p{Sc}|_|,(?=\d{3}(?!\d))/gu, "");
  return ungrouped.split(",").map((number) => {
    const isDecimal = /^-?\d{0,15}(?:\.\d{1,15})?$/.test(number);
    return isDecimal ? String(Number(number)) : number;
  });
}
