import { env } from "cloudflare:workers";
import { type Meaning, toVector } from "../../../core/learnings/meaning.ts";
import { Problem } from "../../../core/problem.ts";
import type { Env } from "../../platform/env.ts";
import { logInfo } from "../../platform/log.ts";
import { EMBEDDING_BATCH, openEmbedder } from "../../platform/models/embed.ts";
import type { Repo } from "../../platform/repo.ts";
import type { Embedder } from "./store/vectors.ts";

/** A prompt waits for this, and words alone give a good answer. */
const PATIENCE_MS = 1500;
/** After a provider has used up that patience, requests do without it for this long. */
const REST_MS = 10_000;

const restingUntil = new Map<string, number>();

/** The texts' vectors, or nothing if the provider is slow or fails: words alone then rank. */
export async function meaningsOf(
  repo: Repo,
  { model, settings }: Embedder,
  texts: readonly string[],
): Promise<Meaning[] | undefined> {
  if ((restingUntil.get(repo.id) ?? 0) > Date.now()) return undefined;
  restingUntil.delete(repo.id);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const embed = await openEmbedder(env as Env, repo, settings);
    const batches = Array.from({ length: Math.ceil(texts.length / EMBEDDING_BATCH) }, (_, at) =>
      embed(texts.slice(at * EMBEDDING_BATCH, (at + 1) * EMBEDDING_BATCH), signal),
    );
    return (await Promise.all(batches)).flat().map((each) => ({ model, vector: toVector(each) }));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (signal.aborted) restingUntil.set(repo.id, Date.now() + REST_MS);
    logInfo({ repo: repo.slug, code: error.document.code });
    return undefined;
  }
}
