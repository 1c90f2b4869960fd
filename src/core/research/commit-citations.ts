import { Cache } from "../cache.ts";
import type { Commit } from "../git/commit.ts";
import type { ObjectSource } from "../git/reader.ts";
import { Ancestry } from "./ancestry.ts";
import { CommitDiff } from "./commit-diff.ts";
import { MAX_CACHED_CHARACTERS } from "./limits.ts";
import { matchQuote, mostTelling, type QuoteMatch } from "./match/quote.ts";
import { fileText, type SourceText } from "./match/source-text.ts";
import type { CitationResult } from "./verdict.ts";

export interface CommitCitation {
  commit: string;
  quote: string;
}

/** `id` is the commit that the prefix named. */
export type CommitChecker = (citation: CommitCitation) => CitationResult & { id?: string };

const UNKNOWN: CitationResult = {
  code: "commit_unknown",
  hint: "Neither the commit being checked nor any of its ancestors has this id.",
};
const AMBIGUOUS: CitationResult = {
  code: "commit_ambiguous",
  hint: "Several commits start with these digits. Give the whole id.",
};
const NO_HISTORY: CitationResult = {
  code: "unavailable",
  hint: "The history that would hold this commit is missing. Run `git fetch --unshallow`.",
};
const NO_DIFF: CitationResult = {
  code: "unavailable",
  hint: "Some of this commit's diff is missing or too large to read. Cite a file and line instead.",
};

/** Checks quotes against the message and diff of `head` and of its ancestors. */
export function commitChecker(objects: ObjectSource, head: string): CommitChecker {
  const ancestry = new Ancestry(objects, head);
  const cache = new Cache<SourceText>(MAX_CACHED_CHARACTERS);
  let latest: { id: string; diff: CommitDiff } | undefined;

  function diffOf(commit: Commit): CommitDiff {
    if (latest?.id !== commit.id) {
      latest = { id: commit.id, diff: new CommitDiff(objects, commit, cache) };
    }
    return latest.diff;
  }

  return ({ commit: prefix, quote }) => {
    const { ids, isComplete } = ancestry.resolve(prefix);
    const [id, rival] = ids;
    if (rival) return AMBIGUOUS;
    if (!id) return isComplete ? UNKNOWN : NO_HISTORY;
    const commit = objects.commit(id);
    return commit ? { ...searchCommit(commit, quote, diffOf), id } : NO_HISTORY;
  };
}

function searchCommit(
  commit: Commit,
  quote: string,
  diffOf: (commit: Commit) => CommitDiff,
): CitationResult {
  // The message comes first, since it needs no file's contents.
  const { line: _, ...inMessage } = matchQuote(fileText(commit.message ?? ""), quote);
  if (inMessage.code === "verified") {
    return { ...inMessage, found_in: "message", hint: "Found in the commit's message." };
  }

  const diff = diffOf(commit);
  const added = searchSide(diff, "added", quote);
  if (added?.code === "verified") {
    return { ...added, found_in: "diff", hint: "Found in the commit's diff." };
  }
  if (!diff.isComplete) return NO_DIFF;
  if (commit.message === undefined) return NO_HISTORY;

  const removed = searchSide(diff, "removed", quote);
  if (removed?.code === "verified") {
    const hint = "The commit deleted these words, so they show what is no longer so.";
    return { ...removed, code: "removed_text", found_in: "diff", hint };
  }
  const nearest = mostTelling(added ? [inMessage, added] : [inMessage], quote) ?? inMessage;
  return { ...nearest, hint: `${nearest.hint} Only the message and the added lines count.` };
}

/** A quote copied from `git show` keeps the `+`, `-` or space that starts each line there. */
function searchSide(
  diff: CommitDiff,
  side: "added" | "removed",
  quote: string,
): (QuoteMatch & { file: string }) | undefined {
  const plain = mostTelling(diff.search(side, quote), quote);
  const mark = side === "added" ? "+" : "-";
  const lines = quote.split("\n").filter((line) => line.trim() !== "");
  const isPatch = lines.every((line) => line.startsWith(mark) || line.startsWith(" "));
  if (plain?.code === "verified" || !isPatch) return plain;

  const unmarked = lines.map((line) => line.slice(1)).join("\n");
  const last = diff.search(side, unmarked, { fromLineStart: true }).at(-1);
  return last?.code === "verified" ? last : plain;
}
