import type { Token } from "./markdown.ts";

/** One line of the body as a reader sees it. */
export interface Line {
  kind: "heading" | "text" | "code" | "rule";
  /** In the file, from 1. */
  number: number;
  /** A heading's level, else 0. */
  level: number;
  /** Grows with each list or quote that holds the line. */
  depth: number;
  opens: "item" | "paragraph" | "nothing";
  /** Without markup, except that struck-out text keeps its `~~`. */
  text: string;
  /** `text` without its code spans. */
  prose: string;
  /** Where each stretch of bold starts and ends in `text`. */
  bold: [number, number][];
  /** If the line starts a field. */
  label: Label | undefined;
}

export type Place = Pick<Line, "number" | "depth" | "opens">;

export function newLine(kind: Line["kind"], { number, depth, opens }: Place, text = ""): Line {
  return { kind, number, level: 0, depth, opens, text, prose: "", bold: [], label: undefined };
}

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\u2800]/gu;
const HTML_TAG = /^<(\/?)([a-z][a-z0-9]*)/i;
const BREAKING_TAG = /^(br|p|div|li|tr|dt|summary|details|blockquote|h[1-6])$/;

/** The lines of one paragraph. Common HTML counts as the Markdown that it stands for. */
export function renderLines(tokens: readonly Token[], place: Place): Line[] {
  let line = newLine("text", place);
  const lines = [line];
  let isBold = false;

  function write(content: string, isProse = true): void {
    const text = /[^ -~]/.test(content)
      ? content.replace(INVISIBLE, "").replace(/\s/g, " ")
      : content;
    const visible = line.text === "" ? text.trimStart() : text;
    const start = line.text.length;
    line.text += visible;
    if (isProse) line.prose += visible;
    if (!isBold || visible === "") return;
    const last = line.bold.at(-1);
    if (last?.[1] === start) last[1] = line.text.length;
    else line.bold.push([start, line.text.length]);
  }

  function startLine(sourceLines: number): void {
    const number = line.number + sourceLines;
    if (line.text === "") {
      line.number = number;
      return;
    }
    line = newLine("text", { number, depth: place.depth, opens: "nothing" });
    lines.push(line);
  }

  function writeHtml(html: string): void {
    const [, slash, anyCase = ""] = HTML_TAG.exec(html) ?? [];
    const name = anyCase.toLowerCase();
    if (name === "b" || name === "strong") isBold = !slash;
    else if (name === "s" || name === "del" || name === "strike") write("~~");
    else if (name === "td" || name === "th") write(slash ? "" : "|");
    else if (name === "img") write("(image)");
    else if (BREAKING_TAG.test(name)) startLine(0);

    if (!slash && /^h[1-6]$/.test(name)) {
      line.kind = "heading";
      line.level = Number(name[1]);
    }
    if (html.includes("\n")) startLine(html.split("\n").length - 1);
  }

  for (const { type, content } of tokens) {
    if (type === "text" || type === "text_special") write(content);
    else if (type === "code_inline") write(content, false);
    else if (type === "image") write(content || "(image)");
    else if (type === "softbreak" || type === "hardbreak") startLine(1);
    else if (type === "strong_open" || type === "strong_close") isBold = type === "strong_open";
    else if (type === "s_open" || type === "s_close") write("~~");
    else if (type === "html_inline") writeHtml(content);
  }
  for (const finished of lines) {
    finished.text = finished.text.trimEnd();
    finished.label = labelOf(finished);
  }
  return lines.filter(({ text }) => text !== "");
}

export interface Label {
  name: string;
  /** What follows the colon on this line. */
  value: string;
}

/** Reads `**Name:** value`, `**Name**: value` or `**Name: value**`, after any tick or emoji. */
function labelOf(line: Line): Label | undefined {
  if (line.kind !== "text") return undefined;
  // CommonMark leaves the stars in `**Name:**value`, which is no less a field to its reader.
  const starred = /^\*\*([^*:]{1,80}): ?\*\*/.exec(line.text);
  if (starred?.[1] && line.prose.startsWith(starred[0])) {
    return { name: starred[1], value: line.text.slice(starred[0].length).trim() };
  }

  const [start, end] = line.bold[0] ?? [];
  if (start === undefined || end === undefined) return undefined;
  if (start > 0 && !/^(\[[ xX]\])?[^\p{L}\p{N}~|]*$/u.test(line.text.slice(0, start))) {
    return undefined;
  }
  const label = /^([^:：~]+)[:：]/.exec(line.text.slice(start, end + 2));
  if (!label?.[1] || label[1].trimEnd().length > end - start) return undefined;
  return { name: label[1], value: line.text.slice(start + label[0].length).trim() };
}
