import {
  Composer,
  type CST,
  Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
  YAMLParseError,
} from "yaml";
import { nestsTooDeep } from "./json.ts";
import { MAX_NESTING, MAX_YAML_ALIASES } from "./limits.ts";

export interface YamlError {
  /** The `yaml` library's error code, `NO_BREAK_SPACE` or `LIMIT`. */
  code: string;
  message: string;
  line: number;
}

export type Yaml =
  | { ok: true; value: unknown; lineOf(path: readonly PropertyKey[]): number }
  | { ok: false; errors: YamlError[] };

const TOO_DEEP = `Nested deeper than ${MAX_NESTING} levels`;

const TAB = {
  code: "TAB_AS_INDENT",
  message: "This line is indented with a tab, and YAML takes only spaces",
};
const NO_BREAK_SPACE = {
  code: "NO_BREAK_SPACE",
  message: "This line has a no-break space where YAML needs an ordinary one; retype its spaces",
};
const NO_BREAK_SPACES = /[\u00a0\u2007\u202f]+/g;
/** What comes before a space that is part of the structure: indentation, a dash or a key. */
const LINE_LEAD = /^[ \t]*(?:- +)*(?:-|[\w-]+:)?$/;
const ITEM_LEAD = /[[{,] *(?:[\w-]+:)?$/;
const LONGEST_LEAD = 200;

/** Reads one YAML document within the limits, remembering the line that each value came from. */
export function parseYaml(text: string): Yaml {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const tokens = tokenize(text, lineCounter);
  if (!tokens) return pastLimit(TOO_DEEP);

  // The library's own check for repeated keys takes time quadratic in a map's size.
  const composer = new Composer({ logLevel: "silent", uniqueKeys: false });
  const [document = new Document(), second] = composer.compose(tokens, true, text.length);
  if (second) {
    const message = "Expected one YAML document, and a second starts here";
    return {
      ok: false,
      errors: [{ code: "MULTIPLE_DOCS", message, line: lineAt(second.range[0]) }],
    };
  }
  // The library's errors that follow from these would only mislead.
  const unseen = unseenSpaces(text, document, lineCounter);
  if (unseen.length > 0) return { ok: false, errors: unseen };

  const faults = document.errors.length > 0 ? document.errors : repeatedKeys(document);
  if (faults.length > 0) {
    const errors = faults.map(({ code, message, pos }) => ({
      code,
      message,
      line: lineAt(pos[0]),
    }));
    return { ok: false, errors };
  }

  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: MAX_YAML_ALIASES });
  } catch (error) {
    return pastLimit((error as Error).message);
  }
  if (nestsTooDeep(value)) return pastLimit(TOO_DEEP);
  return { ok: true, value, lineOf: (path) => lineAt(offsetOf(document, path)) };
}

/** The library's parser, stopped as soon as it is too deep: by itself it reads on for seconds. */
function tokenize(text: string, lineCounter: LineCounter): CST.Token[] | undefined {
  const parser = new Parser(lineCounter.addNewLine);
  const tokens: CST.Token[] = [];
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    // The stack also holds the document and a scalar.
    if (parser.stack.length > MAX_NESTING + 2) return undefined;
  }
  return [...tokens, ...parser.end()];
}

/**
 * Tabs and no-break spaces where YAML needs a space, which look like spaces in an editor. YAML takes
 * a no-break space for a letter, so a file that is indented with them can parse, as something else.
 */
function unseenSpaces(text: string, document: Document, lines: LineCounter): YamlError[] {
  const errors = new Map<number, YamlError>();
  for (const { pos } of document.errors) {
    const { line } = lines.linePos(pos[0]);
    const start = lines.lineStarts[line - 1] ?? 0;
    if (/^ *\t/.test(text.slice(start, start + LONGEST_LEAD))) errors.set(line, { ...TAB, line });
  }
  if (!text.match(NO_BREAK_SPACES)) return [...errors.values()];

  visit(document, {
    Scalar(_, { type, range }, ancestors) {
      if (type !== "PLAIN" || !range) return;
      const inBrackets = ancestors.some((node) => isCollection(node) && node.flow);
      for (const { index } of text.slice(range[0], range[1]).matchAll(NO_BREAK_SPACES)) {
        const at = range[0] + index;
        const { line, col } = lines.linePos(at);
        const lead = text.slice(at - Math.min(col - 1, LONGEST_LEAD), at);
        if (LINE_LEAD.test(lead) || (inBrackets && ITEM_LEAD.test(lead))) {
          errors.set(line, { ...NO_BREAK_SPACE, line });
        }
      }
    },
  });
  return [...errors.values()].sort((a, b) => a.line - b.line);
}

function repeatedKeys(document: Document): YAMLParseError[] {
  const errors: YAMLParseError[] = [];
  visit(document, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key) || !key.range) continue;
        const name = String(key.value);
        const [start, end] = key.range;
        if (seen.has(name)) {
          errors.push(new YAMLParseError([start, end], "DUPLICATE_KEY", "Map keys must be unique"));
        }
        seen.add(name);
      }
    },
  });
  return errors;
}

function pastLimit(message: string): Yaml {
  return { ok: false, errors: [{ code: "LIMIT", message, line: 1 }] };
}

/** Where the path's last key or item starts; for a path that is absent, its nearest parent. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(key))
      : undefined;
    const item = isSeq(node) ? node.items[Number(key)] : undefined;
    const start = pair?.key ?? item;
    if (!isNode(start) || !start.range) break;
    offset = start.range[0];
    node = pair ? pair.value : item;
  }
  return offset;
}
