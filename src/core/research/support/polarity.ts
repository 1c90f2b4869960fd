// Finds an answer that repeats its source with a negation added or dropped. It looks only at
// repetition: once an answer has a word of its own, that word may be what negates.

import { isNegation, NEGATING_CHARACTERS, NEGATING_ENDINGS } from "../../language/negations.ts";
import { STOP_WORDS } from "../../language/stop-words.ts";
import { stemOf } from "../../language/terms.ts";
import { spelt } from "../wording.ts";

/** Words that come and go when a sentence is negated, made passive or given as an answer. */
const GRAMMAR = new Set(
  `a an the any all it they we there to am is are was were be been being do does did have has get
  can could may might must shall should will would always ever also yes indeed`.split(/\s+/),
);
/** "Not after 30 days" and "not unless approved" leave the plain statement true the rest of the time. */
const LIMITS = new Set("after before beyond than unless until except if when while".split(" "));

const CONTRACTED = /\b(?:can['’]?t|cannot|won['’]t|(\w{2,6})n['’]t)\b/gi;
const NO_NEGATION = /\bnot (?:only|just)\b|\bor not\b|^\W*no\s*[,.:—-]/gi;
const BETWEEN_STATEMENTS = /(?<=[.!?;:])\s+|(?<=[。！？])|\n|, (?:so|because|as|which) /;
const NEGATING_CHARACTER = new RegExp(`[${NEGATING_CHARACTERS}]`, "g");
const CLAUSE_END = ",";

interface Statement {
  /** Its stems in order, less grammar and negations, with a comma where a clause ends. */
  terms: string[];
  /** For each negation, the place in `terms` of the word that it bears on. */
  negated: number[];
}

function statementsOf(text: string): Statement[] {
  return text
    .replace(NO_NEGATION, " ")
    .split(BETWEEN_STATEMENTS)
    .filter((sentence) => !/[?？]$/.test(sentence))
    .map(readStatement);
}

function readStatement(text: string): Statement {
  const terms: string[] = [];
  const negated: number[] = [];
  const plain = text
    .replace(CONTRACTED, "$1 not")
    .replace(/\bno longer\b/gi, "not")
    .replace(/\bn['’]|\bne\b(?=.{1,60}\b(?:pas|jamais|aucune?)\b)/gi, "")
    .replace(NEGATING_ENDINGS, " not,")
    .replace(NEGATING_CHARACTER, " not ")
    .replaceAll("ます", ",");
  for (const clause of plain.split(/[,.;()—、，。]/)) {
    const start = terms.length;
    let pending = 0;
    for (const word of spelt(clause).split(" ")) {
      if (isNegation(word)) pending++;
      else if (word !== "" && !GRAMMAR.has(word)) {
        if (!STOP_WORDS.has(word)) for (; pending > 0; pending--) negated.push(terms.length);
        terms.push(STOP_WORDS.has(word) ? word : stemOf(word));
      }
    }
    // As in "storing it is prohibited" and "wir erstatten nicht".
    for (; pending > 0 && terms.length > start; pending--) negated.push(terms.length - 1);
    terms.push(CLAUSE_END);
  }
  return { terms, negated };
}

function isContent(term: string): boolean {
  return term !== CLAUSE_END && !STOP_WORDS.has(term);
}

type Comparison = "agrees" | "opposes" | "differs";

function compare(answer: Statement, source: Statement): Comparison {
  const said = new Set(answer.terms.filter((term) => term !== CLAUSE_END));
  const has = new Set(source.terms);
  if ([...said].filter(isContent).length < 2 || [...said].some((term) => !has.has(term))) {
    return "differs";
  }
  // A word that the source also uses without a negation is one that it affirms of something.
  const places = new Set(source.negated);
  const affirmed = new Set(source.terms.filter((_, at) => !places.has(at)));
  const bearing = source.negated.filter((at) => said.has(source.terms[at] ?? ""));
  if (answer.negated.length > 0 && bearing.length > 0) return "agrees";

  if (answer.negated.length % 2 === 1) return repeatsClause(said, source) ? "opposes" : "differs";
  const denials = bearing.filter((at) => !affirmed.has(source.terms[at] ?? ""));
  if (denials.length % 2 === 0) return "agrees";
  return source.terms.some((term) => LIMITS.has(term) && !said.has(term)) ? "differs" : "opposes";
}

/** Whether a clause opens with just these words. In "we refuse to store it", the rest negates. */
function repeatsClause(said: ReadonlySet<string>, { terms }: Statement): boolean {
  let unmet: Set<string> | undefined = new Set(said);
  for (const term of terms) {
    if (unmet?.size === 0 && (term === CLAUSE_END || (!isContent(term) && !said.has(term)))) {
      return !LIMITS.has(term);
    }
    if (term === CLAUSE_END || term === "and" || term === "but") {
      if (!unmet || !said.has(term)) unmet = new Set(said);
      unmet.delete(term);
    } else if (said.has(term)) unmet?.delete(term);
    else unmet = undefined;
  }
  return false;
}

/** Each statement of an answer is compared with each of the source's, so both are bounded. */
const MAX_STATEMENTS = 50;

/** Whether the answer turns a statement of the source into its opposite. */
export function reversesSource(answer: string, sentences: readonly string[]): boolean {
  // A list's item is negated by the line that leads into it.
  const joined = sentences.map((sentence) => sentence.replace(/:\n\S+ /, " "));
  const sources = joined.flatMap(statementsOf).slice(0, MAX_STATEMENTS);
  return statementsOf(answer)
    .slice(0, MAX_STATEMENTS)
    .map((said) => sources.map((source) => compare(said, source)))
    .some((results) => results.includes("opposes") && !results.includes("agrees"));
}
