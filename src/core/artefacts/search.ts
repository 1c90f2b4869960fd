import { Cache } from "../cache.ts";
import { KIB } from "../limits.ts";
import { Problem } from "../problem.ts";
import { compileRegex, type Regex } from "../regex.ts";
import { MAX_PATTERN_WORK } from "./limits.ts";

type Matcher = ReturnType<Regex["matcher"]>;

/** A compiled pattern takes far more room than its text, so this holds about 64 of them. */
const PATTERN_WEIGHT = KIB;
const compiled = new Cache<Regex>(64 * PATTERN_WEIGHT);

function regexOf(pattern: string, flags: string): Regex {
  const key = `${flags}/${pattern}`;
  const known = compiled.get(key);
  if (known) return known;

  const result = compileRegex(pattern, flags);
  if ("error" in result) throw new Error(`The schema was not validated: ${result.error}`);
  return compiled.set(key, result.regex, PATTERN_WEIGHT);
}

/** A text that charges for being read, through the two methods that the engine reads it by. */
class MeteredText extends String {
  readonly #text: string;
  readonly #price: number;
  readonly #spend: (work: number) => void;

  constructor(text: string, price: number, spend: (work: number) => void) {
    super(text);
    this.#text = text;
    this.#price = price;
    this.#spend = spend;
  }

  override charCodeAt(index: number): number {
    this.#spend(this.#price);
    return this.#text.charCodeAt(index);
  }

  override indexOf(needle: string, from = 0): number {
    const index = this.#text.indexOf(needle, from);
    this.#spend((index === -1 ? this.#text.length : index) - from);
    return index;
  }
}

/**
 * Runs a schema's patterns over one file, within a budget.
 *
 * One RE2 search is linear in the text, but it is also linear in the pattern, and counting matches
 * starts a search for each: `a*b|a` reads the rest of the text every time. A Worker's clock stands
 * still while it computes, so the budget counts the characters that the engine reads.
 */
export class Search {
  #budget = MAX_PATTERN_WORK;

  matcher(pattern: string, text: string, flags = ""): Matcher {
    const regex = regexOf(pattern, flags);
    return regex.matcher(this.#metered(text, regex, pattern));
  }

  test(pattern: string, text: string): boolean {
    return this.matcher(pattern, text).find();
  }

  /** The first group of the first match: empty if the pattern has none, `undefined` if no match. */
  capture(pattern: string, text: string, flags = ""): string | undefined {
    const regex = regexOf(pattern, flags);
    // A matcher would search twice: once for the match, and again for its groups.
    const groups: (string | null)[] | null = regex
      .re2()
      .findSubmatch(this.#metered(text, regex, pattern));
    return groups ? (groups[1] ?? "") : undefined;
  }

  #metered(text: string, regex: Regex, pattern: string): string {
    const spend = (work: number): void => this.#spend(work, pattern);
    return new MeteredText(text, regex.programSize(), spend) as unknown as string;
  }

  #spend(work: number, pattern: string): void {
    this.#budget -= work;
    if (this.#budget >= 0) return;
    // An engine that is cut short keeps half a search in its scratch space.
    compiled.clear();
    throw Problem.tooLarge(
      "pattern-too-costly",
      `The schema's patterns passed the limit of ${MAX_PATTERN_WORK} steps on this file, at ` +
        `${JSON.stringify(pattern)}. Simplify that pattern or shorten the file.`,
    );
  }
}
