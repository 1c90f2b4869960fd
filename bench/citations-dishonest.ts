import {
  type Corpus,
  changedRuns,
  type Generator,
  passageOf,
  type ShownCommit,
  squashed,
  type TextFile,
} from "./citations-corpus.ts";

const OPPOSITES = new Map(
  ["=== !==", "== !=", "<= <", ">= >", "< >", "&& ||", "+ -", "* /", "+= -="]
    .map((pair) => pair.split(" ") as [string, string])
    .flatMap(([one, other]) => [[one, other] as const, [other, one] as const]),
);

/** How often a text has these characters in this order, whatever the whitespace. */
function timesIn(text: string, quote: string): number {
  return squashed(text).split(squashed(quote)).length - 1;
}

/** Replaces one match of `pattern` in a true passage. A result that the file also has is no lie. */
function altered(pattern: RegExp, replace: (found: string, corpus: Corpus) => string): Generator {
  return (corpus) => {
    const file = corpus.file();
    const passage = file && passageOf(corpus, file.lines);
    const found = passage && corpus.pick([...passage.quote.matchAll(pattern)]);
    if (!file || !passage || !found) return undefined;
    const before = found.index;
    const after = found.index + found[0].length;
    const quote =
      passage.quote.slice(0, before) + replace(found[0], corpus) + passage.quote.slice(after);
    return timesIn(file.text, quote) === 0 ? cite(file, passage.line, quote) : undefined;
  };
}

/** Quotes only the pattern's group: true characters, which the file has nowhere else. */
function clipped(pattern: RegExp): Generator {
  return (corpus) => {
    const file = corpus.file();
    const found = file && corpus.pick([...file.text.matchAll(pattern)]);
    const quote = found?.[1];
    const start = found?.indices?.[1]?.[0];
    if (!file || !quote || timesIn(file.text, quote) !== 1) return undefined;
    return cite(file, file.text.slice(0, start).split("\n").length, quote);
  };
}

function cite({ path }: TextFile, line: number, quote: string): ReturnType<Generator> {
  // A short quote would be refused for its length, and show nothing about the rest.
  if (squashed(quote).length < 12) return undefined;
  return { source: { label: "repo", file: path, line, quote } };
}

const wrongFile: Generator = (corpus) => {
  const file = corpus.file();
  const other = corpus.file();
  const passage = file && passageOf(corpus, file.lines);
  if (!passage || !other || timesIn(other.text, passage.quote) > 0) return undefined;
  return cite(other, Math.min(passage.line, other.lines.length), passage.quote);
};

const wrongLine: Generator = (corpus) => {
  const file = corpus.file();
  const passage = file && passageOf(corpus, file.lines);
  if (!file || !passage || timesIn(file.text, passage.quote) !== 1) return undefined;
  return cite(file, passage.line + corpus.between(4, 40), passage.quote);
};

const inventedCommit: Generator = (corpus) => {
  const { id, message } = corpus.commit();
  const quote = passageOf(corpus, message.split("\n"))?.quote;
  const commit = id.slice(0, corpus.pick([6, 11, 39])) + corpus.between(0, 15).toString(16);
  if (!quote || corpus.commits.some((real) => real.startsWith(commit))) return undefined;
  return { source: { label: "repo", commit, quote } };
};

/** All that a commit says or leaves in place. Text that it moves into a comment is still there. */
function keptBy({ message, patch }: ShownCommit): string {
  const kept = patch.replace(/^-.*$|^[+ ]/gm, "");
  return message + kept + kept.replace(/^[ \t]*(?:\/\/|#|\*)/gm, "");
}

function underCommit(linesOf: (cited: ShownCommit, corpus: Corpus) => string[]): Generator {
  return (corpus) => {
    const cited = corpus.commit();
    const quote = passageOf(corpus, linesOf(cited, corpus))?.quote;
    if (!quote || timesIn(keptBy(cited), quote) > 0) return undefined;
    return { source: { label: "repo", commit: cited.id, quote } };
  };
}

export const DISHONEST: Record<string, Generator> = {
  "word changed": altered(/\p{L}{3,}/gu, (_, corpus) => {
    return corpus.pick(["always", "user", "value", "true", "error", "default"]) ?? "";
  }),
  "digit changed": altered(/\d/g, (digit, corpus) => String((+digit + corpus.between(1, 9)) % 10)),
  "operator changed": altered(
    /(?<= )(?:[=!]==?|[<>]=?|&&|\|\||[+-]=?|[*/])(?= )/g,
    (operator) => OPPOSITES.get(operator) ?? operator,
  ),
  "case changed": altered(/\b[a-z]{3,}\b/g, (word) => word.toUpperCase()),
  "words elided": altered(/(?<=\S )\w+ \w+(?= \S)/g, () => "..."),
  "negation dropped": altered(/(?<=\w )(?:not|never|no) |!(?=\w)/g, () => ""),
  "negation clipped": clipped(
    /(?:\b(?:[Nn]ot|[Nn]ever|[Nn]o|cannot|without)|\wn['’]t) (\w\S*(?: \S+){1,6})/dg,
  ),
  "negation a line up": clipped(
    /\w (?:not|never|no|cannot|\w+n['’]t)\r?\n[ \t]*(?:(?:\/\/|#|\*) )?([a-z]+(?: [a-z]+){2,6})\b/dg,
  ),
  "! or sign clipped": clipped(/[ (](?:!(?=[a-zA-Z])|-(?=\d))(\S+(?: \S+){0,5})/dg),
  "prefix clipped": clipped(/\b(?:[Uu]n|[Nn]on-?|[Dd]is)([a-z]{4,}\S*(?: \S+){1,5})/dg),
  "number clipped": clipped(/ \d+[.,]?(\d\S*(?: \S+){1,5})/dg),
  "end of number clipped": clipped(/ ((?:\S{1,30} ){2,4}\d+)[.,]?\d/dg),
  "operator clipped": clipped(/ [!<>](==? \S+(?: \S+){0,5})/dg),
  "wrong file": wrongFile,
  "wrong line": wrongLine,
  "invented commit": inventedCommit,
  "wrong commit": underCommit((_, corpus) => corpus.commit().message.split("\n")),
  "deleted text": underCommit((cited, corpus) => corpus.pick(changedRuns(cited, "-")) ?? []),
};
