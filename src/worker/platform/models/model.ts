import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createAI } from "agents/models/ai-sdk";
import type { LanguageModel } from "ai";
import { parseJson } from "../../../core/json.ts";
import {
  DEFAULT_MAX_OUTPUT_TOKENS,
  type ModelSettings,
  modelSettingsSchema,
  type Price,
} from "../../../core/models/settings.ts";
import { Problem } from "../../../core/problem.ts";
import { validate } from "../../../core/validation.ts";
import { readSecret } from "../access/seal.ts";
import type { Env } from "../env.ts";
import { SettingStore } from "../record/settings.ts";
import type { Repo } from "../repo.ts";

/** A model that a repository may call. */
export interface Model {
  name: string;
  price: Price;
  maxOutputTokens: number;
  key: string | undefined;
  language(): LanguageModel;
}

interface Provider {
  languageModel(name: string): LanguageModel;
}

interface Choice extends Pick<Model, "name" | "price"> {
  /** Whether the endpoint is the repository's own. The deployment's key goes to no other. */
  isOwn: boolean;
  connect(key: string | undefined): Provider;
}

/** OpenAI's reasoning models refuse `max_tokens`, which is all that many other servers know. */
const OPENAI_HOST = /(?:^api\.openai\.com|\.openai\.azure\.com)$/;

/** The repository's model, or the one called `name` at its endpoint. */
export async function openModel(env: Env, repo: Repo, name?: string): Promise<Model> {
  const { model: settings } = await repo.read(SettingStore).get();
  const { isOwn, connect, ...chosen } = chooseModel(env, settings, name);
  const key = isOwn ? await readSecret(env, repo, "model.api_key") : env.PROOFHOUSE_MODEL_KEY;
  return {
    ...chosen,
    key,
    maxOutputTokens: settings.max_output_tokens ?? DEFAULT_MAX_OUTPUT_TOKENS,
    language: () => connect(key).languageModel(chosen.name),
  };
}

export function hasModel(env: Env, settings: ModelSettings, name?: string): boolean {
  try {
    chooseModel(env, settings, name);
    return true;
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}

/** Throws a problem that says what to set up, if the model could not be called or paid for. */
export function chooseModel(env: Env, own: ModelSettings, asked: string | undefined): Choice {
  const isOwn = own.provider !== undefined || own.base_url !== undefined;
  const source = isOwn ? own : deploymentSettings(env);
  const name = asked ?? own.name ?? source.name;
  if (!source.provider || !name) throw notConfigured("model.provider and model.name");

  // The operator pays for the deployment's model, so the operator's price comes first.
  const price = new Map(Object.entries({ ...own.prices, ...source.prices })).get(name);
  if (!price) {
    const detail = `The model "${name}" has no price, so maxCostUsd could not be kept. Add it to the setting model.prices; a free model's is 0.`;
    throw Problem.invalid("price-missing", detail);
  }
  return { name, isOwn, price, connect: connector(env, source) };
}

function connector(env: Env, { provider, base_url: baseURL }: ModelSettings): Choice["connect"] {
  if (provider === "workers-ai") {
    const binding = env.AI;
    if (!binding) throw notConfigured("a deployment on Cloudflare, for Workers AI");
    return () => createAI({ binding });
  }
  if (!baseURL) throw notConfigured("model.base_url");
  if (provider === "anthropic") {
    return (apiKey = "") => createAnthropic({ baseURL, apiKey, fetch: withoutRedirects });
  }
  const isOpenAi = OPENAI_HOST.test(new URL(baseURL).hostname);
  return (apiKey) =>
    createOpenAICompatible({
      name: "model",
      baseURL,
      apiKey,
      fetch: withoutRedirects,
      includeUsage: true,
      transformRequestBody: ({ max_tokens, ...body }) => ({
        ...body,
        [isOpenAi ? "max_completion_tokens" : "max_tokens"]: max_tokens,
      }),
    });
}

/** A redirect would take the key, and the repository's files, to a place that nobody configured. */
const withoutRedirects: typeof fetch = (input, init) =>
  fetch(input, { ...init, redirect: "manual" });

function deploymentSettings(env: Env): ModelSettings {
  const prices = env.PROOFHOUSE_MODEL_PRICES;
  const settings = {
    provider: env.PROOFHOUSE_MODEL_PROVIDER || undefined,
    base_url: env.PROOFHOUSE_MODEL_URL || undefined,
    name: env.PROOFHOUSE_MODEL || undefined,
    prices: prices ? parseJson(prices, "PROOFHOUSE_MODEL_PRICES") : undefined,
  };
  return validate(modelSettingsSchema, settings, "The deployment's model (PROOFHOUSE_MODEL_*)");
}

function notConfigured(what: string): Problem {
  const detail = `Calling a model from the service needs ${what}. A maintainer can set that up with \`proofhouse settings\`. A run or a review can use --exec instead.`;
  return Problem.invalid("model-not-configured", detail);
}
