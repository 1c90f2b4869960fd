import { formatBytes } from "../limits.ts";
import { Problem } from "../problem.ts";
import { byteLength } from "../text.ts";
import { feedbackFor } from "./feedback.ts";
import { MAX_ARTEFACT_BYTES, MAX_ARTEFACT_LINES, MAX_VIOLATIONS } from "./limits.ts";
import { type Artefact, readArtefact } from "./read/artefact.ts";
import { readFrontmatter } from "./read/frontmatter.ts";
import { checkBlocks } from "./rules/blocks.ts";
import { Facts } from "./rules/facts.ts";
import { checkOwnFields } from "./rules/fields.ts";
import { checkFrontmatter } from "./rules/frontmatter.ts";
import { checkInvariants } from "./rules/invariants.ts";
import { checkPatterns } from "./rules/patterns.ts";
import { checkSections } from "./rules/sections.ts";
import { checkStrays } from "./rules/strays.ts";
import type { ArtefactSchema } from "./schema.ts";
import type { Violation } from "./violation.ts";

export interface ArtefactVerdict {
  ok: boolean;
  schema_name: string;
  /** Empty when the file has none, or none that can be read. */
  frontmatter: Record<string, unknown>;
  /** In the order of their lines. */
  violations: Violation[];
  /** What to tell the writer for its next try. Empty when `ok`. */
  feedback: string;
}

/**
 * Checks a file against a valid schema. Throws a 413 `Problem` for a file past a limit. With
 * `isMissing`, the paths that evidence cites are looked up too.
 */
export function checkArtefact(
  content: string,
  schema: ArtefactSchema,
  isMissing?: (path: string) => boolean,
): ArtefactVerdict {
  const lines = splitLines(content);
  const frontmatter = readFrontmatter(lines, schema);
  if (frontmatter.status === "unclosed") return verdictOf(schema, frontmatter.violations);

  const artefact = readArtefact(lines, frontmatter, schema);
  const violations: Violation[] = [];
  for (const violation of blameFence(
    artefact,
    findViolations(artefact, new Facts(artefact, isMissing)),
  )) {
    if (violations.push(violation) === MAX_VIOLATIONS) break;
  }
  return verdictOf(schema, violations, frontmatter.status === "ok" ? frontmatter.values : {});
}

export function verdictOf(
  schema: ArtefactSchema,
  found: readonly Violation[],
  frontmatter: Record<string, unknown> = {},
): ArtefactVerdict {
  const violations = found
    .map(({ code, path, message, line, hint }) => ({ code, path, message, line, hint }))
    .sort((a, b) => a.line - b.line);
  const feedback = feedbackFor(schema.name, violations);
  return {
    ok: violations.length === 0,
    schema_name: schema.name,
    frontmatter,
    violations,
    feedback,
  };
}

function splitLines(content: string): string[] {
  if (byteLength(content) > MAX_ARTEFACT_BYTES) {
    const detail = `The artefact is over the limit of ${formatBytes(MAX_ARTEFACT_BYTES)}.`;
    throw Problem.tooLarge("artefact-too-large", detail);
  }
  if (content.includes("\0")) {
    const detail = "The artefact is not UTF-8 text: it holds NUL bytes, as UTF-16 does.";
    throw Problem.invalid("not-text", `${detail} Save it as UTF-8.`);
  }
  const text = content.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const lines = text
    .slice(0, text.endsWith("\n") ? -1 : undefined)
    .split("\n", MAX_ARTEFACT_LINES + 1);
  if (lines.length > MAX_ARTEFACT_LINES) {
    const detail = `The artefact has more than the limit of ${MAX_ARTEFACT_LINES} lines.`;
    throw Problem.tooLarge("artefact-too-large", detail);
  }
  return lines;
}

function* findViolations(artefact: Artefact, facts: Facts): Generator<Violation> {
  yield* checkFrontmatter(artefact, facts);

  const { body, schema } = artefact;
  const { blocks, sections, fields } = schema.body ?? {};
  if (body.unclosedAt !== undefined && (blocks || sections || fields)) {
    yield {
      code: "body-hidden",
      path: "body",
      message: "This code fence or comment is never closed, so it swallows what follows.",
      line: body.unclosedAt,
      hint: "Close it where it should end.",
    };
    return;
  }
  for (const family of artefact.blocks.keys()) {
    yield* checkBlocks(artefact, family, facts);
    yield* checkStrays(artefact, family);
  }
  yield* checkSections(artefact, facts);
  yield* checkPatterns(artefact, facts);
  yield* checkOwnFields(artefact, facts);
  yield* checkInvariants(artefact, facts);
}

/** A body that is one code fence lacks everything for one reason, and is told so once. */
function* blameFence(artefact: Artefact, violations: Iterable<Violation>): Generator<Violation> {
  const [fence, second] = artefact.body.lines;
  if (fence?.kind !== "code" || second) return yield* violations;

  const lacks = ["block-min", "block-field-missing", "section-missing"];
  if (artefact.frontmatter.status === "absent") lacks.push("missing-required");
  const hint = "All of this is inside a code fence, where nothing counts. Remove the fence.";
  let isTold = false;
  for (const violation of violations) {
    const isLack = lacks.includes(violation.code);
    if (!isLack) yield violation;
    else if (!isTold) yield { ...violation, line: fence.number, hint };
    isTold ||= isLack;
  }
}
