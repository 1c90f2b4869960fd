import { floorOf, toVector, UNRELATED_SENTENCES } from "../../../core/learnings/meaning.ts";
import type { Env } from "../../platform/env.ts";
import { EMBEDDING_BATCH, openEmbedder } from "../../platform/models/embed.ts";
import { Outbox } from "../../platform/record/outbox.ts";
import type { Repo } from "../../platform/repo.ts";
import { EMBED_JOB, VectorStore } from "./store/vectors.ts";

/** Together these stay inside a job's lease, and leave the queue to other jobs in good time. */
const WORKING_MS = 15_000;
const BATCH_PATIENCE_MS = 30_000;

/** Embeds the rows that have no vector from the model that the settings name. */
export async function embedRows(repo: Repo, _key: string, env: Env): Promise<void> {
  const embedder = await repo.read(VectorStore).embedder();
  if (!embedder) return;
  const { model, settings, isStarted } = embedder;
  const embed = await openEmbedder(env, repo, settings);
  const vectorsOf = async (texts: readonly string[]): Promise<Int8Array[]> =>
    (await embed(texts, AbortSignal.timeout(BATCH_PATIENCE_MS))).map(toVector);

  const deadline = Date.now() + WORKING_MS;
  if (!isStarted) {
    await repo.update(VectorStore).start(model, floorOf(await vectorsOf(UNRELATED_SENTENCES)));
  }
  while (Date.now() < deadline) {
    const rows = await repo.read(VectorStore).waiting(model, EMBEDDING_BATCH);
    if (rows.length === 0) return;
    const vectors = await vectorsOf(rows.map(({ text }) => text));
    await repo.update(VectorStore).save(
      model,
      rows.map(({ number }) => number),
      vectors,
    );
  }
  await repo.update(Outbox).add(EMBED_JOB);
}
