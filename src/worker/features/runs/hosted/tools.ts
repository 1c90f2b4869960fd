import { jsonSchema, type ModelMessage, type ToolResultPart, type ToolSet } from "ai";
import * as z from "zod";
import type { ToolResult } from "../../../../core/runs/engine/run.ts";
import { isReadTool } from "../../../../core/runs/format/node.ts";
import { MAX_TOOL_CALLS_A_TURN } from "../../../../core/runs/limits.ts";
import { TOOLS } from "../../../../core/runs/tools/definitions.ts";
import { askingForge } from "../../../platform/forge/fetch-missing.ts";
import type { RequestedTool } from "../../../platform/models/call.ts";
import type { Repo } from "../../../platform/repo.ts";
import type { RunData } from "../data.ts";
import { runQueries } from "../git-queries.ts";

export function toolSet(names: string[]): ToolSet {
  const entries = names.filter(isReadTool).map((name) => {
    const { description, input } = TOOLS[name];
    const schema = z.toJSONSchema(input, { io: "input", target: "draft-7" });
    return [name, { description, inputSchema: jsonSchema(schema as object) }];
  });
  return Object.fromEntries(entries);
}

/** The message that answers each of a turn's tool calls, as providers insist, allowed or not. */
export async function answerTools(
  { env, repo }: RunData,
  tree: string,
  allowed: readonly string[],
  requested: readonly RequestedTool[],
): Promise<ModelMessage> {
  async function answer({ toolName: name, input }: RequestedTool, index: number): Promise<string> {
    if (!isReadTool(name) || !allowed.includes(name)) {
      return "Error: you have no tool of that name.";
    }
    if (index >= MAX_TOOL_CALLS_A_TURN) {
      return `Error: call at most ${MAX_TOOL_CALLS_A_TURN} tools at once.`;
    }
    const call = (asked: Repo): Promise<string> =>
      asked.git(runQueries).callTool({ tree, name, input });
    // A search could ask the forge for every file of the repository.
    return name === "read" ? askingForge(env, repo, call) : call(repo);
  }
  // One at a time, since the attempts of a run share a Worker's six connections.
  const content: ToolResultPart[] = [];
  for (const [index, call] of requested.entries()) {
    const { toolCallId, toolName } = call;
    const output = { type: "text" as const, value: await answer(call, index) };
    content.push({ type: "tool-result", toolCallId, toolName, output });
  }
  return { role: "tool", content };
}

export function toolResultsIn(messages: readonly ModelMessage[]): ToolResult[] {
  return messages
    .flatMap((message) => (message.role === "tool" ? message.content : []))
    .flatMap((part) =>
      part.type === "tool-result" && part.output.type === "text"
        ? { name: part.toolName, content: part.output.value }
        : [],
    );
}
