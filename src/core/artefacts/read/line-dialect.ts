// The frontmatter of GSD and get-shit-done looks like YAML, but both tools read it line by line:
// a value is whatever follows its key or dash, so their users never quote one.

import { MAX_NESTING } from "../../limits.ts";

interface Entry {
  /** From 1. */
  line: number;
  indent: number;
  text: string;
  /** The lines that are indented under it. */
  children: Entry[];
}

export interface Pair {
  key: string;
  value: unknown;
  line: number;
}

const KEY = /^([\w-]+)[ \t]*:(.*)$/s;
const DASH = /^-(?:\s+|$)/;
const QUOTED = /^(["'])(.*)\1$/s;
const FOLDED = /^[|>][+-]?$/;

/** The top-level keys, repeats included. A line that is neither a key nor an item is passed over. */
export function readLineDialect(lines: readonly string[]): Pair[] {
  return pairsOf(nest(lines));
}

function nest(lines: readonly string[]): Entry[] {
  const root: Entry = { line: 0, indent: -1, text: "", children: [] };
  const open = [root];
  for (const [index, line] of lines.entries()) {
    const text = line.trim();
    if (text === "" || text.startsWith("#")) continue;
    // A list may stand at the same indent as its key.
    const indent = line.search(/\S/) + (DASH.test(text) ? 0.5 : 0);
    while ((open.at(-1) as Entry).indent >= indent || open.length > MAX_NESTING) open.pop();
    const entry = { line: index + 1, indent, text, children: [] };
    open.at(-1)?.children.push(entry);
    open.push(entry);
  }
  return root.children;
}

function pairsOf(entries: readonly Entry[]): Pair[] {
  return entries.flatMap(({ text, children, line }) => {
    const [, key, rest = ""] = KEY.exec(text) ?? [];
    return key === undefined ? [] : [{ key, value: valueUnder(rest, children), line }];
  });
}

function mappingOf(entries: readonly Entry[]): Record<string, unknown> {
  return Object.fromEntries(pairsOf(entries).map(({ key, value }) => [key, value]));
}

function valueUnder(rest: string, children: readonly Entry[]): unknown {
  const written = withoutComment(rest);
  if (FOLDED.test(written)) return textOf(children);
  if (written !== "") return scalarOf(written);

  const items = children.filter(({ text }) => DASH.test(text));
  if (items.length > 0) return items.map(itemOf);
  if (children.some(({ text }) => KEY.test(text))) return mappingOf(children);
  return textOf(children) || null;
}

function itemOf(item: Entry): unknown {
  const text = item.text.replace(DASH, "");
  if (!/^[\w-]+:(\s|$)/.test(text)) return scalarOf(withoutComment(text));
  return mappingOf([{ ...item, text, children: [] }, ...item.children]);
}

function textOf(entries: readonly Entry[]): string {
  return entries.map(({ text, children }) => `${text} ${textOf(children)}`.trim()).join(" ");
}

function withoutComment(text: string): string {
  const trimmed = text.trim();
  return QUOTED.test(trimmed) ? trimmed : text.replace(/\s# .*$/s, "").trim();
}

function scalarOf(text: string): unknown {
  if (text === "true" || text === "false") return text === "true";
  if (!text.startsWith("[") || !text.endsWith("]")) return unquoted(text);
  const items = text.slice(1, -1).match(/(?:"[^"]*"|[^,])+/g) ?? [];
  return items.map((item) => unquoted(item.trim())).filter((item) => item !== "");
}

function unquoted(text: string): string {
  return QUOTED.exec(text)?.[2] ?? text;
}
