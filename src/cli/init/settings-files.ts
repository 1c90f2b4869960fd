import { CONFIG_PATH } from "../config.ts";
import type { HookName } from "../hooks/names.ts";
import type { AgentName } from "./agents.ts";
import type { ManagedFile } from "./edits.ts";
import { JsonText } from "./merge-json.ts";
import { withCodexServer } from "./merge-toml.ts";

/** A host ends a hook that takes longer. The hooks give up on a silent service well before. */
const HOOK_TIMEOUT_SECONDS = 60;

const SERVER = ["mcpServers", "proofhouse"];

export function configFile(url: string, repo: string): ManagedFile {
  return jsonFile(CONFIG_PATH, "Proofhouse", (json) => {
    json.set(["url"], url);
    json.set(["repo"], repo);
  });
}

/** An agent's MCP and hook settings. They name the token's variable, and never hold the token. */
export function settingsFiles(agent: AgentName, serviceUrl: string): ManagedFile[] {
  const url = `${serviceUrl}/mcp`;
  switch (agent) {
    case "claude":
      return [
        jsonFile(".mcp.json", "Claude Code", (json) => {
          addServer(json, { type: "http", url, headers: bearer("PROOFHOUSE_TOKEN") });
        }),
        jsonFile(".claude/settings.json", "Claude Code", (json) => {
          addNestedHooks(json, "Write|Edit|MultiEdit");
        }),
      ];
    case "codex":
      return [
        { path: ".codex/config.toml", merge: (text) => ({ text: withCodexServer(text, url) }) },
        jsonFile(".codex/hooks.json", "Codex", (json) => addNestedHooks(json, "apply_patch")),
      ];
    case "cursor":
      return [
        jsonFile(".cursor/mcp.json", null, (json) => {
          addServer(json, { url, headers: bearer("env:PROOFHOUSE_TOKEN") });
        }),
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

function bearer(variable: string): { Authorization: string } {
  return { Authorization: `Bearer \${${variable}}` };
}

/** A server that is there already keeps all but its address. */
function addServer(json: JsonText, server: { url: string; type?: string; headers: object }): void {
  json.setIfAbsent(SERVER, server);
  json.set([...SERVER, "url"], server.url);
}

/** Claude Code's layout, which Codex shares. With no matcher, a session starts after compaction too. */
function addNestedHooks(json: JsonText, editTools: string): void {
  const hooks = (name: HookName): object[] => [{ type: "command", ...invocation(name) }];
  addHook(json, "SessionStart", "session-start", { hooks: hooks("session-start") });
  addHook(json, "PostToolUse", "post-tool-use", {
    matcher: editTools,
    hooks: hooks("post-tool-use"),
  });
  addHook(json, "Stop", "stop", { hooks: hooks("stop") });
}

function addCursorHooks(json: JsonText): void {
  json.setIfAbsent(["version"], 1);
  addHook(json, "sessionStart", "session-start", invocation("session-start"));
  addHook(json, "postToolUse", "post-tool-use", {
    matcher: "Write",
    ...invocation("post-tool-use"),
  });
  // Cursor's own limit is for a whole conversation, and the hook keeps one for each turn.
  addHook(json, "stop", "stop", { ...invocation("stop"), loop_limit: null });
}

/** Codex trusts a hook by the hash of its entry, so changing this asks every user again. */
function invocation(name: HookName): object {
  return { command: `proofhouse hook ${name}`, timeout: HOOK_TIMEOUT_SECONDS };
}

/** An entry that runs the hook in some other way, such as through `npx`, counts as ours. */
function addHook(json: JsonText, event: string, name: HookName, entry: object): void {
  const present = JSON.stringify(json.get(["hooks", event]) ?? []);
  if (!new RegExp(`proofhouse\\S* hook ${name}`).test(present)) {
    json.append(["hooks", event], entry);
  }
}
