import { statSync } from "node:fs";
import { resolve } from "node:path";
import { isObject } from "../../core/json.ts";
import { usageError } from "../exit.ts";

const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Move to): (.+)$/gm;

const MAX_PATH_WORDS = 200;

/** What Claude Code, Codex and Cursor each say in their own words when they run a hook. */
export interface HookEvent {
  isCursor: boolean;
  /** Where the agent is working. */
  folder: string;
  conversation: string;
  subagent: string | undefined;
  prompt: string;
  /** Tells one prompt of the person's from the next, if the host can. */
  turn: string | undefined;
  /** Why a session starts: `startup`, `resume`, `clear` or `compact`. */
  source: string | undefined;
  /** Whether the agent is only still running because a stop hook made it. */
  isContinued: boolean;
  /** How many times Cursor has continued the agent for a stop hook. */
  loops: number | undefined;
  /** False when the person has stopped the agent, or has only let it plan or answer. */
  canAct: boolean;
  toolUse: string | undefined;
  /** The files that the tool wrote. */
  files: string[];
  /** Those, and the files that it read. */
  touched: string[];
}

export function parseEvent(text: string): HookEvent {
  const input = objectIn(text);
  if (!input) throw usageError("Its input is not the JSON object that an agent sends to a hook.");
  const [workspace] = Array.isArray(input.workspace_roots) ? input.workspace_roots : [];
  const folder = resolve(nativePath(textOf(input.cwd) ?? textOf(workspace) ?? "."));
  const mode = input.permission_mode ?? input.composer_mode;
  const isHalted = input.status === "aborted" || input.status === "error";
  const { written, read } = filesOf(input);
  const files = written.map((file) => resolve(folder, nativePath(file)));
  const opened = read.map((file) => resolve(folder, nativePath(file)));
  return {
    isCursor: "cursor_version" in input || "workspace_roots" in input,
    folder,
    conversation: textOf(input.conversation_id ?? input.session_id) ?? "",
    subagent: textOf(input.agent_id),
    prompt: textOf(input.prompt) ?? "",
    turn: textOf(input.turn_id ?? input.prompt_id ?? input.generation_id),
    source: textOf(input.source),
    isContinued: input.stop_hook_active === true,
    loops: typeof input.loop_count === "number" ? input.loop_count : undefined,
    canAct: !isHalted && mode !== "plan" && mode !== "ask",
    toolUse: textOf(input.tool_use_id),
    files,
    touched: [...files, ...opened.filter((file) => kindOfEntry(file) === "file")],
  };
}

/** On Windows, Cursor gives the path of a file URL, such as `/c:/code/shop`. */
export function nativePath(path: string, platform = process.platform): string {
  return platform === "win32" ? path.replace(/^\/(?=[a-z]:([\\/]|$))/i, "") : path;
}

function filesOf(input: Record<string, unknown>): { written: string[]; read: string[] } {
  // Cursor's `afterFileEdit` has no tool, and names the file itself.
  const tool = isObject(input.tool_input) ? input.tool_input : input;
  const file = textOf(tool.file_path ?? tool.path);
  if (file)
    return input.tool_name === "Read"
      ? { written: [], read: [file] }
      : { written: [file], read: [] };
  const command = textOf(tool.command) ?? "";
  const patched = [...command.matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim());
  // Codex has no tool for reading: it runs `cat` or `sed`.
  return { written: [...new Set(patched)], read: patched.length > 0 ? [] : pathWords(command) };
}

/** The first words of a command or a prompt, any of which may be a path. */
export function pathWords(text: string): string[] {
  const quoted = Array.from(text.matchAll(/(["'`])([^"'`\n]+)\1/g), ([, , inner = ""]) => inner);
  const bare = text.match(/[^\s"'`;|&<>(),:?!]+/g) ?? [];
  return [...new Set([...quoted, ...bare])].slice(0, MAX_PATH_WORDS);
}

export function kindOfEntry(path: string): "file" | "folder" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? "folder" : "file");
  } catch {
    // A word that is too long for a name, or that goes through a file.
    return undefined;
  }
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
