import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const AGENT_NAMES = ["claude", "codex", "cursor"] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

interface Agent {
  title: string;
  programs: string[];
  /** What a checkout holds if someone uses the agent there. */
  traces: string[];
  /** What the agent asks of a person before it runs a project's hooks and servers. */
  consent: string;
}

export const AGENTS: Record<AgentName, Agent> = {
  claude: {
    title: "Claude Code",
    programs: ["claude"],
    traces: [".claude", "CLAUDE.md", ".mcp.json"],
    consent: "accept the proofhouse MCP server when it asks",
  },
  codex: {
    title: "Codex",
    programs: ["codex"],
    traces: [".codex", "AGENTS.md"],
    consent: "trust the project, then its hooks with /hooks; until then it skips them",
  },
  cursor: {
    title: "Cursor",
    programs: ["cursor", "cursor-agent"],
    traces: [".cursor", ".cursorrules"],
    consent: "turn on the proofhouse MCP server in its settings",
  },
};

/** Those that the checkout or this machine shows signs of. */
export function agentsInUse(root: string): AgentName[] {
  return AGENT_NAMES.filter((name) => {
    const { traces, programs } = AGENTS[name];
    return traces.some((trace) => existsSync(join(root, trace))) || programs.some(isOnPath);
  });
}

export function isOnPath(program: string): boolean {
  const { PATH = "", PATHEXT = "" } = process.env;
  const names = ["", ...PATHEXT.split(";")].map((extension) => program + extension);
  // npm and npx lend these folders to what they run, and an agent will not have them.
  const folders = PATH.split(delimiter).filter((folder) => !/node_modules.\.bin$/.test(folder));
  return folders.some((folder) => names.some((name) => existsSync(join(folder, name))));
}
