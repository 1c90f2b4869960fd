import { isObject } from "../../json.ts";
import { Problem } from "../../problem.ts";
import { parseYaml } from "../../yaml.ts";
import type { Reach } from "../origin.ts";
import { joinGlobs, scopeError, scopeGlobs, splitGlobs } from "../scope.ts";

const FOLDER_NOTES = /(?:^|\/)(?:(?:agents|claude)(?:\.local|\.override)?\.md|\.cursorrules)$/i;
const RULES_FOLDER = /(?:^|\/)\.(?:claude\/rules\/.+\.md|cursor\/rules\/.+\.mdc?)$/;
const INSTRUCTIONS = /^\.github\/(?:instructions\/.+\.instructions|copilot-instructions)\.md$/;

const ALWAYS_APPLY = /^alwaysApply\s*:\s*["']?true\b/im;
/** Cursor and Copilot load these unasked only when their front matter says where. */
const NEEDS_GLOBS = /\.mdc$|\.cursor\/rules\/|\.instructions\.md$/i;

/** AGENTS.md and its like, which cover the folder that holds them. */
export function isFolderNotes(path: string): boolean {
  return FOLDER_NOTES.test(path);
}

/** Whether an agent would load the file at this path from the repository's root. */
export function isRuleFile(path: string): boolean {
  return isFolderNotes(path) || RULES_FOLDER.test(path) || INSTRUCTIONS.test(path);
}

/** The scope of a rule file at `path` from the repository's root. */
export function fileScope(path: string, frontMatter: string): string {
  const written = ALWAYS_APPLY.test(frontMatter) ? [] : globsIn(frontMatter);
  const globs = written.map((glob) => anchored(glob, /\.mdc$/i.test(path)));

  const folder = folderOf(path).replace(/[*?[\]{},!]/g, "\\$&");
  const within = globs.length === 0 ? [folder] : globs.map((glob) => `${folder}/${glob}`);
  const scope = joinGlobs(folder === "" ? globs : within);
  const error = scopeError(scope);
  if (error) throw unreadable(`Its scope cannot be used: ${error}`);
  return scope;
}

/** When and to whom the file's own tool gives it. */
export function fileReach(path: string, frontMatter: string): Reach {
  const [excluded = ""] = /^excludeAgent[ \t]*:.*(?:\n[ \t-].*)*/im.exec(frontMatter) ?? [];
  const skipsAgent = /(?:coding|cloud)-agent/i.test(excluded);
  const skipsReviewer = /code-review/i.test(excluded);
  const audience = skipsAgent ? "reviewer" : skipsReviewer ? "agent" : undefined;

  const isUnplaced = !ALWAYS_APPLY.test(frontMatter) && globsIn(frontMatter).length === 0;
  if (NEEDS_GLOBS.test(path) && isUnplaced) return { loading: "on-request", audience };
  const isEverywhere = scopeGlobs(fileScope(path, frontMatter)).length === 0;
  const isLoaded = isRuleFile(path) || NEEDS_GLOBS.test(path);
  return { loading: isEverywhere && isLoaded ? "always" : undefined, audience };
}

/** People write `**.go`, and for Cursor `*.go`, when they mean every such file. */
function anchored(glob: string, isCursor: boolean): string {
  if (glob.includes("/")) return glob;
  if (/^\*\*[^*]/.test(glob)) return `**/${glob.slice(1)}`;
  return isCursor && /[*.]/.test(glob) ? `**/${glob}` : glob;
}

/** The folder that a file speaks for: the one above its tool's own, or else the one it is in. */
function folderOf(path: string): string {
  const folders = path.split("/").slice(0, -1);
  const tools = folders.findLastIndex((name) => name === ".claude" || name === ".cursor");
  if (tools !== -1) return folders.slice(0, tools).join("/");
  return isFolderNotes(path) ? folders.join("/") : "";
}

/** The key's own line, and the lines under it that are blank, indented, items or comments. */
const GLOBS_ENTRY = /^(?:paths|globs|applyTo)[ \t]*:(.*)((?:\n(?:[ \t#\]-].*)?(?=\n|$))*)/im;

/**
 * Only this entry is read as YAML, and its bare globs are quoted first: the tools write and accept
 * `globs: *.ts` and descriptions with colons in them, and neither is YAML.
 */
function globsIn(frontMatter: string): string[] {
  const [, first, rest = ""] = GLOBS_ENTRY.exec(frontMatter) ?? [];
  if (first === undefined) return [];
  const items = rest.replace(/^([ \t]*- )(.*)$/gm, (_, dash, value) => dash + quoted(value));
  const yaml = parseYaml(`globs: ${quoted(first)}${items}`);
  const value = yaml.ok && isObject(yaml.value) ? [yaml.value.globs ?? []].flat() : [undefined];
  if (value.every((list) => typeof list === "string")) return value.flatMap(splitGlobs);
  throw unreadable("Its globs are neither a list nor one line with commas");
}

function quoted(value: string): string {
  const bare = value.replace(/(?:^|\s)#.*/, "").trim();
  return /^(?:["'[|>]|null$|$)/.test(bare) ? value.trim() : JSON.stringify(bare);
}

export function unreadable(detail: string): Problem {
  return Problem.invalid("rule-file-unreadable", detail);
}
