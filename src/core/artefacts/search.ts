import { Cache } from "../cache.ts";
import { KIB } from "../limits.ts";
import { Problem } from "../problem.ts";
import { compileRegex, type Regex } from "../regex.ts";
import { MAX_PATTERN_WORK } from "./limits.ts";
import { LEAD_LENGTH } from "./wording.ts";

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

export interface Match {
  start: number;
  text: string;
}

/**
 * Runs a schema's patterns over one file, within a budget.
 *
 * One RE2 search is linear in the text, but it is also linear in the pattern, and counting matches
 * starts a search for each: `a*b|a` reads the rest of the text every time. A Worker's clock stands
 * still while it computes, so each search is charged beforehand for the most that it could read.
 */
export class Search {
  #budget = MAX_PATTERN_WORK;

  /** Searches for the next match only when it is asked for. */
  *matches(pattern: string, text: string, flags = ""): Generator<Match> {
    const regex = regexOf(pattern, flags);
    const matcher = regex.matcher(text);
    this.#charge(regex, pattern, text.length);
    while (matcher.find()) {
      yield { start: matcher.start(), text: matcher.group() ?? "" };
      this.#charge(regex, pattern, text.length - matcher.end());
    }
  }

  test(pattern: string, text: string): boolean {
    return this.capture(pattern, text) !== undefined;
  }

  /** The first of a rule's `meanings` whose pattern matches, in any letter case. */
  meaningOf(text: string, meanings: Record<string, string> = {}): string | undefined {
    const lead = text.slice(0, LEAD_LENGTH);
    const matches = (pattern: string): boolean => this.capture(pattern, lead, "i") !== undefined;
    return Object.entries(meanings).find(([, pattern]) => matches(pattern))?.[0];
  }

  /** The first group of the first match: empty if the pattern has none, `undefined` if no match. */
  capture(pattern: string, text: string, flags = ""): string | undefined {
    const regex = regexOf(pattern, flags);
    this.#charge(regex, pattern, text.length);
    const matcher = regex.matcher(text);
    if (!matcher.find()) return undefined;
    return (regex.groupCount() > 0 && matcher.group(1)) || "";
  }

  #charge(regex: Regex, pattern: string, characters: number): void {
    this.#budget -= regex.programSize() * characters;
    if (this.#budget >= 0) return;
    throw Problem.tooLarge(
      "pattern-too-costly",
      `The schema's patterns passed the limit of ${MAX_PATTERN_WORK} steps on this file, at ` +
        `${JSON.stringify(pattern)}. Simplify that pattern or shorten the file.`,
    );
  }
}
