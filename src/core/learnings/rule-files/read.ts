import type { Reach } from "../origin.ts";
import type { RowFields } from "../row.ts";
import { fileReach, fileScope, isFolderNotes, unreadable } from "./file-scope.ts";
import { BLOCK_END, BLOCK_START, kindUnder, noteIn, scopeUnder } from "./markup.ts";
import { type Block, outlineOf } from "./outline.ts";

export type Rule = RowFields & {
  line: number;
  scope: string;
  /** Its statement without the headings and lead-ins. */
  bare: string;
  /** It stands in the block that `learn export` wrote, so the ledger is its source. */
  exported?: true;
};

export interface Rules {
  rules: Rule[];
  reach: Reach;
  /** Where each piece of text that became no rule starts. */
  skipped: number[];
}

/** An example that is longer than this would crowd other rows out of a brief. */
const MAX_CODE_CHARS = 300;
const MAX_CODE_LINES = 6;
const MAX_LEAD_CHARS = 160;
const MAX_LABEL_WORDS = 4;

/** Words with which a heading says only that rules follow. Any other heading is kept. */
const EMPTY_WORDS =
  /\b(?:(?:agents?|claude)(?:\.md)?|copilot|cursor|rules?|guide(?:line)?s?|instructions|notes|conventions|style|standards|general|project|repo(?:sitory)?|cod(?:e|ing)|key|core|important|overview|and|for|the|this)\b/gi;
const NAMES_A_DOCUMENT = /\b(?:instructions|guidelines|guide)$/i;
/** A title or an opening line with one of these is more than a name or an introduction. */
const DIRECTS =
  /\b(?:don['’]?ts?|not|never|always|must|only|avoid|use|run|when|allowed|except\w*|anti-?patterns?|pitfalls|mistakes|bad|forbidden|deprecated)\b|❌/i;
const CONTENTS = /^(?:table of contents|contents|toc|index)$/i;
const LINK = /\[[^\]]*\]\(([^)]*)\)/g;

/**
 * The rules in the file at `path` from the repository's root: its bullets and paragraphs. Each is
 * replayed alone, so it takes along the headings and lead-ins above it. Throws if the scope is unclear.
 */
export function readRuleFile(path: string, text: string): Rules {
  // Pasted text brings no-break spaces, after which a dash would not start a bullet.
  const plain = text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  const { frontMatter, body } = splitFrontMatter(plain);
  const reader = new RuleReader(fileScope(path, frontMatter));
  const blocks = outlineOf(body);
  const isAboutAll = isFolderNotes(path) || path.endsWith("copilot-instructions.md");
  reader.read(isAboutAll ? reader.afterIntroduction(blocks) : blocks, []);
  const skipped = reader.skipped.sort((a, b) => a - b);
  return { rules: reader.rules, reach: fileReach(path, frontMatter), skipped };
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

/** A heading, or a tag that serves as one and has no depth. */
interface Section {
  text: string;
  depth?: number;
}

class RuleReader {
  readonly rules: Rule[] = [];
  readonly skipped: number[] = [];
  readonly #scope: string;
  /** Those that are open, the outermost first. */
  #sections: Section[] = [];
  #isExported = false;

  constructor(scope: string) {
    this.#scope = scope;
  }

  /** AGENTS.md and its like open with the project's name, and often a line about the file itself. */
  afterIntroduction(blocks: Block[]): Block[] {
    const [title, first, next] = blocks;
    if (title?.type !== "heading" || blocks.findLastIndex(isTitle) !== 0) return blocks;
    const isName = isLabel(title.text) || NAMES_A_DOCUMENT.test(title.text);
    if (!isName || DIRECTS.test(title.text)) return blocks;
    const introduces = first?.type === "paragraph" && next && !endsInColon(first.text);
    if (!introduces || DIRECTS.test(first.text)) return blocks.slice(1);
    this.skipped.push(first.line);
    return blocks.slice(2);
  }

  /** `leads` are the lead-ins of the lists that hold these blocks. */
  read(blocks: readonly Block[], leads: readonly string[], isItem = false): void {
    let above = leads;
    for (let at = 0; at < blocks.length; at++) {
      const block = blocks[at] as Block;
      if (block.type === "paragraph") {
        const opensItem = isItem && at === 0;
        if (this.#readParagraph(block, blocks[at + 1], above, opensItem)) at++;
        // Whatever else a bullet holds is about its first words.
        if (opensItem) above = [...leads, block.text];
      } else if (block.type === "list") {
        for (const item of block.items) this.read(item, above, true);
      } else if (block.type === "code" || block.type === "layout") {
        this.skipped.push(block.line);
      } else {
        this.#enter(block);
      }
    }
  }

  /** Whether it has dealt with the next block too. */
  #readParagraph(
    { line, text }: { line: number; text: string },
    next: Block | undefined,
    leads: readonly string[],
    opensItem: boolean,
  ): boolean {
    const leadsIn = endsInColon(text) || isLabel(text) || (!opensItem && isBold(text));
    if (next?.type === "list" && leadsIn) {
      this.read([next], [...leads, text]);
      return true;
    }
    const code = next?.type === "code" && leadsIn && inlineCode(next.text);
    if (code) {
      this.#add(line, leads, `${withColon(text)} ${code}`);
      return true;
    }
    const isCutOff = endsInColon(text) && (next !== undefined || !opensItem);
    const isCaption = !opensItem && isBold(text) && (isLabel(text) || next?.type === "code");
    if (!this.#isExported && (isCutOff || isCaption || this.#isPointer(text))) {
      this.skipped.push(line);
    } else {
      this.#add(line, leads, text);
    }
    return false;
  }

  #enter(block: Block): void {
    if (block.type === "heading") {
      const { depth, text } = block;
      // A heading ends the headings of its depth or deeper, but not a tag that is open around it.
      const tag = this.#sections.findLastIndex((section) => section.depth === undefined);
      const kept = this.#sections.filter((open, at) => at <= tag || (open.depth ?? 0) < depth);
      this.#sections = [...kept, { text, depth }];
    } else if (block.type === "tag") {
      const open = this.#sections.findLastIndex(({ text, depth }) => !depth && text === block.name);
      if (!block.closes && !/^(?:br|hr|img)$/i.test(block.name)) {
        this.#sections.push({ text: block.name });
      } else if (open !== -1) this.#sections.length = open;
    } else if (block.type === "comment" && [BLOCK_START, BLOCK_END].includes(block.text)) {
      this.#isExported = block.text === BLOCK_START;
      this.#sections = [];
    }
  }

  /** An entry in a table of contents, a bare link or an `@file` import says where rules are. */
  #isPointer(text: string): boolean {
    const links = [...text.matchAll(LINK)];
    const words = wordsIn(text.replace(LINK, "").replace(/^@\S+$/, ""));
    const isListed = this.#sections.some((section) => CONTENTS.test(titleOf(section)));
    const opensWithAnchor = /^[\d.\s*_]*\[[^\]]*\]\(#/.test(text);
    const isEntry = (isListed && links.length > 0) || opensWithAnchor;
    return words.length === 0 || (isEntry && words.length <= MAX_LABEL_WORDS);
  }

  #add(line: number, leads: readonly string[], text: string): void {
    const headings = this.#sections.map((section) => section.text).reverse();
    const bare = noteIn(text).statement;
    if (this.#isExported) {
      const kind = kindUnder(headings[0] ?? "") ?? "convention";
      const scope = headings.map(scopeUnder).find(Boolean) ?? this.#scope;
      this.rules.push({ line, kind, scope, ...noteIn(text), bare, exported: true });
      return;
    }
    const titles = this.#sections.map(titleOf).filter(saysSomething);
    const context = [titles.join(" > "), ...leads.map(startOf)].filter((part) => part !== "");
    const statement = [...context.map(withColon), text].join(" ");
    this.rules.push({ line, kind: "convention", scope: this.#scope, ...noteIn(statement), bare });
  }
}

function isTitle(block: Block): boolean {
  return block.type === "heading" && block.depth === 1;
}

/** Without its number, which changes whenever a section is added above it. */
function titleOf({ text, depth }: Section): string {
  if (depth === undefined) return text.replace(/[_-]/g, " ");
  return text.replace(/^\d+(?:\.\d+)*[.)] |^\d+(?:\.\d+)+ /, "").replace(/\*\*|:$/g, "");
}

function saysSomething(title: string): boolean {
  return /[\p{L}\p{So}]/u.test(title.replace(EMPTY_WORDS, ""));
}

function wordsIn(text: string): string[] {
  return text.split(" ").filter((word) => /\p{L}/u.test(word));
}

/** A few words that name what follows, such as "**Don't**", and are no sentence. */
function isLabel(text: string): boolean {
  return wordsIn(text).length <= MAX_LABEL_WORDS && !/[.!。][*_]{0,2}$/.test(text);
}

/** Bold from end to end, and no sentence: a heading in all but its markup. */
function isBold(text: string): boolean {
  return /^(\*\*|__)[^*]*[^*.!]\1$/.test(text);
}

function endsInColon(text: string): boolean {
  return /[:：][*_]{0,2}$/.test(text);
}

function withColon(text: string): string {
  return endsInColon(text) ? text : `${text.replace(/\.$/, "")}:`;
}

/** Of a long lead-in, the sentence that leads in. It is repeated in every row under it. */
function startOf(lead: string): string {
  if (lead.length <= MAX_LEAD_CHARS) return lead;
  const sentences = lead.split(/(?<=[.!?]) (?=\p{Lu})/u);
  return (endsInColon(lead) ? sentences.at(-1) : sentences[0]) as string;
}

/** Each line in backticks of its own, since a row is one line. */
function inlineCode(code: string): string | undefined {
  const lines = code.split("\n").filter((line) => line.trim() !== "");
  const text = lines.map((line) => `\`${line.trim()}\``).join(" ");
  return lines.length <= MAX_CODE_LINES && text.length <= MAX_CODE_CHARS ? text : undefined;
}
