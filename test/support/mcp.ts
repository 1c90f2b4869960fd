import {
  Client,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { cleanEnv } from "./cli.ts";
import { CLI, NODE } from "./service.ts";
import type { Member } from "./team.ts";

type Options = ConstructorParameters<typeof Client>[1];

/** The official client, connected with a member's token until the test ends. */
export function connect(member: Member, options?: Options) {
  const requestInit = { headers: { authorization: `Bearer ${member.token}` } };
  return open(
    new StreamableHTTPClientTransport(new URL("/mcp", member.url), { requestInit }),
    options,
  );
}

/** The same, to a `proofhouse mcp` of its own. */
export function connectLocally(cwd: string, variables: NodeJS.ProcessEnv) {
  const env = cleanEnv(variables) as Record<string, string>;
  return open(new StdioClientTransport({ command: NODE, args: [CLI, "mcp"], cwd, env }));
}

async function open(transport: Transport, options?: Options) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function call(name: string, input: Record<string, unknown> = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
    return { isError, text, answer: JSON.parse(text) };
  }
  return { client, call };
}
