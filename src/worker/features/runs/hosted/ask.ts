import {
  APICallError,
  generateText,
  jsonSchema,
  type LanguageModelUsage,
  type ModelMessage,
  RetryError,
  type ToolSet,
} from "ai";
import * as z from "zod";
import type { Assignment } from "../../../../core/graphs/engine/assignment.ts";
import type { Failure } from "../../../../core/graphs/failure.ts";
import { isReadTool } from "../../../../core/graphs/format/node.ts";
import type { Price } from "../../../../core/graphs/settings.ts";
import { TOOLS } from "../../../../core/graphs/tools/definitions.ts";
import { costOf, NO_USAGE, type Usage } from "../../../../core/graphs/usage.ts";
import type { Model } from "./models.ts";

/** Of a 429, a 5xx or a failure to connect, within one call. The SDK keeps to Retry-After. */
const REQUEST_RETRIES = 2;

/** How Anthropic, OpenAI, llama.cpp, vLLM and Workers AI say that a request does not fit. */
const OVERFLOW = /prompt is too long|context[ _](?:length|size|window)|too many tokens/i;

// The SDK would print its warnings into our structured log.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface RequestedTool {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

/** A model's turn: its final words, the tools that it wants first, or neither. */
export type Answer = { usage: Usage } & (
  | { reply: string }
  | { said: ModelMessage[]; requested: RequestedTool[] }
  | { failure: Failure }
);

/** One call of a model. Throws only if `signal` aborts. */
export async function ask(
  model: Model,
  { system, tools, thinking }: Assignment,
  messages: ModelMessage[],
  signal: AbortSignal,
): Promise<Answer> {
  try {
    const result = await generateText({
      model: model.language,
      instructions: system,
      messages,
      tools: toolSet(tools),
      // A model that cannot reason refuses the parameter, even when it says "none".
      reasoning: thinking === "off" ? undefined : thinking,
      maxRetries: REQUEST_RETRIES,
      abortSignal: signal,
    });
    const usage = usageOf(result.usage, model.price);
    if (result.finishReason === "length" || result.finishReason === "content-filter") {
      const message = `The reply was cut short (${result.finishReason}). Write a shorter one.`;
      return { usage, failure: { code: "OUTPUT_CUT", message, retryable: true } };
    }
    if (result.toolCalls.length === 0) return { usage, reply: result.text };
    const requested = result.toolCalls.map(({ toolCallId, toolName, input }) => ({
      toolCallId,
      toolName,
      input,
    }));
    return {
      usage,
      requested,
      said: result.responseMessages.filter(({ role }) => role === "assistant"),
    };
  } catch (error) {
    if (signal.aborted) throw error;
    return { usage: NO_USAGE, failure: providerFailure(error, model.key) };
  }
}

/** None has an `execute`, so the SDK stops after each call and the Workflow can save it. */
function toolSet(names: string[]): ToolSet {
  const entries = names.filter(isReadTool).map((name) => {
    const { description, input } = TOOLS[name];
    const schema = z.toJSONSchema(input, { io: "input", target: "draft-7" });
    return [name, { description, inputSchema: jsonSchema(schema as object) }];
  });
  return Object.fromEntries(entries);
}

function usageOf(
  { inputTokens = 0, inputTokenDetails, outputTokens = 0 }: LanguageModelUsage,
  price: Price,
): Usage {
  const { cacheReadTokens = 0, cacheWriteTokens = 0 } = inputTokenDetails;
  const usage = {
    inputTokens: Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens),
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    turns: 1,
    costUsd: 0,
  };
  return { ...usage, costUsd: costOf(usage, price) };
}

function providerFailure(thrown: unknown, key: string | undefined): Failure {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const { statusCode, responseBody = "" } = APICallError.isInstance(error)
    ? error
    : ({} as Partial<APICallError>);
  const said = error instanceof Error ? error.message : String(error);
  // Some providers quote a key that they refuse, and every reader of the run sees this message.
  const cause = key ? said.replaceAll(key, "[key]") : said;
  const how =
    statusCode === 200
      ? "sent a cut or unreadable answer"
      : `failed with ${statusCode ?? "no status"}`;
  const message = `The model's provider ${how}: ${cause}`;
  const isOverflow =
    statusCode === 413 || (statusCode !== 429 && OVERFLOW.test(said + responseBody));
  return {
    code: isOverflow ? "CONTEXT_OVERFLOW" : "PROVIDER_ERROR",
    message,
    retryable: !isOverflow,
  };
}
