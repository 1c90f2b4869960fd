import type { ModelMessage } from "ai";
import type { ToolResult } from "../../../../core/graphs/engine/run.ts";
import { isReadTool } from "../../../../core/graphs/format/node.ts";
import { MAX_TOOL_CALLS_A_TURN } from "../../../../core/graphs/limits.ts";
import type { Repo } from "../../../platform/repo.ts";
import { runQueries } from "../git-queries.ts";
import type { RequestedTool } from "./ask.ts";

/** The message that answers each of a turn's tool calls, as providers insist, allowed or not. */
export async function answerTools(
  repo: Repo,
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
    return repo.git(runQueries).callTool({ tree, name, input });
  }
  const results = requested.map(async (call, index) => ({
    type: "tool-result" as const,
    toolCallId: call.toolCallId,
    toolName: call.toolName,
    output: { type: "text" as const, value: await answer(call, index) },
  }));
  return { role: "tool", content: await Promise.all(results) };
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
