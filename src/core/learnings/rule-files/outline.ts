// A rule file's Markdown as a tree of blocks, with only what the reading of rules needs.

import MarkdownIt, { type StateBlock, type Token } from "markdown-it";
import { flattened } from "../note.ts";

type Content =
  | { type: "heading"; depth: number; text: string }
  | { type: "tag"; name: string; closes: boolean }
  | { type: "paragraph" | "code" | "comment"; text: string }
  | { type: "list"; items: Block[][] }
  /** A table, or HTML of several lines. */
  | { type: "layout" };

export type Block = Content & { line: number };

const LONE_TAG = /^<(\/?)([a-z][\w.-]*)(?:\s[^<>]*)?>$/i;
const WRAPPED = /^<([a-z][\w.-]*)(?:\s[^<>]*)?>(.*)<\/\1>$/is;

/** Markdown takes the lines after a lone tag for raw HTML. Prompts use such tags as headings. */
function loneTag(state: StateBlock, line: number, _end: number, isProbe: boolean): boolean {
  const text = state.getLines(line, line + 1, 0, false).trim();
  if (!LONE_TAG.test(text)) return false;
  if (isProbe) return true;
  Object.assign(state.push("lone_tag", "", 0), { content: text, map: [line, line + 1] });
  state.line = line + 1;
  return true;
}

// Inline markup is kept as written, so it is not parsed. Text inside tags is often indented.
const markdown = new MarkdownIt({ html: true }).disable("inline");
markdown.block.ruler.before("code", "lone_tag", loneTag, { alt: ["paragraph", "blockquote"] });

export function outlineOf(body: string): Block[] {
  return blocksUntil("", markdown.parse(withoutTagIndents(body), {}).values());
}

/** Text that is indented under its tag would otherwise be read as code. */
function withoutTagIndents(body: string): string {
  let indent = "";
  let isFenced = false;
  let followsTag = false;
  const lines = body.split("\n").map((line) => {
    const text = line.trim();
    if (/^(?:```|~~~)/.test(text)) isFenced = !isFenced;
    if (!isFenced && LONE_TAG.test(text)) {
      followsTag = true;
      return text;
    }
    if (followsTag && text !== "") {
      indent = /^[ \t]*/.exec(line)?.[0] ?? "";
      followsTag = false;
    }
    return line.startsWith(indent) ? line.slice(indent.length) : line;
  });
  return lines.join("\n");
}

function blocksUntil(end: string, tokens: Iterator<Token>): Block[] {
  const blocks: Block[] = [];
  for (let next = tokens.next(); !next.done && next.value.type !== end; next = tokens.next()) {
    const content = contentOf(next.value, tokens);
    const last = blocks.at(-1);
    if (last?.type === "paragraph" && content?.type === "paragraph" && runsOn(last, content)) {
      last.text += ` ${content.text}`;
    } else if (content) blocks.push({ ...content, line: (next.value.map?.[0] ?? 0) + 1 });
  }
  return blocks;
}

/** Generated and pasted files have blank lines in the middle of sentences. */
function runsOn(before: { text: string }, after: { text: string }): boolean {
  return /[\p{L},`]$/u.test(before.text) && /^[\p{Ll}(]/u.test(after.text);
}

function contentOf({ type, tag, content }: Token, rest: Iterator<Token>): Content | undefined {
  switch (type) {
    case "heading_open":
      return { type: "heading", depth: Number(tag[1]), text: flattened(rest.next().value.content) };
    case "paragraph_open":
      return paragraphOf(rest.next().value.content);
    case "lone_tag": {
      const [, slash, name = ""] = LONE_TAG.exec(content) ?? [];
      return { type: "tag", name, closes: slash === "/" };
    }
    case "fence":
    case "code_block":
      return { type: "code", text: content };
    case "html_block": {
      const html = content.trim();
      if (html.startsWith("<!--") && html.endsWith("-->")) return { type: "comment", text: html };
      return WRAPPED.test(html) && !html.includes("\n") ? paragraphOf(html) : { type: "layout" };
    }
    case "table_open":
      blocksUntil("table_close", rest);
      return { type: "layout" };
    case "bullet_list_open":
    case "ordered_list_open": {
      const items: Block[][] = [];
      while (rest.next().value.type === "list_item_open") {
        items.push(blocksUntil("list_item_close", rest));
      }
      return { type: "list", items };
    }
  }
  return undefined;
}

/** A tag around a whole paragraph may say what kind of thing it is, so its name stays as a label. */
function paragraphOf(written: string): Content {
  const text = flattened(written);
  const [, name, inner] = WRAPPED.exec(text) ?? [];
  const isOneWrapper = name && inner && !inner.includes(`</${name}>`);
  return { type: "paragraph", text: isOneWrapper ? `${name}: ${inner.trim()}` : text };
}
