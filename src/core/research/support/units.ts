import { inDigits } from "../number-words.ts";

const LOCALES = "en de nl fr es pt it pl ru zh ja".split(" ");
const MEASURES =
  "millisecond second minute hour day week month year percent byte kilobyte megabyte gigabyte terabyte millimeter centimeter meter kilometer mile gram kilogram";

/** Money, and the short forms that the runtime's own names leave out. */
const SPELLINGS = {
  millisecond: "ms millis",
  second: "s sec",
  minute: "min",
  hour: "h hr",
  day: "d",
  month: "mo",
  year: "yr",
  percent: "%",
  kilobyte: "kb kib",
  megabyte: "mb mib",
  gigabyte: "gb gib",
  terabyte: "tb tib",
  millimeter: "mm",
  centimeter: "cm",
  kilometer: "km",
  kilogram: "kg",
  euro: "€ eur euro евро 欧元",
  dollar: "$ usd dollar",
  pound: "£ gbp pound",
  franc: "chf franc",
  cent: "cent",
};

let unitsByName: Map<string, string> | undefined;

/** Asks the runtime what each unit is called, which is slow enough to wait until it is needed. */
function nameUnits(): Map<string, string> {
  const spelt = Object.entries(SPELLINGS).flatMap(([unit, names]) =>
    names.split(" ").map((name) => [name, unit] as const),
  );
  const named = MEASURES.split(" ").flatMap((unit) =>
    LOCALES.flatMap((locale) => {
      const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay: "long" });
      const parts = [1, 2, 5].flatMap((count) => format.formatToParts(count));
      const names = parts.filter(({ type }) => type === "unit");
      return names.map(({ value }) => [value.toLowerCase(), unit] as const);
    }),
  );
  return new Map([...named, ...spelt]);
}

/** A word may add an ending to the unit's name, as "Tagen" and "mins" do, or run on, as in 30天内. */
function unitCalled(word: string): string | undefined {
  unitsByName ??= nameUnits();
  const isUnspaced = /^[\u3040-\u9fff]/.test(word);
  const shortest = isUnspaced ? 1 : Math.max(Math.min(word.length, 3), word.length - 1);
  for (let length = word.length; length >= shortest; length--) {
    const unit = unitsByName.get(word.slice(0, length));
    if (unit) return unit;
  }
  return undefined;
}

const NUMBER = String.raw`\d(?:[\d.,_]{0,30}\d)?`;
const MONEY = String.raw`[€$£]|\b(?:eur|usd|gbp|chf) ?`;
const MEASURED = new RegExp(
  String.raw`(${MONEY})?(?<![\d.,_])(${NUMBER})[ -]?(?:(?:business|working|calendar) )?([%€$£]|\p{L}{1,20})?`,
  "gu",
);
/** `REFUND_DAYS = 30` and `timeoutMs: 500`, but not `TIMEOUT_MS = 30 * 1000`. */
const NAMED_VALUE = new RegExp(
  `(?:_([A-Za-z]{1,20})|(?<=[a-z])([A-Z][a-z]{1,19})) ?[=:] ?(${NUMBER})(?=[;,]?$)`,
  "gm",
);

interface Quantity {
  number: string;
  /** What stands where a unit would. */
  word: string;
  written: string;
}

function quantitiesIn(text: string): Quantity[] {
  const plain = text.normalize("NFKC").replace(NAMED_VALUE, " $3 $1$2 ").toLowerCase();
  return Array.from(inDigits(plain).matchAll(MEASURED), ([written, money, number = "", next]) => ({
    number: number.replace(/[_,](?=\d{3})|\.0+$/g, ""),
    word: (money ?? next ?? "").trim(),
    written,
  }));
}

/** The first amount in the answer whose number the sentences give only with other units. */
export function changedUnit(answer: string, sentences: readonly string[]): string | undefined {
  const wordsByNumber = new Map<string, Set<string>>();
  for (const { number, word } of sentences.flatMap(quantitiesIn)) {
    wordsByNumber.set(number, (wordsByNumber.get(number) ?? new Set<string>()).add(word));
  }
  return quantitiesIn(answer).find(({ number, word }) => {
    const quoted = wordsByNumber.get(number);
    if (!quoted || quoted.has(word) || quoted.has("") || word === "") return false;
    const unit = unitCalled(word);
    return unit !== undefined && [...quoted].every((other) => (unitCalled(other) ?? unit) !== unit);
  })?.written;
}
