import { parse, stringify, TomlError } from "smol-toml";
import { isObject } from "../../core/json.ts";
import { usageError } from "../exit.ts";

const TABLE = "[mcp_servers.proofhouse]";

/** Codex starts a server with only the variables that it is told to pass on. */
const LOCAL_SERVER = {
  command: "proofhouse",
  args: ["mcp"],
  env_vars: ["PROOFHOUSE_URL", "PROOFHOUSE_REPO", "PROOFHOUSE_TOKEN", "XDG_CONFIG_HOME"],
};
const EXPORTED_TOKEN_ENTRY =
  /(?<=^\[mcp_servers\.proofhouse\]\r?\n)url = ".*"\r?\nbearer_token_env_var = "PROOFHOUSE_TOKEN"/m;

/**
 * Codex's config.toml with our server in it. The rest stays byte for byte. An entry that the team
 * has made its own stays too, and follows the service's address if it has one.
 */
export function withCodexServer(text: string, url: string): string {
  const server = serverIn(text);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = stringify(LOCAL_SERVER).trim().replaceAll("\n", newline);
  if (!server) {
    const gap = text === "" ? "" : text.endsWith("\n") ? newline : newline + newline;
    return checked([text + gap + TABLE + newline + lines + newline], "command", "proofhouse");
  }
  if (Object.keys(server).length === 2 && EXPORTED_TOKEN_ENTRY.test(text)) {
    return text.replace(EXPORTED_TOKEN_ENTRY, lines);
  }
  if (server.url === undefined || server.url === url) return text;
  return checked(withEachReplaced(text, server.url, url), "url", url);
}

/** Reading the result back finds the right edit, in whichever of TOML's many spellings. */
function checked(candidates: string[], key: string, value: string): string {
  const merged = candidates.find((candidate) => settingIn(candidate, key) === value);
  if (merged !== undefined) return merged;
  throw usageError(`${TABLE} cannot be given ${key} = "${value}" without rewriting other settings`);
}

/** One text for each place where `old` occurs. */
function withEachReplaced(text: string, old: unknown, url: string): string[] {
  if (typeof old !== "string" || old === "") return [];
  const parts = text.split(old);
  return parts.slice(1).map((_, at) => {
    return parts.slice(0, at + 1).join(old) + url + parts.slice(at + 1).join(old);
  });
}

function settingIn(text: string, key: string): unknown {
  try {
    return serverIn(text)?.[key];
  } catch {
    return undefined;
  }
}

function serverIn(text: string): Record<string, unknown> | undefined {
  try {
    const servers: unknown = parse(text, { integersAsBigInt: "asNeeded" }).mcp_servers;
    return isObject(servers) && isObject(servers.proofhouse) ? servers.proofhouse : undefined;
  } catch (error) {
    throw error instanceof TomlError ? usageError(`it is not TOML (line ${error.line})`) : error;
  }
}
