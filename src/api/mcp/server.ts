import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import manifest from "../../../package.json" with { type: "json" };
import type { Role } from "../../core/actor.ts";
import { fitAnswer } from "./answer.ts";
import { listingOf, type Tool } from "./tool.ts";
import { TOOLS } from "./tools.ts";

const INSTRUCTIONS = `Proofhouse holds this team's learnings, and checks what you claim. Call get_brief before you start work, and add_learning when you find out something that the next agent should know. Check reports and research before you hand them in. A refusal lists every fault with its fix: mend them all, then ask again.`;

const LISTINGS = new Map([...TOOLS].map(([name, tool]) => [tool, listingOf(name, tool)]));

/** What differs between the service's endpoint and `proofhouse mcp`. */
export interface ToolHost {
  /** Tells the agent which files the tools can see. */
  sight: string;
  role(): Role | Promise<Role>;
  call(tool: Tool, input: object): Promise<CallToolResult>;
}

/** Offers the tools that the caller's role may use. */
export function toolServer(host: ToolHost): Server {
  const server = new Server(
    { name: manifest.name, version: manifest.version },
    { capabilities: { tools: {} }, instructions: `${INSTRUCTIONS} ${host.sight}` },
  );
  server.setRequestHandler("tools/list", async () => {
    const role = await host.role();
    const offered = [...LISTINGS].filter(([tool]) => mayCall(role, tool));
    return { tools: offered.map(([, listing]) => listing) };
  });
  server.setRequestHandler("tools/call", ({ params }) => {
    const tool = TOOLS.get(params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "There is no such tool.");
    return host.call(tool, params.arguments ?? {});
  });
  return server;
}

function mayCall(role: Role, { operation: { roles } }: Tool): boolean {
  return roles === "public" || roles.some((allowed) => allowed === role);
}

/** An error is the tool's, which the agent gets to read, and not the protocol's, which it may not. */
export function resultOf(answer: object, isError = false): CallToolResult {
  return { content: [{ type: "text", text: fitAnswer(answer) }], isError };
}
