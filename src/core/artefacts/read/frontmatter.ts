import { isObject } from "../../json.ts";
import { formatBytes } from "../../limits.ts";
import { byteLength } from "../../text.ts";
import { parseYaml, type YamlError } from "../../yaml.ts";
import { MAX_FRONTMATTER_BYTES } from "../limits.ts";
import type { ArtefactSchema } from "../schema.ts";
import { shorten, type Violation } from "../violation.ts";
import { type Pair, readLineDialect } from "./line-dialect.ts";

/** `bodyStart` is the index of the body's first line. An unclosed frontmatter leaves no body. */
export type Frontmatter = { bodyStart: number } & (
  | { status: "ok"; values: Record<string, unknown>; lineOf(key?: string): number }
  | { status: "absent" }
  | { status: "invalid" | "unclosed"; violations: Violation[] }
);

const OPENS_BODY = /^(\*\*\S|<[a-z]|\|)/;

export function readFrontmatter(lines: readonly string[], schema: ArtefactSchema): Frontmatter {
  const open = firstContentLine(lines);
  if (lines[open]?.trim() !== "---") return { status: "absent", bodyStart: 0 };

  const close = lines.findIndex((line, index) => index > open && /^(---|\.\.\.)\s*$/.test(line));
  if (close === -1) return unclosed(lines, open);

  const bodyStart = close + 1;
  const invalid = (...violations: Violation[]): Frontmatter => {
    return { status: "invalid", bodyStart, violations };
  };
  const yamlLines = lines.slice(open + 1, close);
  const source = yamlLines.join("\n");
  if (byteLength(source) > MAX_FRONTMATTER_BYTES) {
    const message = `The frontmatter is over the limit of ${formatBytes(MAX_FRONTMATTER_BYTES)}.`;
    return invalid(parseError(open + 1, message, "Move long text into the body."));
  }

  if (schema.frontmatter?.dialect === "lines") {
    if (yamlLines.some((line) => OPENS_BODY.test(line))) return unclosed(lines, open);
    return fromPairs(readLineDialect(yamlLines), schema, open + 1, bodyStart);
  }

  const yaml = parseYaml(source);
  if (!yaml.ok) {
    if (runsIntoBody(yamlLines, yaml.errors)) return unclosed(lines, open);
    return invalid(...explainAll(yaml.errors, yamlLines, open + 1));
  }
  const values = yaml.value ?? {};
  if (!isObject(values)) {
    const message = "The frontmatter is not a set of keys and values.";
    return invalid(parseError(open + 2, message, "Write one `key: value` on each line."));
  }
  const lineOf = (key?: string): number => {
    return open + 1 + (key !== undefined && Object.hasOwn(values, key) ? yaml.lineOf([key]) : 0);
  };
  return { status: "ok", bodyStart, values, lineOf };
}

/** The dialect's readers keep the last of a repeated key, which must not undo one that rules read. */
function fromPairs(
  pairs: readonly Pair[],
  { frontmatter }: ArtefactSchema,
  offset: number,
  bodyStart: number,
): Frontmatter {
  const byKey = new Map<string | undefined, Pair>();
  for (const pair of pairs) {
    const { key, value, line } = pair;
    const earlier = byKey.get(key);
    const isRead = Object.hasOwn(frontmatter?.properties ?? {}, key);
    if (isRead && earlier && JSON.stringify(earlier.value) !== JSON.stringify(value)) {
      return { status: "invalid", bodyStart, violations: [repeatedKey(key, offset + line)] };
    }
    byKey.set(key, pair);
  }
  const values = Object.fromEntries(pairs.map(({ key, value }) => [key, value]));
  return { status: "ok", bodyStart, values, lineOf: (key) => offset + (byKey.get(key)?.line ?? 0) };
}

/** Skips blank lines and HTML comments. */
function firstContentLine(lines: readonly string[]): number {
  let inComment = false;
  return lines.findIndex((line) => {
    const isComment = inComment || line.trimStart().startsWith("<!--");
    if (!isComment) return line.trim() !== "";
    inComment = !line.includes("-->");
    return !inComment && !line.trimEnd().endsWith("-->");
  });
}

/** With its closing fence left out, the frontmatter ends at the body's first `---` rule. */
function runsIntoBody(yamlLines: readonly string[], errors: readonly YamlError[]): boolean {
  const opensBody = (line: string, index: number): boolean =>
    OPENS_BODY.test(line) ||
    (/^#{1,6} /.test(line) && yamlLines[index - 1] === "" && yamlLines[index + 1] === "");
  const start = yamlLines.findIndex(opensBody);
  return start !== -1 && errors.every(({ code, line }) => code === "LIMIT" || line > start);
}

function unclosed(lines: readonly string[], open: number): Frontmatter {
  const violation = parseError(
    open + 1,
    "The frontmatter is opened but never closed.",
    "Add a line that holds only --- after the last key.",
  );
  return { status: "unclosed", bodyStart: lines.length, violations: [violation] };
}

/** One slip derails the parser for the rest of that value, so each key reports its first only. */
function explainAll(errors: readonly YamlError[], lines: string[], offset: number): Violation[] {
  const keyLines: number[] = [];
  for (const [index, line] of lines.entries()) {
    keyLines.push(/^[\w"'-]/.test(line) ? index : (keyLines.at(-1) ?? 0));
  }
  const byKey = new Map<number | undefined, Violation>();
  for (const error of errors) {
    // Past a slip that ends the document early, every line is "in YAML stream".
    if (byKey.size > 0 && error.message.includes("in YAML stream")) break;
    const key = keyLines[error.line - 1];
    if (!byKey.has(key)) byKey.set(key, explain(error, lines[error.line - 1] ?? "", offset));
  }
  return [...byKey.values()];
}

function explain(error: YamlError, text: string, offset: number): Violation {
  const line = offset + error.line;
  const message = `The frontmatter is not valid YAML: ${shorten(error.message)}.`;
  switch (error.code) {
    case "DUPLICATE_KEY":
      return repeatedKey(text.split(":", 1).join("").trim(), line);
    case "TAB_AS_INDENT":
      return parseError(line, message, "Indent with spaces, not tabs.");
    case "LIMIT":
      return parseError(line, message, "Write values out in full; quote any that starts with *.");
    default:
      return parseError(
        line,
        message,
        "Write `key: value`, and quote this value: put all of it in single quotes, doubling any inside it.",
      );
  }
}

function repeatedKey(name: string, line: number): Violation {
  const key = shorten(name);
  const violation = parseError(line, `The key ${key} is given twice.`, "Keep the true one only.");
  return { ...violation, path: `frontmatter.${key}` };
}

function parseError(line: number, message: string, hint: string): Violation {
  return { code: "frontmatter-parse-error", path: "frontmatter", message, line, hint };
}
