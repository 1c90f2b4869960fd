// Single calls outside any run. A failure is an answer, so a caller can do without the model.

import { embedMany } from "ai";
import { costOf, estimateTokens, NO_USAGE, type Usage } from "../../../core/models/usage.ts";
import { Problem } from "../../../core/problem.ts";
import type { Failure } from "../../../core/runs/failure.ts";
import type { Env } from "../env.ts";
import { SettingStore } from "../record/settings.ts";
import type { Repo } from "../repo.ts";
import { callModel, providerFailure, REQUEST_RETRIES } from "./call.ts";
import { type Model, openModel } from "./model.ts";

interface Capped {
  /** A model at the repository's endpoint, if not the one that `model.name` names. */
  model?: string;
  /** No call is made that could cost more than this, or than the setting `ceilings.maxCostUsd`. */
  maxCostUsd: number;
  timeoutMs: number;
}

export type OneOff<Answer> = { usage: Usage } & (Answer | { failure: Failure });

export function askOnce(
  env: Env,
  repo: Repo,
  request: Capped & { system: string; prompt: string; maxOutputTokens: number },
): Promise<OneOff<{ text: string }>> {
  const { system, prompt, maxOutputTokens, timeoutMs } = request;
  const most = {
    inputTokens: estimateTokens(system.length + prompt.length),
    outputTokens: maxOutputTokens,
  };
  return withinCap(env, repo, request, most, async (model) => {
    const messages = [{ role: "user" as const, content: prompt }];
    const answer = await callModel(model, { system, messages, maxOutputTokens, timeoutMs });
    if ("failure" in answer) return answer;
    return { usage: answer.usage, text: "reply" in answer ? answer.reply : "" };
  });
}

/** A vector for each text, in order. */
export function embed(
  env: Env,
  repo: Repo,
  request: Capped & { model: string; texts: string[] },
): Promise<OneOff<{ vectors: number[][] }>> {
  const estimate = estimateTokens(request.texts.reduce((sum, text) => sum + text.length, 0));
  return withinCap(env, repo, request, { inputTokens: estimate }, async (model) => {
    try {
      const { embeddings, usage: counted } = await embedMany({
        model: model.embedding(),
        values: request.texts,
        maxParallelCalls: 1,
        maxRetries: REQUEST_RETRIES,
        abortSignal: AbortSignal.timeout(request.timeoutMs),
      });
      const usage = { ...NO_USAGE, inputTokens: counted.tokens || estimate, turns: 1 };
      return { vectors: embeddings, usage: { ...usage, costUsd: costOf(usage, model.price) } };
    } catch (error) {
      return { usage: NO_USAGE, failure: providerFailure(error, model) };
    }
  });
}

async function withinCap<Answer>(
  env: Env,
  repo: Repo,
  request: Capped,
  most: Partial<Usage>,
  call: (model: Model) => Promise<OneOff<Answer>>,
): Promise<OneOff<Answer>> {
  const refusal = (code: string, message: string): OneOff<Answer> => ({
    usage: NO_USAGE,
    failure: { code, message, retryable: false },
  });
  const model = await openModel(env, repo, request.model).catch((error: unknown) => {
    if (error instanceof Problem && error.document.status < 500) return error;
    throw error;
  });
  if (model instanceof Problem) return refusal("MODEL_NOT_CONFIGURED", model.message);

  const { ceilings } = await repo.read(SettingStore).get();
  const cap = Math.min(request.maxCostUsd, ceilings.maxCostUsd ?? Infinity);
  const cost = costOf({ ...NO_USAGE, ...most }, model.price);
  if (cost <= cap) return call(model);
  return refusal("MAX_COST", `The call could cost ${cost} USD, and its limit is ${cap}.`);
}
