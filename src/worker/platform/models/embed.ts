import * as z from "zod";
import type { EmbeddingSettings } from "../../../core/learnings/settings.ts";
import { Problem } from "../../../core/problem.ts";
import { readSecret } from "../access/seal.ts";
import type { Env } from "../env.ts";
import type { Repo } from "../repo.ts";

/** Workers AI takes 100 texts a request, and some servers only 32. */
export const EMBEDDING_BATCH = 32;
/** More than most embedding models read, and few enough that none refuses it. */
const MAX_TEXT_CHARS = 2000;
const MAX_DIMENSIONS = 8192;

const embeddingSchema = z.array(z.number()).min(1).max(MAX_DIMENSIONS);
const workersAiSchema = z.object({ data: z.array(embeddingSchema) });
const openAiSchema = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: embeddingSchema })),
});

export type Embed = (texts: readonly string[], signal: AbortSignal) => Promise<number[][]>;

/** Gives an embedding for each text of a batch, or throws `embedding-unavailable`. */
export async function openEmbedder(
  env: Env,
  repo: Repo,
  settings: EmbeddingSettings,
): Promise<Embed> {
  const { provider, base_url, name = "" } = settings;
  const key =
    provider === "workers-ai" ? undefined : await readSecret(env, repo, "embedding.api_key");

  async function fromWorkersAi(text: string[], signal: AbortSignal): Promise<number[][]> {
    if (!env.AI) throw unavailable("Workers AI needs a deployment on Cloudflare");
    return workersAiSchema.parse(await env.AI.run(name, { text }, { signal })).data;
  }

  async function fromServer(input: string[], signal: AbortSignal): Promise<number[][]> {
    const response = await fetch(`${base_url}/embeddings`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: JSON.stringify({ model: name, input, encoding_format: "float" }),
      // A redirect would take the key and the text to a place that nobody configured.
      redirect: "manual",
      signal,
    });
    if (!response.ok) {
      await response.body?.cancel();
      throw unavailable(`it answered ${response.status}`);
    }
    const { data } = openAiSchema.parse(await response.json());
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  }

  return async (texts, signal) => {
    const cut = texts.map((text) => text.slice(0, MAX_TEXT_CHARS).toWellFormed());
    const ask = provider === "workers-ai" ? fromWorkersAi : fromServer;
    const embeddings = await ask(cut, signal).catch((error) => {
      if (error instanceof Problem) throw error;
      // The provider's own words could repeat a row's text.
      throw unavailable(
        signal.aborted ? "it took too long" : "it gave no answer that could be read",
      );
    });
    const isWhole = embeddings.every(({ length }) => length === embeddings[0]?.length);
    if (isWhole && embeddings.length === texts.length) return embeddings;
    throw unavailable("it did not give one embedding for each text");
  };
}

function unavailable(cause: string): Problem {
  return Problem.unavailable("embedding-unavailable", `The embedding model failed: ${cause}.`);
}
