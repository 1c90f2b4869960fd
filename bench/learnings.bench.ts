import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { row } from "../test/support/ledger.ts";
import type { Member } from "../test/support/team.ts";
import { ledgerLike } from "./learnings-corpus.ts";
import { briefFor, filled, type RetrievalSet, reportHits, retrievalSet } from "./retrieval.ts";
import type { Bench } from "./support/bench.ts";
import { elapsedMs, medians, throughput } from "./support/timing.ts";

const CONNECTIONS = 16;

export default async function learnings(bench: Bench): Promise<void> {
  const set = retrievalSet();
  const rules = await filled(
    bench,
    set.rules.map((rule) => row(rule)),
  );
  await reportHits(bench, "hit@10", rules, set, 0.44);
  const ledger = ledgerLike(
    set.rules,
    set.queries.map(({ path }) => path),
  );
  const small = await filled(bench, ledger(10_000));
  const large = await filled(bench, ledger(100_000));
  await briefs(bench, set, small, large);
  await lists(bench, large);
  await exporting(bench, large);
  await appends(bench, ledger);
}

async function briefs(
  bench: Bench,
  set: RetrievalSet,
  small: Member,
  large: Member,
): Promise<void> {
  function asking(member: Member): () => Promise<string> {
    let asked = 0;
    return () => briefFor(bench, member, set.queries[(asked++ * 7) % set.queries.length]);
  }
  const ms = await medians(
    { floor: bench.routeFloor, small: asking(small), large: asking(large) },
    300,
  );
  bench.report(
    "brief, 10,000 rows / route floor",
    ms.small / ms.floor,
    { atMost: 20 },
    `${ms.small.toFixed(1)} ms`,
  );
  bench.report(
    "brief, 100,000 rows / 10,000 rows",
    ms.large / ms.small,
    { atMost: 6 },
    `${ms.large.toFixed(1)} ms`,
  );
}

/** What a dashboard page asks for. The filter that matches nothing has to read every row. */
async function lists(bench: Bench, member: Member): Promise<void> {
  const routes = [
    "",
    "?status=proposed",
    "?author=nobody",
    "?path=compose/service.py",
    "?q=error+handling",
    "/stats",
  ];
  for (const route of routes) {
    const list = (): Promise<string> => bench.request(member, `GET R/learnings${route}`);
    const ms = await medians({ floor: bench.routeFloor, list }, 40);
    const name = `learnings${route}, 100,000 rows / route floor`;
    bench.report(name, ms.list / ms.floor, { atMost: 60 }, `${ms.list.toFixed(1)} ms`);
  }
}

/**
 * A process's size says little, since garbage lingers. But an export that holds only a chunk at a
 * time has to wait for a reader who stalls, and so includes a row that was added meanwhile.
 */
async function exporting(bench: Bench, member: Member): Promise<void> {
  const url = `${bench.url}/v1/repos/${member.repo}/learnings/export`;
  const headers = { authorization: `Bearer ${member.token}` };
  const wholeMs = await elapsedMs(() => bench.request(member, "GET R/learnings/export"));

  const stalled = await new Promise<IncomingMessage>((resolve) => get(url, { headers }, resolve));
  await setTimeout(2 * wholeMs);
  const statement = "Added while the reader stalled";
  await bench.request(member, "POST R/learnings", { kind: "fact", statement });
  const waited = (await text(stalled)).includes(statement);
  const name = "export, 100,000 rows: waits for its reader (1 is yes)";
  bench.report(name, Number(waited), { atLeast: 1 }, `${wholeMs.toFixed(0)} ms unstalled`);
}

async function appends(bench: Bench, ledger: ReturnType<typeof ledgerLike>): Promise<void> {
  const statements = ledger(50_000).map(({ statement, scope }) => ({
    kind: "fact",
    statement,
    scope,
  }));
  for (const [query, atLeast] of [
    ["", 0.4],
    ["?similar", 0.1],
  ] as const) {
    const { agent } = await bench.team();
    let sent = 0;
    const append = (): Promise<string> =>
      bench.request(agent, `POST R/learnings${query}`, statements[sent++]);
    await throughput(append, CONNECTIONS, 1000);
    const rates = { floor: 0, append: 0 };
    // By turns, so that noise falls on both alike.
    for (let turn = 0; turn < 5; turn++) {
      rates.floor += await throughput(bench.objectFloor, CONNECTIONS, 1000);
      rates.append += await throughput(append, CONNECTIONS, 1000);
    }
    const detail = `${(rates.append / 5).toFixed(0)} a second`;
    bench.report(`appends${query} / object floor`, rates.append / rates.floor, { atLeast }, detail);
  }
}
