import { type Line, newLine, type Place, renderLines } from "./line.ts";
import { type BlockToken, type Env, parseBlocks, parseInline, type Token } from "./markdown.ts";

/** The Markdown after the frontmatter, both as written and as it reads. */
export interface Body {
  /** The file's line number where the body starts. */
  firstLine: number;
  source: string;
  sourceLines: readonly string[];
  /** `source` with spaces in place of code fences, code spans and comments. */
  readonly prose: string;
  lines: Line[];
  /** The line of a fence or comment that is never closed and swallows headings or tags. */
  unclosedAt?: number;
}

/** A range of `Body.lines`, without its end. */
export interface Span {
  start: number;
  end: number;
}

const COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
/** Text with no markup, as most headings are, reads as it is written. */
const PLAIN = /^[A-Za-z0-9 .,:;/()-]*$/;
const HEADING_OR_COMMENT = /<h[1-6]|<!--/i;
const CODE_SPAN = /`+[^`\n]*`+/g;

export function withoutComments(text: string): string {
  return text.replace(COMMENT, "");
}

/** What a schema looks for in a body. */
interface Needs {
  /** Rendering paragraphs is most of the cost, so without this they are left as written. */
  readsText: boolean;
  tags: ReadonlySet<string>;
}

export function readBody(sourceLines: readonly string[], firstLine: number, needs: Needs): Body {
  const reader = new BodyReader(sourceLines, firstLine, needs);
  const source = sourceLines.join("\n");
  // A no-break space after `###` is a slip of the keyboard, and the line is meant as a heading.
  reader.read(source.replaceAll("#\u00a0", "# "), 0, 0);
  const { lines, proseLines, unclosedAt } = reader;
  let prose: string | undefined;
  return {
    firstLine,
    source,
    sourceLines,
    lines,
    unclosedAt,
    get prose(): string {
      prose ??= withoutIndentedFences(proseLines).join("\n").replace(CODE_SPAN, blank);
      return prose;
    },
  };
}

/** The file's line number for each offset into the body's source. Ask in ascending order. */
export function lineCounter(body: Body): (offset: number) => number {
  let index = 0;
  let lineEnd = body.sourceLines[0]?.length ?? 0;
  return (offset) => {
    while (offset > lineEnd) lineEnd += 1 + (body.sourceLines[++index]?.length ?? Infinity);
    return body.firstLine + index;
  };
}

export function sourceOf(body: Body, line: Line): string {
  return body.sourceLines[line.number - body.firstLine] ?? "";
}

function blank(text: string): string {
  return text.replace(/[^\n]+/g, (run) => " ".repeat(run.length));
}

/** Inside nested tags a fence is indented further than Markdown allows, and is meant as one. */
function withoutIndentedFences(lines: readonly string[]): string[] {
  const kept = [...lines];
  let opening: number | undefined;
  for (const [index, line] of lines.entries()) {
    if (opening === undefined) {
      if (/^\s+```[^`]*$/.test(line)) opening = index;
    } else if (line.trim() === "```") {
      for (; opening <= index; opening++) kept[opening] = blank(lines[opening] ?? "");
      opening = undefined;
    }
  }
  return kept;
}

function isComment({ type, content }: Token): boolean {
  return type === "html_inline" && content.startsWith("<!--");
}

class BodyReader {
  readonly lines: Line[] = [];
  readonly proseLines: string[];
  unclosedAt: number | undefined;
  readonly #firstLine: number;
  readonly #needs: Needs;
  readonly #env: Env = {};

  constructor(sourceLines: readonly string[], firstLine: number, needs: Needs) {
    this.proseLines = [...sourceLines];
    this.#firstLine = firstLine;
    this.#needs = needs;
  }

  /** `offset` and `depth` place a piece of the body that is read on its own. */
  read(source: string, offset: number, depth: number): void {
    for (const token of parseBlocks(source, this.#env)) {
      const [start = 0, end = 0] = token.map?.map((index) => index + offset) ?? [];
      const place: Place = {
        number: this.#firstLine + start,
        depth: depth + token.level - (token.type === "inline" ? 1 : 0),
        opens: token.meta.opensItem ? "item" : "paragraph",
      };
      if (token.type === "inline") this.#readInline(token.content, place, end, token.meta);
      else if (token.type === "hr") this.lines.push(newLine("rule", place));
      else if (token.type === "fence") this.#readFence(token, place, end);
      else if (token.type === "html_block") this.#readHtml(token.content, place, end);
      else if (token.type === "code_block") this.#readIndented(token.content, place, end, depth);
    }
  }

  #readInline(content: string, place: Place, end: number, meta?: BlockToken["meta"]): void {
    const level = meta?.headingLevel ?? 0;
    if (!this.#needs.readsText && level === 0 && !HEADING_OR_COMMENT.test(content)) {
      this.lines.push(newLine("text", place, content));
      return;
    }
    if (level > 0 && PLAIN.test(content)) {
      this.#addHeading(place, level, content, content);
      return;
    }
    const tokens = parseInline(content, this.#env);
    if (tokens.some(isComment)) {
      this.#hide(place, end, (text) => text.replace(CODE_SPAN, blank).replace(COMMENT, blank));
    }

    const lines = renderLines(tokens, place);
    // Fields with a `---` right under them render as a heading, which nobody means.
    const isUnderlinedField = meta?.isUnderlined && lines.some(({ label }) => label);
    if (level === 0 || isUnderlinedField) {
      for (const line of lines) this.lines.push(line);
      return;
    }
    const joined = (part: "text" | "prose"): string => lines.map((line) => line[part]).join(" ");
    this.#addHeading(place, level, joined("text"), joined("prose"));
  }

  #addHeading(place: Place, level: number, text: string, prose: string): void {
    const heading = newLine("heading", place, text);
    heading.prose = prose;
    heading.level = level;
    this.lines.push(heading);
  }

  #readFence({ content }: BlockToken, place: Place, end: number): void {
    const contentLines = content.replace(/\n$/, "").split("\n").length;
    const isClosed = content === "" || end - this.#indexOf(place) === contentLines + 2;
    if (!isClosed) this.#noteUnclosed(content, place);
    this.#hide(place, end, blank);
    this.#addCode(content, place);
  }

  #readHtml(content: string, place: Place, end: number): void {
    const opensComment = content.trimStart().startsWith("<!--");
    if (!(opensComment ? /-->/ : /<\/pre>/i).test(content)) this.#noteUnclosed(content, place);
    if (!opensComment) {
      this.#hide(place, end, blank);
      this.#addCode(content.replace(/<[^<>]*>/g, ""), place);
      return;
    }
    this.#hide(place, end, (text) => text.replace(COMMENT, blank));
    // The parser stops at the first `-->`, but a browser would obey a second `<!--` after it.
    const lastClose = content.lastIndexOf("-->");
    if (lastClose !== -1 && content.includes("<!--", lastClose)) this.unclosedAt ??= place.number;
    // What follows the comment on its last line is in plain sight.
    const lastLine = { ...place, number: this.#firstLine + end - 1 };
    this.#readInline(withoutComments(content).trim(), lastLine, end);
  }

  /** Fields that are indented by four spaces render as code, but are meant and read as fields. */
  #readIndented(content: string, place: Place, end: number, outerDepth: number): void {
    const indent = /^[ \t]*/.exec(content)?.[0] ?? "";
    const isMeantAsText = /^(([-*+]|\d+[.)])\s+)?(\*\*|__)\p{L}/u.test(
      content.slice(indent.length),
    );
    if (isMeantAsText && outerDepth === 0) {
      const outdent = (line: string): string =>
        line.slice(line.startsWith(indent) ? indent.length : 0);
      const source = content.split("\n").map(outdent).join("\n");
      this.read(source, this.#indexOf(place), place.depth + 1);
    } else {
      this.#hide(place, end, (text) => text.replace(COMMENT, blank));
      this.#addCode(content, place);
    }
  }

  #addCode(content: string, place: Place): void {
    const text = content.trim();
    if (text !== "") this.lines.push(newLine("code", place, text));
  }

  #noteUnclosed(content: string, place: Place): void {
    const closed = content.match(/(?<=<\/)[\w-]+/g) ?? [];
    const swallowsTag = closed.some((name) => this.#needs.tags.has(name.toLowerCase()));
    if (swallowsTag || /^#{2,6} /m.test(content)) this.unclosedAt ??= place.number;
  }

  #hide(place: Place, end: number, mask: (text: string) => string): void {
    const start = this.#indexOf(place);
    const masked = mask(this.proseLines.slice(start, end).join("\n")).split("\n");
    for (const [index, line] of masked.entries()) this.proseLines[start + index] = line;
  }

  #indexOf(place: Place): number {
    return place.number - this.#firstLine;
  }
}
