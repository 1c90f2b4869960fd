import {
  APICallError,
  type FinishReason,
  type LanguageModelUsage,
  type ModelMessage,
  RetryError,
  streamText,
  type ToolSet,
} from "ai";
import * as z from "zod";
import { costOf, estimateTokens, NO_USAGE, type Usage } from "../../../core/models/usage.ts";
import type { Failure } from "../../../core/runs/failure.ts";
import type { Model } from "./model.ts";

/** Of a 429, a 5xx or a failure to connect, within one call. The SDK keeps to Retry-After. */
const REQUEST_RETRIES = 2;

/** How Anthropic, OpenAI, llama.cpp, vLLM and Workers AI say that a request does not fit. */
const OVERFLOW = /prompt is too long|context[ _](?:length|size|window)|too many tokens/i;
/** How servers that do not say `stop` say that the model ended its own reply. */
const OWN_ENDING = /^(?:eos|eos_token|end_turn|stop_sequence)$/;
/** Anthropic caches a conversation up to the message that carries this, and only then. */
const CACHE_UP_TO_HERE = { anthropic: { cacheControl: { type: "ephemeral" } } };

/** Anthropic's first event, which is the only count of a call that then breaks off. */
const messageStartSchema = z.object({
  message: z.object({
    usage: z.object({
      input_tokens: z.number(),
      cache_read_input_tokens: z.number().nullish(),
      cache_creation_input_tokens: z.number().nullish(),
    }),
  }),
});

// The SDK would print its warnings into our structured log.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface ModelRequest {
  system: string;
  messages: ModelMessage[];
  /** None has an `execute`, so a call ends when the model asks for one. */
  tools?: ToolSet;
  reasoning?: Parameters<typeof streamText>[0]["reasoning"];
  maxOutputTokens?: number;
  timeoutMs: number;
}

export interface RequestedTool {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

/** A model's turn: its final words, the tools that it wants first, or why there is neither. */
export type ModelAnswer = { usage: Usage } & (
  | { reply: string }
  | { said: ModelMessage[]; requested: RequestedTool[] }
  | { failure: Failure }
);

export const TIMED_OUT = "MODEL_TIMEOUT";

/** What has come of a call so far. */
interface Received {
  characters: number;
  input?: Partial<Usage>;
  finish?: { finishReason: FinishReason; rawFinishReason?: string; totalUsage: LanguageModelUsage };
  error?: unknown;
}

/** One streamed call. It never throws, and `usage` counts what a failed call spent too. */
export async function callModel(model: Model, request: ModelRequest): Promise<ModelAnswer> {
  const { system, messages, tools, reasoning, timeoutMs } = request;
  const maxOutputTokens = Math.min(request.maxOutputTokens ?? Infinity, model.maxOutputTokens);
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), timeoutMs);
  const received: Received = { characters: 0 };
  try {
    const result = streamText({
      model: model.language(),
      instructions: system,
      messages: messages.map((message, at) =>
        at === messages.length - 1 ? { ...message, providerOptions: CACHE_UP_TO_HERE } : message,
      ),
      tools,
      reasoning,
      maxOutputTokens,
      maxRetries: REQUEST_RETRIES,
      abortSignal: timeout.signal,
      include: { rawChunks: true },
      onError: () => {},
    });
    for await (const part of result.stream) {
      if (part.type === "text-delta" || part.type === "reasoning-delta") {
        received.characters += part.text.length;
      } else if (part.type === "tool-input-delta") received.characters += part.delta.length;
      else if (part.type === "raw") received.input ??= inputCountIn(part.rawValue);
      else if (part.type === "finish") received.finish = part;
      else if (part.type === "error") received.error ??= part.error;
    }
    if (!received.finish?.rawFinishReason || received.error) {
      throw received.error ?? new Error("the stream ended before the reply did");
    }

    const usage = usageOf(model, request, received);
    const cut = whyCut(received.finish, reasoning ? Infinity : maxOutputTokens);
    if (cut) {
      const message = `The reply was cut short (${cut}). Write a shorter one.`;
      return { usage, failure: { code: "OUTPUT_CUT", message, retryable: true } };
    }
    const requested = (await result.toolCalls).map(({ toolCallId, toolName, input }) => ({
      toolCallId,
      toolName,
      input,
    }));
    if (requested.length === 0) return { usage, reply: await result.text };
    const said = (await result.responseMessages).filter(({ role }) => role === "assistant");
    return { usage, requested, said };
  } catch (error) {
    const spent = usageOf(model, request, received);
    if (timeout.signal.aborted) {
      const message = `The model gave no reply within ${timeoutMs} ms.`;
      return { usage: spent, failure: { code: TIMED_OUT, message, retryable: true } };
    }
    // A provider charges once it has begun to answer, and not for a request that it turned away.
    const hasBegun = received.characters > 0 || received.input !== undefined;
    return { usage: hasBegun ? spent : NO_USAGE, failure: providerFailure(error, model, hasBegun) };
  } finally {
    clearTimeout(timer);
  }
}

/** Some of Workers AI's models stop at the limit without saying so. */
function whyCut(finish: NonNullable<Received["finish"]>, limit: number): string | undefined {
  const { finishReason, rawFinishReason = "", totalUsage } = finish;
  const hasEnded =
    ["stop", "tool-calls"].includes(finishReason) || OWN_ENDING.test(rawFinishReason);
  if (!hasEnded) return finishReason === "other" ? rawFinishReason : finishReason;
  return totalUsage.outputTokens === limit ? "length" : undefined;
}

function inputCountIn(event: unknown): Partial<Usage> | undefined {
  const usage = messageStartSchema.safeParse(event).data?.message.usage;
  return (
    usage && {
      inputTokens: usage.input_tokens,
      cacheReadTokens: usage.cache_read_input_tokens ?? 0,
      cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    }
  );
}

/** The provider's count, and an estimate of whatever it did not count. */
function usageOf(model: Model, { system, messages }: ModelRequest, received: Received): Usage {
  const counted = received.finish?.totalUsage;
  const { cacheReadTokens = 0, cacheWriteTokens = 0 } = counted?.inputTokenDetails ?? {};
  const input = counted?.inputTokens
    ? {
        inputTokens: Math.max(0, counted.inputTokens - cacheReadTokens - cacheWriteTokens),
        cacheReadTokens,
        cacheWriteTokens,
      }
    : (received.input ?? {
        inputTokens: estimateTokens(system.length + JSON.stringify(messages).length),
      });
  const isCounted = counted?.inputTokens && received.finish?.rawFinishReason;
  const outputTokens = isCounted
    ? (counted.outputTokens ?? 0)
    : estimateTokens(received.characters);
  const usage = { ...NO_USAGE, ...input, outputTokens, turns: 1 };
  return { ...usage, costUsd: costOf(usage, model.price) };
}

function providerFailure(thrown: unknown, { key }: Model, hasBegun = false): Failure {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const { statusCode, responseBody = "" } = APICallError.isInstance(error)
    ? error
    : ({} as Partial<APICallError>);
  const said = error instanceof Error ? error.message : JSON.stringify(error);
  // Some providers quote a key that they refuse, and every reader of the run sees this message.
  const cause = key ? said.replaceAll(key, "[key]") : said;
  const how =
    hasBegun || statusCode === 200
      ? "sent a cut or unreadable answer"
      : `failed with ${statusCode ?? "no status"}`;
  const isOverflow =
    statusCode === 413 || (statusCode !== 429 && OVERFLOW.test(said + responseBody));
  return {
    code: isOverflow ? "CONTEXT_OVERFLOW" : "PROVIDER_ERROR",
    message: `The model's provider ${how}: ${cause}`,
    retryable: !isOverflow,
  };
}
