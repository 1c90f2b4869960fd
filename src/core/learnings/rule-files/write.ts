import { sha256Hex } from "../../digest.ts";
import { groupBy } from "../../lists.ts";
import { Problem } from "../../problem.ts";
import { KINDS, type Row } from "../row.ts";
import { isPlainPath, joinGlobs, scopeGlobs } from "../scope.ts";
import { BLOCK_END, BLOCK_START, bulletOf, HEADINGS, scopeHeading } from "./markup.ts";

export const RULE_FORMATS = ["claude", "cursor", "copilot", "agents"] as const;
export type RuleFormat = (typeof RULE_FORMATS)[number];

interface Layout {
  folder: string;
  extension: string;
  /** No globs means the whole repository. */
  frontMatter(globs: string[]): string[];
}

const LAYOUTS: Record<Exclude<RuleFormat, "agents">, Layout> = {
  claude: {
    folder: ".claude/rules",
    extension: ".md",
    frontMatter: (globs) =>
      globs.length === 0 ? [] : ["paths:", ...globs.map((glob) => `  - ${JSON.stringify(glob)}`)],
  },
  cursor: {
    folder: ".cursor/rules",
    extension: ".mdc",
    frontMatter: (globs) =>
      globs.length === 0 ? ["alwaysApply: true"] : [`globs: ${globs}`, "alwaysApply: false"],
  },
  copilot: {
    folder: ".github/instructions",
    extension: ".instructions.md",
    frontMatter: (globs) => [`applyTo: ${JSON.stringify(globs.join(",") || "**")}`],
  },
};

const AGENTS_FILE = "AGENTS.md";

/** What an export puts in one file: its block, and what precedes that if the file is new. */
export interface Draft {
  head: string;
  block: string;
}

/** The files that hold these rows, by path. `folders` are those of the checkout. */
export function draftRuleFiles(
  format: RuleFormat,
  rows: readonly Row[],
  folders: ReadonlySet<string>,
): Map<string, Draft> {
  const byScope = groupBy(rows, ({ scope }) => joinGlobs(scopeGlobs(scope)));
  if (format === "agents") return draftAgentsFiles(byScope, folders);

  const { folder, extension, frontMatter } = LAYOUTS[format];
  const drafts = new Map<string, Draft>();
  for (const [scope, inScope] of byScope) {
    const lines = frontMatter(scopeGlobs(scope).flatMap((glob) => spellOut(glob, folders)));
    const head = lines.length === 0 ? "" : ["---", ...lines, "---", ""].join("\n");
    drafts.set(`${folder}/${nameOf(scope)}${extension}`, { head, block: sections(inScope, "##") });
  }
  return drafts;
}

/** Whether an export in this format may have written to the file before. */
export function mayHoldExport(format: RuleFormat, path: string): boolean {
  if (format === "agents") return `/${path}`.endsWith(`/${AGENTS_FILE}`);
  return path.startsWith(`${LAYOUTS[format].folder}/proofhouse`);
}

/** A folder's rows go in that folder's file. The rest go in the root's, under their scope. */
function draftAgentsFiles(
  byScope: ReadonlyMap<string, Row[]>,
  folders: ReadonlySet<string>,
): Map<string, Draft> {
  const drafts = new Map<string, Draft>();
  const atRoot: string[] = [];
  for (const [scope, rows] of byScope) {
    if (scopeGlobs(scope).length === 0) {
      atRoot.unshift(sections(rows, "##"));
    } else if (!folders.has(scope) || !isPlainPath(scope)) {
      atRoot.push(`## ${scopeHeading(scope)}\n\n${sections(rows, "###")}`);
    } else {
      drafts.set(`${scope}/${AGENTS_FILE}`, { head: "", block: sections(rows, "##") });
    }
  }
  if (atRoot.length > 0) drafts.set(AGENTS_FILE, { head: "", block: atRoot.join("\n\n") });
  return drafts;
}

function sections(rows: readonly Row[], level: string): string {
  const byKind = groupBy(rows, ({ kind }) => kind);
  return KINDS.filter((kind) => byKind.has(kind))
    .map((kind) => [`${level} ${HEADINGS[kind]}`, "", ...(byKind.get(kind) ?? []).map(bulletOf)])
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** Here a path covers its subtree. The other tools need to be told. */
function spellOut(glob: string, folders: ReadonlySet<string>): string[] {
  if (folders.has(glob)) return [`${glob}/**`];
  return /[^/]\.[^/]+$/.test(glob) ? [glob] : [glob, `${glob}/**`];
}

function nameOf(scope: string): string {
  if (scopeGlobs(scope).length === 0) return "proofhouse";
  const words = scope.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return `${["proofhouse", ...words].join("-").slice(0, 60)}-${sha256Hex(scope).slice(0, 8)}`;
}

/**
 * A file's text with its block replaced, added or (with no draft) taken out. What people wrote
 * around the block stays. The result is empty if nothing but front matter would be left.
 */
export function withBlock(path: string, text: string | undefined, draft?: Draft): string {
  const eol = text?.includes("\r\n") ? "\r\n" : "\n";
  const lines = (text ?? draft?.head ?? "").split(/\r?\n/);
  // An editor may have put a byte order mark before a marker, or spaces after it.
  const trimmed = lines.map((line) => line.trim());
  const start = trimmed.indexOf(BLOCK_START);
  const end = trimmed.lastIndexOf(BLOCK_END);
  if (start === -1 && end === -1 && !draft) return text ?? "";
  if ((start === -1) !== (end === -1) || end < start) {
    const detail = `${path} has only one end of its proofhouse block. Remove or mend it.`;
    throw Problem.invalid("block-broken", detail);
  }

  const [before, after] =
    start === -1 ? [lines, []] : [lines.slice(0, start), lines.slice(end + 1)];
  const block = draft ? [BLOCK_START, draft.block, BLOCK_END].join("\n\n") : "";
  const parts = [
    before.join("\n").trimEnd(),
    block,
    after.join("\n").replace(/^\n+/, "").trimEnd(),
  ];
  const whole = parts.filter((part) => part !== "").join("\n\n");
  const isBare = /^(?:---\n(?:(?!---).*\n)*---)?$/.test(whole);
  return isBare ? "" : `${whole}\n`.replaceAll("\n", eol);
}
