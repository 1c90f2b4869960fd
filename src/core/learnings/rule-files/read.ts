import MarkdownIt from "markdown-it";
import { flattened } from "../note.ts";
import type { RowFields } from "../row.ts";
import { fileScope, isFolderNotes, unreadable } from "./file-scope.ts";
import { BLOCK_END, kindUnder, noteIn, scopeUnder } from "./markup.ts";

type Rule = RowFields & { line: number };

export interface Rules {
  rules: Rule[];
  /** Where the paragraphs, tables and code that became no rule start. */
  skipped: number[];
}

interface Heading {
  tag: string;
  text: string;
}

interface Passage {
  line: number;
  text: string;
  isBullet: boolean;
  /** The lead-ins, such as "Never commit:", of the lists that hold it. */
  leadIns: string[];
  /** Those that it stands under, the nearest first. */
  headings: Heading[];
}

/** Under a title like this, a bullet means the opposite of what it says by itself. */
const WARNING =
  /\b(?:don['’]?ts?|not|never|avoid|anti-?patterns?|pitfalls|mistakes|bad|forbidden)\b|❌/i;

// Inline markup is kept as written, so it is not parsed.
const markdown = new MarkdownIt({ html: true }).disable("inline");

/**
 * The rules in the file at `path` from the repository's root: its bullets. A file that holds one
 * rule as prose has no bullets, so there the paragraphs count. Throws if the scope is unclear.
 */
export function readRuleFile(path: string, text: string): Rules {
  // Pasted text brings no-break spaces, after which a dash would not start a bullet.
  const plain = text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  const { frontMatter, body } = splitFrontMatter(plain);
  const ownScope = fileScope(path, frontMatter);
  const { passages, skipped } = passagesOf(body);
  const takesProse = !isFolderNotes(path) && !passages.some(({ isBullet }) => isBullet);
  const isRule = ({ isBullet }: Passage): boolean => isBullet || takesProse;
  const prose = passages.filter((passage) => !isRule(passage)).map(({ line }) => line);
  return {
    rules: passages.filter(isRule).map((passage) => ruleOf(passage, ownScope)),
    skipped: [...skipped, ...prose].sort((a, b) => a - b),
  };
}

/** A rule is replayed alone, so it takes along what its meaning depends on. */
function ruleOf({ line, text, leadIns, headings }: Passage, ownScope: string): Rule {
  const titles = headings.map(({ text }) => text);
  const kind = kindUnder(titles[0] ?? "");
  const scope = titles.map(scopeUnder).find(Boolean) ?? ownScope;
  const warning = kind ? undefined : titles.find((title) => WARNING.test(title));
  const context = [warning ?? "", ...leadIns]
    .filter((part) => part !== "")
    .map((part) => (endsInColon(part) ? part : `${part}:`));
  return { line, kind: kind ?? "convention", scope, ...noteIn([...context, text].join(" ")) };
}

function leadsIn(text: string): boolean {
  return endsInColon(text) || (WARNING.test(text) && !/[.!]$/.test(text));
}

function endsInColon(text: string): boolean {
  return /:[*_]{0,2}$/.test(text);
}

/** The body keeps the front matter's lines, emptied, so that line numbers stay true. */
function splitFrontMatter(text: string): { frontMatter: string; body: string } {
  const lines = text.split("\n");
  const first = lines.findIndex((line) => line.trim() !== "");
  if (lines[first]?.trim() !== "---") return { frontMatter: "", body: text };
  const last = lines.findIndex((line, index) => index > first && line.trimEnd() === "---");
  if (last === -1) throw unreadable("Its front matter has no closing ---");
  const body = "\n".repeat(last + 1) + lines.slice(last + 1).join("\n");
  return { frontMatter: lines.slice(first + 1, last).join("\n"), body };
}

function passagesOf(body: string): { passages: Passage[]; skipped: number[] } {
  const passages: Passage[] = [];
  const skipped: number[] = [];
  /** For each open list, its lead-in or "". */
  const lists: string[] = [];
  let leadIn = "";
  let headings: Heading[] = [];

  const tokens = markdown.parse(body, {});
  for (const [index, { type, tag, map, content }] of tokens.entries()) {
    const line = (map?.[0] ?? 0) + 1;
    // A paragraph or heading is three tokens, with its text in the second.
    const text = flattened(tokens[index + 1]?.content ?? "");
    if (type === "paragraph_open") {
      if (tokens[index + 3]?.type.endsWith("list_open") && leadsIn(text)) leadIn = text;
      else passages.push({ line, text, isBullet: lists.length > 0, leadIns: [...lists], headings });
    }
    if (type.endsWith("list_open")) {
      lists.push(leadIn);
      leadIn = "";
    }
    if (type.endsWith("list_close")) lists.pop();
    if (type === "heading_open") {
      headings = [{ tag, text }, ...headings.filter((above) => above.tag < tag)];
    }
    if (type === "html_block" && content.trim() === BLOCK_END) headings = [];
    if (["fence", "code_block", "table_open"].includes(type)) skipped.push(line);
  }
  return { passages, skipped };
}
