import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { startEmbedder } from "../test/support/embedder.ts";
import { row } from "../test/support/ledger.ts";
import type { Member } from "../test/support/team.ts";
import { ledgerLike } from "./learnings-corpus.ts";
import { briefFor, filled, type RetrievalSet, reportHits, retrievalSet } from "./retrieval.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const ROWS = 10_000;
const DIMENSIONS = 384;
const EMBEDDED_WITHIN_MS = 600_000;

type Provider = Awaited<ReturnType<typeof startEmbedder>>;

export default async function meaning(bench: Bench): Promise<void> {
  const set = retrievalSet();
  const { EMBEDDING_URL, EMBEDDING_MODEL = "all-MiniLM-L6-v2" } = process.env;
  if (EMBEDDING_URL) await retrieval(bench, set, EMBEDDING_URL, EMBEDDING_MODEL);
  else console.log("       For hit@10, set EMBEDDING_URL to a server of all-MiniLM-L6-v2.");
  await speed(bench, set);
}

/** The model is asked through a relay, which shows when it has been given every row. */
async function retrieval(
  bench: Bench,
  set: RetrievalSet,
  url: string,
  model: string,
): Promise<void> {
  using relay = await startEmbedder(async (text) => {
    const response = await fetch(`${url}/embeddings`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model, input: [text] }),
    });
    const { data } = (await response.json()) as { data: [{ embedding: number[] }] };
    return data[0].embedding;
  });
  const member = await embedded(
    bench,
    relay,
    set.rules.map((rule) => row(rule)),
  );
  await reportHits(bench, `hit@10 with ${model}`, member, set, 0.52);
}

/** To leave a model's own time aside, the provider only hashes. The trip to it still counts. */
async function speed(bench: Bench, { rules, queries }: RetrievalSet): Promise<void> {
  using provider = await startEmbedder((text) => {
    const bytes = createHash("shake256", { outputLength: DIMENSIONS }).update(text).digest();
    return Array.from(bytes, (byte) => (byte - 127.5) / 2048);
  });
  const ledger = ledgerLike(
    rules,
    queries.map(({ path }) => path),
  );
  const member = await embedded(bench, provider, ledger(ROWS));
  let asked = 0;
  const brief = (): Promise<string> =>
    briefFor(bench, member, queries[(asked++ * 7) % queries.length]);
  const ms = await medians({ floor: bench.routeFloor, brief }, 300);
  const name = "brief with embeddings, 10,000 rows / route floor";
  bench.report(name, ms.brief / ms.floor, { atMost: 20 }, `${ms.brief.toFixed(1)} ms`);
}

async function embedded(
  bench: Bench,
  provider: Provider,
  rows: { statement: string }[],
): Promise<Member> {
  const member = await filled(bench, rows);
  await member.client.updateSettings({ body: { embedding: provider.settings } });
  const deadline = Date.now() + EMBEDDED_WITHIN_MS;
  do {
    if (Date.now() > deadline) throw new Error("The rows were not embedded in time.");
    await setTimeout(1000);
  } while (provider.texts.length <= rows.length);
  // The last batch has been answered, and has yet to be saved.
  await setTimeout(2000);
  return member;
}
