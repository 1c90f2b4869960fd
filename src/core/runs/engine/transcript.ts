import * as z from "zod";
import { sha256Hex } from "../../digest.ts";
import { byteLength } from "../../text.ts";
import type { Graph } from "../format/graph.ts";
import { capturedContext, type SharedContext } from "../format/node.ts";
import { isWithin, type State, valueAt, withValue } from "../paths.ts";
import { asText, cutText } from "../values.ts";
import type { ToolResult } from "./run.ts";

/** A message of a shared transcript. Graphs may write their own, so little is required. */
const messageSchema = z.object({
  role: z.enum(["user", "assistant", "tool"]),
  content: z.string(),
  nodeId: z.string().nullish(),
  name: z.string().nullish(),
  statePath: z.string().nullish(),
  stateHash: z.string().nullish(),
});
type Message = z.infer<typeof messageSchema>;

export interface Turn {
  nodeId: string;
  instruction: string;
  reply: string;
  toolResults: ToolResult[];
  outputPath: string;
  output: unknown;
}

/** What a node's turn adds to its shared transcript. */
export function capture(context: SharedContext, turn: Turn): Message[] {
  const message = (role: Message["role"], content: string): Message => ({
    role,
    content: cutText(content, context.maxMessageBytes),
    nodeId: turn.nodeId,
  });
  if (context.capture === "compact") {
    const reference = { statePath: turn.outputPath, stateHash: hashOf(turn.output) };
    return [{ ...message("assistant", `See ${turn.outputPath} in the state.`), ...reference }];
  }
  if (context.capture === "assistant-only") return [message("assistant", turn.reply)];
  return [
    message("user", turn.instruction),
    ...turn.toolResults.map(({ name, content }) => ({ ...message("tool", content), name })),
    message("assistant", turn.reply),
  ];
}

/**
 * The newest messages that fit, one JSON object a line so that none can pose as another. Gives
 * nothing if the path holds something else. `shown` are the paths that the prompt has anyway.
 */
export function renderTranscript(
  context: SharedContext,
  state: State,
  shown: readonly string[],
): string | undefined {
  const stored = z.array(messageSchema).safeParse(valueAt(state, context.messagesPath) ?? []);
  if (!stored.success) return undefined;

  const lines: string[] = [];
  let room = context.maxPromptBytes;
  for (const message of stored.data.slice(-context.maxMessages).reverse()) {
    const content = contentOf(message, state, shown);
    const line = lineWithin(room, message, content);
    if (line === undefined) break;
    lines.unshift(line);
    room -= byteLength(line) + 1;
  }
  return lines.join("\n");
}

function lineWithin(room: number, message: Message, content: string): string | undefined {
  const { role, nodeId: from, name: tool } = message;
  let line = JSON.stringify({ role, from, tool, content });
  // Escapes make a line longer than its text, by an amount that only trying shows.
  for (let kept = room; byteLength(line) > room; kept = Math.floor(kept * 0.9)) {
    if (kept <= 0) return undefined;
    line = JSON.stringify({ role, from, tool, content: cutText(content, kept), cut: true });
  }
  return line;
}

function contentOf(message: Message, state: State, shown: readonly string[]): string {
  const { content, statePath, stateHash } = message;
  if (!statePath) return content;
  const output = valueAt(state, statePath);
  // A reducer such as `append` leaves the output as an item of what the path holds.
  const candidates = output === undefined ? [] : [output, ...(Array.isArray(output) ? output : [])];
  const written = candidates.find((value) => !stateHash || hashOf(value) === stateHash);
  if (written === undefined) return `This output has since been replaced at ${statePath}.`;
  return shown.some((path) => isWithin(statePath, path)) ? content : asText(written);
}

function hashOf(value: unknown): string {
  return sha256Hex(JSON.stringify(value));
}

/** Drops the oldest messages of each transcript that is past its `maxStoredMessages`. */
export function pruneTranscripts(graph: Graph, before: State): State {
  let state = before;
  for (const context of Object.values(graph.nodes).map(capturedContext)) {
    if (context?.maxStoredMessages === undefined) continue;
    const messages = valueAt(state, context.messagesPath);
    if (!Array.isArray(messages)) continue;
    const kept = messages.slice(-context.maxStoredMessages);
    state = withValue(state, context.messagesPath, kept) ?? state;
  }
  return state;
}
