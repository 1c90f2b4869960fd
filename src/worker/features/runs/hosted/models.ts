import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import { createWorkersAI } from "workers-ai-provider";
import type { Graph } from "../../../../core/graphs/format/graph.ts";
import { mutatingNodes } from "../../../../core/graphs/format/graph.ts";
import { descend } from "../../../../core/graphs/paths.ts";
import {
  type ModelSettings,
  modelSettingsSchema,
  type Price,
} from "../../../../core/graphs/settings.ts";
import { parseJson } from "../../../../core/json.ts";
import { Problem } from "../../../../core/problem.ts";
import { validate } from "../../../../core/validation.ts";
import { readSecret } from "../../../platform/access/seal.ts";
import type { Env } from "../../../platform/env.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { Repo } from "../../../platform/repo.ts";

export interface Model {
  language: LanguageModel;
  price: Price;
  key: string | undefined;
}

interface Choice {
  /** Whether the endpoint is the repository's own. The deployment's key goes to no other. */
  isOwn: boolean;
  price: Price;
  connect(key: string | undefined): LanguageModel;
}

/** Refuses a graph that the service could not run to its end. */
export function assertHostable(env: Env, settings: ModelSettings, graph: Graph): void {
  const mutating = mutatingNodes(graph);
  if (mutating.length > 0) {
    const detail = `A hosted run has only read, grep, find and ls, and these nodes need more: ${mutating.join(", ")}. Use the pull executor.`;
    throw Problem.invalid("tools-unsupported", detail);
  }
  for (const node of Object.values(graph.nodes)) {
    if (node.type === "agent") choose(env, settings, node.model);
  }
}

export async function openModel(env: Env, repo: Repo, asked: string | undefined): Promise<Model> {
  const settings = await repo.read(SettingStore).get();
  const { isOwn, price, connect } = choose(env, settings.model, asked);
  const key = isOwn ? await readSecret(env, repo, "model.api_key") : env.PROOFHOUSE_MODEL_KEY;
  return { language: connect(key), price, key };
}

function choose(env: Env, own: ModelSettings, asked: string | undefined): Choice {
  const isOwn = own.provider !== undefined || own.base_url !== undefined;
  const source = isOwn ? own : deploymentSettings(env);
  const name = asked ?? own.name ?? source.name;
  if (!source.provider || !name) throw notConfigured("model.provider and model.name");

  // The operator pays for the deployment's model, so the operator's price comes first.
  const price = (descend(source.prices, [name]) ?? descend(own.prices, [name])) as
    | Price
    | undefined;
  if (!price) {
    const detail = `The model "${name}" has no price, so maxCostUsd could not be kept. Add it to the setting model.prices; a free model's is 0.`;
    throw Problem.invalid("price-missing", detail);
  }
  return { isOwn, price, connect: connector(env, source, name) };
}

function connector(
  env: Env,
  { provider, base_url: baseURL }: ModelSettings,
  name: string,
): Choice["connect"] {
  if (provider === "workers-ai") {
    const binding = env.AI;
    if (!binding) throw notConfigured("a deployment on Cloudflare, for Workers AI");
    return () => createWorkersAI({ binding })(name);
  }
  if (!baseURL) throw notConfigured("model.base_url");
  if (provider === "anthropic") {
    return (apiKey = "") => createAnthropic({ baseURL, apiKey, fetch: withoutRedirects })(name);
  }
  return (apiKey) =>
    createOpenAICompatible({ name: "model", baseURL, apiKey, fetch: withoutRedirects })(name);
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
  const detail = `A hosted run needs ${what}. A maintainer can set that up with \`proofhouse settings\`, or use the pull executor.`;
  return Problem.invalid("model-not-configured", detail);
}
