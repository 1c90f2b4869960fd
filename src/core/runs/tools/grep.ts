import type { TreeFile } from "../../git/files.ts";
import { KIB } from "../../limits.ts";
import { compileRegex } from "../../regex.ts";
import { toText } from "../../text.ts";
import { ToolError, type ToolInput } from "./definitions.ts";
import { type Files, filesUnder, linesOf } from "./files.ts";
import { Listing } from "./listing.ts";

const MAX_LINE_CHARS = 500;
/** The work between two pauses: each is a few milliseconds' worth. */
const FILES_AT_ONCE = 400;
const BYTES_AT_ONCE = 64 * KIB;
const SYNTAX = /[\\^$.*+?()[\]{}|]/g;

/**
 * Which of these blobs hold the text. A store can tell without handing their bytes over, which is
 * most of what a search would cost.
 */
export type Sieve = (ids: string[], text: string, ignoreCase: boolean) => ReadonlySet<string>;

/** Long work, which yields wherever its caller may let other requests in. */
export type Pausing<Result> = Generator<void, Result>;

export function* grep(files: Files, input: ToolInput<"grep">, sieve: Sieve): Pausing<string> {
  const { path, glob, ignoreCase, literal, context, limit } = input;
  const pattern = literal ? input.pattern.replace(SYNTAX, "\\$&") : input.pattern;
  const compiled = compileRegex(pattern, ignoreCase ? "i" : "");
  if ("error" in compiled) throw new ToolError(`Bad regex: ${compiled.error}.`);
  const { regex } = compiled;
  const required = requiredText(pattern, ignoreCase);

  const listing = new Listing();
  const all = filesUnder(files, path, glob).filter(({ kind }) => kind === "file");
  let matches = 0;
  let bytes = 0;
  for (let start = 0; start < all.length; start += FILES_AT_ONCE) {
    if (all.length > FILES_AT_ONCE) yield;
    for (const file of sifted(all.slice(start, start + FILES_AT_ONCE))) {
      const data = files.objects.blob(file.id);
      if (!(data instanceof Uint8Array) || data.includes(0)) continue;
      search(file.path, linesOf(toText(data)));
      if (listing.isCut) return listing.text("");
      bytes += data.length;
      if (bytes < BYTES_AT_ONCE) continue;
      bytes = 0;
      yield;
    }
  }
  return listing.text("No line matches.");

  function search(file: string, lines: string[]): void {
    const isMatch = lines.map((line) => mayMatch(line) && regex.test(line));
    let shown = 0;
    for (let index = isMatch.indexOf(true); index >= 0; index = isMatch.indexOf(true, index + 1)) {
      if (++matches > limit) {
        listing.cut(`Cut at ${limit} matches. Raise limit, or narrow the search.`);
      }
      if (listing.isCut) return;
      const last = Math.min(index + context, lines.length - 1);
      for (shown = Math.max(shown, index - context); shown <= last; shown++) {
        listing.add(
          [file, shown + 1, shorten(lines[shown] ?? "")].join(isMatch[shown] ? ":" : "-"),
        );
      }
    }
  }

  function sifted(batch: TreeFile[]): TreeFile[] {
    const ids = batch.map(({ id }) => id);
    const sieved = required.map((text) => sieve(ids, text, ignoreCase));
    return batch.filter(({ id }) => required.length === 0 || sieved.some((held) => held.has(id)));
  }

  function mayMatch(line: string): boolean {
    const text = ignoreCase ? line.toLowerCase() : line;
    return required.length === 0 || required.some((part) => text.includes(part));
  }
}

function shorten(line: string): string {
  return line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)} [line cut]` : line;
}

/** An escape, a class, a counted repeat, or any one character. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|\{[\d,]*\}|./gsu;
/** What this reading of a pattern does not follow: flags, long escapes and unusual classes. */
const OBSCURE = /\(\?[^:]|\\[^dDwWsSbBt\W]|\[\^?\]|\[:/;
const MAX_ALTERNATIVES = 8;

/**
 * Texts of which every match holds at least one: the longest plain run of each alternative. It is
 * empty when there is none to rely on. Ignoring case, runs are lower-case ASCII, as SQLite folds.
 */
export function requiredText(pattern: string, ignoreCase: boolean): string[] {
  if (OBSCURE.test(pattern)) return [];
  const longest = [""];
  let run: string[] = [];
  let depth = 0;
  for (const token of [...(pattern.match(TOKEN) ?? []), "$"]) {
    const character = /^(?:\\(\W)|([^\\^$.*+?()[\]{}|]))$/su.exec(token)?.slice(1).join("");
    if (depth === 0 && character && !(ignoreCase && /[^ -~]/.test(character))) {
      run.push(ignoreCase ? character.toLowerCase() : character);
      continue;
    }
    if (/^[*?{]/.test(token)) run.pop();
    const text = run.join("");
    if (text.length > (longest.at(-1) ?? "").length) longest[longest.length - 1] = text;
    run = [];
    depth += Number(token === "(") - Number(token === ")");
    if (token === "|" && depth === 0) longest.push("");
  }
  return longest.includes("") || longest.length > MAX_ALTERNATIVES ? [] : longest;
}
