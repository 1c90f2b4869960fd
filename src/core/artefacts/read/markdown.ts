import MarkdownIt, { type Env, type Token } from "markdown-it";
import { Problem } from "../../problem.ts";
import { MAX_MARKDOWN_NESTING, MAX_MARKS } from "../limits.ts";

export type { Env, Token };

/** The block tokens that carry meaning here. Dropping the rest saves most of the cost. */
const KEPT = new Set(["inline", "hr", "fence", "code_block", "html_block"]);

/** A block token, with what its dropped neighbours said about it. */
export interface BlockToken extends Token {
  meta: { opensItem: boolean; headingLevel: number; isUnderlined: boolean };
}

/** A list takes two of the parser's levels, and the paragraph in it a third. */
const MAX_BLOCK_LEVEL = 2 * MAX_MARKDOWN_NESTING + 1;
/** Each level is another pass over a run of `[`. A link with deeper brackets reads as its source. */
const MAX_BRACKET_NESTING = 4;

const parser = new MarkdownIt({ html: true }).disable(["table", "linkify", "fragments_join"]);

parser.block.State = class extends MarkdownIt.StateBlock {
  #opensItem = false;
  /** Stands in for each dropped token, so it describes the last of them. */
  readonly #dropped = new MarkdownIt.Token("dropped", "", 0);

  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    // Past its own limit, the parser silently skips the rest of the file.
    if (this.level > MAX_BLOCK_LEVEL) {
      const detail = `Lists and quotes nest deeper than the limit of ${MAX_MARKDOWN_NESTING}.`;
      throw Problem.tooLarge("too-deep", detail);
    }
    if (KEPT.has(type)) {
      const token = super.push(type, tag, nesting);
      const isHeading = this.#dropped.type === "heading_open";
      token.meta = {
        opensItem: this.#opensItem,
        headingLevel: isHeading ? Number(this.#dropped.tag[1]) : 0,
        isUnderlined: isHeading && this.#dropped.markup === "-",
      };
      this.#opensItem = false;
      return token;
    }
    if (type.startsWith("list_item")) this.#opensItem = nesting === 1;
    this.level += nesting;
    return Object.assign(this.#dropped, { type, tag, attrs: null });
  }
};

parser.inline.State = class extends MarkdownIt.StateInline {
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    if (this.tokens.length >= MAX_MARKS) throw tooManyMarks();
    return super.push(type, tag, nesting);
  }
};

// CommonMark stops reading Markdown from a line like <details> or <task> to the next blank line.
// A reader still sees those lines, so only comments and <pre> may swallow any.
const htmlBlock = parser.block.ruler.__rules__.find(({ name }) => name === "html_block");
const readHtmlBlock = htmlBlock?.fn;
parser.block.ruler.at(
  "html_block",
  (state, line, endLine, silent) => {
    const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
    const swallows = /^<(!--|pre(\s|>|$))/i.test(state.src.slice(start, start + 5));
    return swallows && readHtmlBlock?.(state, line, endLine, silent) === true;
  },
  { alt: htmlBlock?.alt },
);

/** Lets go of each token once it has been read. */
export function* parseBlocks(source: string, env: Env): Generator<BlockToken> {
  const tokens: BlockToken[] = [];
  parser.options.maxNesting = MAX_BLOCK_LEVEL + 2;
  parser.block.parse(source, parser, env, tokens);
  tokens.reverse();
  for (let token = tokens.pop(); token; token = tokens.pop()) yield token;
}

export function parseInline(source: string, env: Env): Token[] {
  // A bracket that opens no link gives no token, yet the search for its end is the costliest there is.
  if (source.length > MAX_MARKS && source.split("[", MAX_MARKS + 2).length > MAX_MARKS + 1) {
    throw tooManyMarks();
  }
  const tokens: Token[] = [];
  parser.options.maxNesting = MAX_BRACKET_NESTING;
  parser.inline.parse(source, parser, env, tokens);
  return tokens;
}

function tooManyMarks(): Problem {
  const detail = `A paragraph has more than the limit of ${MAX_MARKS} marks.`;
  return Problem.tooLarge("too-many-marks", detail);
}
