// Finds, in a repository's history, bugs to put back and changes that turned out sound.

import { isTestPath } from "../src/core/harness/conventions.ts";
import { diffRows, isChanged } from "../src/core/reviews/diff.ts";
import type { Checkout } from "../test/support/checkout.ts";

const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|cc?|cpp|h)$/;
const FIX = /^fix|\b(?:fix(?:e[sd])?|bug|revert)\b/i;
/** Fixes that change no behaviour, by their own account. */
const NO_BUG = /\b(?:typ(?:e|o|ing)s?|lint|docs?|comments?|tests?|ci|build|deps|format)\b/i;
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#\s)/;

const MAX_FILES = 2;
const CHANGED_LINES = { least: 2, most: 60 };
/** A change counts as sound only after this many later commits, none of which fixed its files. */
const QUIET_COMMITS = 100;

interface Commit {
  id: string;
  subject: string;
  paths: string[];
  sources: string[];
  changedLines: number;
}

export interface Case {
  kind: "bug" | "sound";
  commit: string;
  subject: string;
  /** The commit whose files the case starts from, with `before` written over them. */
  parent: string;
  before: Record<string, string>;
  after: Record<string, string>;
}

/** `count` of each kind, spread evenly over the history. `offset`, from 0 to 1, picks others. */
export function findCases(repo: Checkout, count: number, offset: number): Case[] {
  const commits = history(repo);
  const small = commits.filter(({ sources: { length }, changedLines }) => {
    const { least, most } = CHANGED_LINES;
    return length > 0 && length <= MAX_FILES && changedLines >= least && changedLines <= most;
  });
  // A fix that came with a test is one that its authors could show to be a bug.
  const fixes = small.filter(
    ({ subject, paths }) =>
      /^fix/i.test(subject) && !NO_BUG.test(subject) && paths.some(isTestPath),
  );
  const quiet = small.filter((commit) => {
    const at = commits.indexOf(commit);
    const later = commits.slice(Math.max(0, at - QUIET_COMMITS), at);
    const touches = ({ sources }: Commit): boolean =>
      sources.some((path) => commit.sources.includes(path));
    const wasFixed = later.some((each) => FIX.test(each.subject) && touches(each));
    return (
      at >= QUIET_COMMITS && !FIX.test(commit.subject) && !NO_BUG.test(commit.subject) && !wasFixed
    );
  });
  return [
    ...spread(fixes, count, offset, (commit) => undone(repo, commit)),
    ...spread(quiet, count, offset, (commit) => lasting(repo, commit)),
  ];
}

/** Newest first. */
function history(repo: Checkout): Commit[] {
  const log = repo.git("log", "--no-merges", "--no-renames", "--numstat", "--format=%x00%H %s");
  return log
    .split("\0")
    .slice(1)
    .map((entry) => {
      const [, id = "", subject = ""] = /^(\w+) (.*)/.exec(entry) ?? [];
      const files = Array.from(
        entry.matchAll(/^(\d+)\t(\d+)\t(.+)$/gm),
        ([, add, cut, path = ""]) => ({
          path,
          lines: Number(add) + Number(cut),
        }),
      );
      const sources = files.filter(({ path }) => SOURCE.test(path) && !isTestPath(path));
      return {
        id,
        subject,
        paths: files.map(({ path }) => path),
        sources: sources.map(({ path }) => path),
        changedLines: sources.reduce((sum, { lines }) => sum + lines, 0),
      };
    });
}

/** From each of `count` evenly spaced places, the next unused commit that makes a case. */
function spread(
  commits: readonly Commit[],
  count: number,
  offset: number,
  caseOf: (commit: Commit) => Case | undefined,
): Case[] {
  const tried = new Set<Commit>();
  return Array.from({ length: count }, (_, place) => {
    const start = Math.floor(((place + offset) * commits.length) / count);
    for (const commit of [...commits.slice(start), ...commits.slice(0, start)]) {
      const found = !tried.has(commit) && caseOf(commit);
      tried.add(commit);
      if (found) return [found];
    }
    return [];
  }).flat();
}

/** The fix taken out again. Its tests, notes and comments are in neither side. */
function undone(repo: Checkout, commit: Commit): Case | undefined {
  const edit = editOf(repo, commit);
  if (!edit) return undefined;
  const fixed = Object.entries(edit.after).map(([path, text]) => {
    const lines = diffRows(edit.before[path] ?? "", text)
      .filter((row) => row.after !== undefined && !(isChanged(row) && COMMENT.test(row.text)))
      .map((row) => (isChanged(row) ? row.text.replace(/\s+\/\/ .*/, "") : row.text));
    return [path, `${lines.join("\n")}\n`];
  });
  return { ...edit, kind: "bug", before: Object.fromEntries(fixed), after: edit.before };
}

/** The change, if it adds code and all of that is still in the repository. */
function lasting(repo: Checkout, commit: Commit): Case | undefined {
  const edit = editOf(repo, commit);
  if (!edit) return undefined;
  const added = commit.sources.flatMap((path) => {
    const today = textAt(repo, "HEAD", path) ?? "";
    return diffRows(edit.before[path] ?? "", edit.after[path] ?? "")
      .filter(({ before, text }) => before === undefined && /\w/.test(text) && !COMMENT.test(text))
      .map(({ text }) => today.includes(text.trim()));
  });
  return added.length > 0 && added.every(Boolean) ? { ...edit, kind: "sound" } : undefined;
}

/** Nothing if the commit adds or deletes a source file. */
function editOf(repo: Checkout, { id, subject, sources }: Commit): Omit<Case, "kind"> | undefined {
  const [before, after] = [`${id}^`, id].map((at) =>
    Object.fromEntries(sources.map((path) => [path, textAt(repo, at, path) ?? ""])),
  );
  if (!before || !after || [before, after].flatMap(Object.values).includes("")) return undefined;
  return { commit: id, subject, parent: `${id}^`, before, after };
}

function textAt(repo: Checkout, commit: string, path: string): string | undefined {
  return repo.git("ls-tree", commit, "--", path)
    ? repo.run(["show", `${commit}:${path}`]).toString()
    : undefined;
}
