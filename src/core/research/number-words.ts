import { sum } from "../lists.ts";

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";

const VALUES = new Map([
  ...SMALL.split(" ").map((word, index) => [word, index] as const),
  ...TENS.split(" ").map((word, index) => [word, 20 + 10 * index] as const),
]);
const SCALES = new Map([
  ["hundred", 1e2],
  ["thousand", 1e3],
  ["million", 1e6],
  ["billion", 1e9],
]);

const SCALE = `(?:${[...SCALES.keys()].join("|")})\\b`;
const WORD = `\\b(?:(?:${[...VALUES.keys()].join("|")})\\b|${SCALE})`;
const COUNT = `(?<![\\w.,])\\d{1,6}(?:\\.\\d{1,6})?(?= ${SCALE})`;
const RUN = new RegExp(`(?:${COUNT}|${WORD})(?:(?:[- ]| and )${WORD}){0,20}`, "g");

/** Lower-case English with its numbers in digits: "two hundred and five", "1.5 million". */
export function inDigits(text: string): string {
  return text.replace(RUN, (run) => {
    // A dash is a sign in "-2 million", and a hyphen before a word.
    const gap = /^\d/.test(run) ? "" : " ";
    return gap + numbersOf(run.split(/[- ]/)).join(" ");
  });
}

/** A run of words may hold several numbers, as in "between five and ten". */
function numbersOf(words: string[]): number[] {
  const numbers: number[] = [];
  /** The number being read, largest part first. */
  let parts: number[] = [];
  function finish(): void {
    if (parts.length > 0) numbers.push(sum(parts));
    parts = [];
  }

  for (const word of words) {
    if (word === "and") {
      if ((parts.at(-1) ?? 0) < 100) finish();
      continue;
    }
    const scale = SCALES.get(word);
    let value = VALUES.get(word) ?? Number(word);
    if (scale) {
      const counted = parts.splice(parts.findLastIndex((part) => part >= scale) + 1);
      value = Math.round((counted.length > 0 ? sum(counted) : 1) * scale);
    }
    if (value >= roomUnder(parts.at(-1) ?? 0)) finish();
    parts.push(value);
  }
  finish();
  return numbers;
}

/** What can be added to a part is smaller than this: 10 for "twenty", 100 for "two hundred". */
function roomUnder(part: number): number {
  return part < 20 ? 0 : 10 ** (/0*$/.exec(String(part))?.[0].length ?? 0);
}
