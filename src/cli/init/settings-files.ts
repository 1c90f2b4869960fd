import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../core/json.ts";
import { listOf } from "../../core/lists.ts";
import { CONFIG_PATH } from "../config.ts";
import { EVENT_NAMES, type HookName } from "../hooks/names.ts";
import type { AgentName } from "./agents.ts";
import type { ManagedFile } from "./edits.ts";
import { JsonText } from "./merge-json.ts";
import { withCodexServer } from "./merge-toml.ts";

/** A host ends a hook that takes longer. The hooks give up on a silent service well before. */
const HOOK_TIMEOUT_SECONDS = 60;

const SERVER = ["mcpServers", "proofhouse"];
const LOCAL_SERVER = { type: "stdio", command: "proofhouse", args: ["mcp"] };
/** Cursor does not start a server in the project's folder. */
const CURSOR_SERVER = { ...LOCAL_SERVER, env: { PROOFHOUSE_CHECKOUT: `\${workspaceFolder}` } };

export function configFile(url: string, repo: string): ManagedFile {
  return jsonFile(CONFIG_PATH, "Proofhouse", (json) => {
    json.set(["url"], url);
    json.set(["repo"], repo);
  });
}

/** An agent's MCP and hook settings. They run `proofhouse`, which finds the saved token itself. */
export function settingsFiles(agent: AgentName, serviceUrl: string): ManagedFile[] {
  const url = `${serviceUrl}/mcp`;
  switch (agent) {
    case "claude":
      return [
        jsonFile(".mcp.json", "Claude Code", (json) => addServer(json, url, LOCAL_SERVER)),
        jsonFile(".claude/settings.json", "Claude Code", (json) => {
          addNestedHooks(json, ["Write|Edit|MultiEdit", "Read"]);
        }),
      ];
    case "codex":
      return [
        { path: ".codex/config.toml", merge: (text) => ({ text: withCodexServer(text, url) }) },
        jsonFile(".codex/hooks.json", "Codex", (json) => {
          addNestedHooks(json, ["apply_patch", "Bash"]);
        }),
      ];
    case "cursor":
      return [
        jsonFile(".cursor/mcp.json", null, (json) => addServer(json, url, CURSOR_SERVER)),
        jsonFile(".cursor/hooks.json", null, addCursorHooks),
      ];
  }
}

/** `strictReader` is the program that reads the file, if it is known to refuse comments. */
function jsonFile(
  path: string,
  strictReader: string | null,
  change: (json: JsonText) => void,
): ManagedFile {
  return {
    path,
    merge(text) {
      const json = new JsonText(text);
      change(json);
      const caveat = `it has comments, and ${strictReader} does not load it until they are removed`;
      return { text: json.text, caveat: strictReader && json.hasComments ? caveat : undefined };
    },
  };
}

/**
 * An entry that needs nothing but an exported PROOFHOUSE_TOKEN gives way to the local server. One
 * that the team has made its own stays, and follows the service's address if it has one.
 */
function addServer(json: JsonText, url: string, local: object): void {
  const present = json.get(SERVER);
  if (!isObject(present) || readsExportedToken(present)) json.set(SERVER, local);
  else if ("url" in present) json.set([...SERVER, "url"], url);
}

function readsExportedToken({ type: _type, url, ...rest }: Record<string, unknown>): boolean {
  const sends = (variable: string): boolean =>
    isDeepStrictEqual(rest, { headers: { Authorization: `Bearer \${${variable}}` } });
  return url !== undefined && (sends("PROOFHOUSE_TOKEN") || sends("env:PROOFHOUSE_TOKEN"));
}

/** Claude Code's layout, which Codex shares. With no matcher, a session starts after compaction too. */
function addNestedHooks(json: JsonText, matchers: string[]): void {
  const add = (name: HookName, matcher?: string): void =>
    addHook(json, EVENT_NAMES[name], name, matcher, (run) => ({
      hooks: [{ type: "command", ...run }],
    }));
  add("session-start");
  add("user-prompt-submit");
  for (const matcher of matchers) add("post-tool-use", matcher);
  add("stop");
}

function addCursorHooks(json: JsonText): void {
  json.setIfAbsent(["version"], 1);
  const plain = (run: object): object => run;
  addHook(json, "sessionStart", "session-start", undefined, plain);
  addHook(json, "beforeSubmitPrompt", "user-prompt-submit", undefined, plain);
  addHook(json, "postToolUse", "post-tool-use", "Write", plain);
  addHook(json, "postToolUse", "post-tool-use", "Read", plain);
  // Cursor's own limit is for a whole conversation, and the hook keeps one for each turn.
  addHook(json, "stop", "stop", undefined, (run) => ({ ...run, loop_limit: null }));
}

/**
 * Only ever adds an entry, since Codex trusts each by its hash and would ask every user again. One
 * that runs the hook in some other way, such as through `npx`, counts as ours, and new ones copy it.
 */
function addHook(
  json: JsonText,
  event: string,
  name: HookName,
  matcher: string | undefined,
  entryOf: (run: object) => object,
): void {
  const ours = listOf(json.get(["hooks", event])).filter((entry) =>
    new RegExp(`proofhouse\\S* hook ${name}`).test(JSON.stringify(entry)),
  );
  if (ours.some((entry) => !matcher || takesAnyOf(entry, matcher))) return;
  const [, launcher = '"proofhouse'] = LAUNCHER.exec(JSON.stringify(json.get(["hooks"]))) ?? [];
  const run = { command: JSON.parse(`${launcher} hook ${name}"`), timeout: HOOK_TIMEOUT_SECONDS };
  json.append(["hooks", event], { matcher, ...entryOf(run) });
}

/** In JSON, the start of a string that runs one of our hooks. */
const LAUNCHER = /"command":("(?:[^"\\]|\\.)*proofhouse\S*) hook [\w-]+"/;

/** An entry with no matcher, or a wildcard, takes every tool. */
function takesAnyOf(entry: unknown, tools: string): boolean {
  const matcher = isObject(entry) && typeof entry.matcher === "string" ? entry.matcher : "";
  return /^(?:\.?\*)?$/.test(matcher) || new RegExp(`\\b(?:${tools})\\b`).test(matcher);
}
