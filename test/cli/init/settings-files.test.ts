import fc from "fast-check";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { AGENT_NAMES } from "../../../src/cli/init/agents.ts";
import { settingsFiles } from "../../../src/cli/init/settings-files.ts";

const URL = "https://proof.example";

function merge(path: string, text: string, url = URL) {
  const file = AGENT_NAMES.flatMap((agent) => settingsFiles(agent, url)).find(
    (candidate) => candidate.path === path,
  );
  if (!file) throw new Error(`No file ${path}`);
  return file.merge(text);
}

function isSubsequence(part: string, whole: string) {
  let at = 0;
  for (const character of whole.split("")) if (character === part[at]) at++;
  return at === part.length;
}

describe("JSON settings", () => {
  test("keep their comments, tabs, line ends and one-line members", () => {
    const before = `{\n\t// Ours\n\t"mcpServers": {\n\t\t"db": { "args": ["a",  "b"] } // local\n\t}\n}\n`;
    const after = `{
\t// Ours
\t"mcpServers": {
\t\t"db": { "args": ["a",  "b"] }, // local
\t\t"proofhouse": {
\t\t\t"type": "stdio",
\t\t\t"command": "proofhouse",
\t\t\t"args": ["mcp"],
\t\t\t"env": {
\t\t\t\t"PROOFHOUSE_CHECKOUT": "\${workspaceFolder}"
\t\t\t}
\t\t}
\t}
}
`;
    const crlf = (text: string) => text.replaceAll("\n", "\r\n");
    expect(merge(".cursor/mcp.json", before).text).toBe(after);
    expect(merge(".cursor/mcp.json", crlf(before)).text).toBe(crlf(after));
  });

  test("only ever gain text, keep every value, and are left alone the second time", () => {
    const theirs = { hooks: [{ type: "command", command: "make notify" }] };
    const settings = fc.record(
      {
        env: fc.jsonValue({ maxDepth: 2 }),
        hooks: fc.record({ Stop: fc.subarray([theirs, theirs]) }, { requiredKeys: [] }),
      },
      { requiredKeys: [] },
    );
    const property = fc.property(settings, fc.constantFrom("", "  ", "\t"), (value, indent) => {
      const before = JSON.stringify(value, null, indent);
      const { text } = merge(".claude/settings.json", before);
      expect(isSubsequence(before, text)).toBe(true);
      const { env, hooks } = JSON.parse(text);
      expect(env).toEqual(JSON.parse(before).env);
      expect(hooks.Stop.slice(0, -1)).toEqual(value.hooks?.Stop ?? []);
      expect(hooks.Stop.at(-1).hooks[0].command).toBe("proofhouse hook stop");
      expect(merge(".claude/settings.json", text).text).toBe(text);
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  test("follow the service to a new address, and keep the team's own headers", () => {
    const server = { type: "http", url: "http://old/mcp", headers: { "X-Team": "a" } };
    const { text } = merge(".mcp.json", JSON.stringify({ mcpServers: { proofhouse: server } }));
    expect(JSON.parse(text).mcpServers.proofhouse).toEqual({ ...server, url: `${URL}/mcp` });
  });

  test("run the local server in place of one that needs an exported token", () => {
    const headers = { Authorization: `Bearer \${PROOFHOUSE_TOKEN}` };
    const before = { mcpServers: { proofhouse: { type: "http", url: `${URL}/mcp`, headers } } };
    const after = merge(".mcp.json", JSON.stringify(before)).text;
    expect(JSON.parse(after)).toEqual(JSON.parse(merge(".mcp.json", "").text));
  });

  test("gain the hooks that they lack, run as the others are, and change none", () => {
    const entry = (name: string, matcher?: string) => ({
      matcher,
      hooks: [{ type: "command", command: `npx proofhouse hook ${name}`, timeout: 60 }],
    });
    const edits = entry("post-tool-use", "Write|Edit|MultiEdit");
    const before = JSON.stringify({ hooks: { PostToolUse: [edits] } });
    expect(JSON.parse(merge(".claude/settings.json", before).text).hooks).toEqual({
      SessionStart: [entry("session-start")],
      UserPromptSubmit: [entry("user-prompt-submit")],
      PostToolUse: [edits, entry("post-tool-use", "Read")],
      Stop: [entry("stop")],
    });
  });

  test("count a hook that is run through npx as there", () => {
    const before = JSON.stringify({ hooks: { stop: [{ command: "npx proofhouse hook stop" }] } });
    expect(JSON.parse(merge(".cursor/hooks.json", before).text).hooks.stop).toHaveLength(1);
  });

  test("say so when comments will keep the agent from loading them", () => {
    expect(merge(".claude/settings.json", "// Ours\n{}").caveat).toMatch(/Claude Code does not/);
    expect(merge(".claude/settings.json", '{"a": "http://b"}').caveat).toBeUndefined();
  });

  test.each([
    ['{\n"hooks": {', /not JSON .* line 2/],
    ['{"a": 1,}', /not JSON/],
    ["[]", /top level is not an object/],
    ['{"hooks": null}', /hooks is not an object/],
    ['{"hooks": {"Stop": {}}}', /hooks.Stop is not a list/],
    ['{"hooks": {}, "hooks": {}}', /"hooks" twice/],
  ])("refuse %j", (text, cause) => {
    expect(() => merge(".claude/settings.json", text)).toThrow(cause);
  });
});

describe("Codex's TOML", () => {
  const codex = (text: string, url?: string) => merge(".codex/config.toml", text, url).text;

  test.each(["", '# Ours\r\nmodel = "x"\r\n', '[mcp_servers.db]\ncommand = "db" # local'])(
    "gains one table after %j",
    (before) => {
      const text = codex(before);
      expect(text.startsWith(before)).toBe(true);
      expect(parse(text).mcp_servers).toMatchObject({
        proofhouse: { command: "proofhouse", args: ["mcp"] },
      });
      expect(codex(text)).toBe(text);
    },
  );

  test("changes our address, and not another server's that is the same", () => {
    const twins = (url: string) =>
      `[mcp_servers.twin]\nurl = "${URL}/mcp"\n[mcp_servers.proofhouse]\nurl = "${url}/mcp"\n`;
    expect(codex(twins(URL), "http://new")).toBe(twins("http://new"));
  });

  test("runs the local server in place of the exported token, and keeps a server of the team's own", () => {
    const exported = `url = "${URL}/mcp"\nbearer_token_env_var = "PROOFHOUSE_TOKEN"\n`;
    expect(codex(`[mcp_servers.proofhouse]\n${exported}`)).toBe(codex(""));
    const own = '[mcp_servers.proofhouse]\ncommand = "proxy"\n';
    expect(codex(own)).toBe(own);
  });

  test.each([
    ["a = 1\nb = ", /not TOML \(line 2\)/],
    ['mcp_servers = { db = { command = "db" } }\n', /without rewriting/],
  ])("refuses %j", (text, cause) => {
    expect(() => codex(text)).toThrow(cause);
  });
});
