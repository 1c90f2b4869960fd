import { sharedJson } from "../test/support/contracts.ts";
import { jsonLines } from "../test/support/ledger.ts";
import type { Member } from "../test/support/team.ts";
import type { Bench } from "./support/bench.ts";

const IMPORT_ROWS = 10_000;

/** Review rules, and review comments with the rules that were drawn from each. */
export interface RetrievalSet {
  rules: string[];
  queries: { task: string; path: string; rules: number[] }[];
}

export function retrievalSet(): RetrievalSet {
  return sharedJson("data/retrieval/review-rules.json");
}

export async function filled(bench: Bench, rows: unknown[]): Promise<Member> {
  const { maintainer } = await bench.team();
  for (let at = 0; at < rows.length; at += IMPORT_ROWS) {
    const part = jsonLines(rows.slice(at, at + IMPORT_ROWS));
    await bench.request(maintainer, "POST R/learnings/import", part);
  }
  const { total } = await maintainer.client.learningStats();
  if (total !== rows.length) throw new Error(`Only ${total} of ${rows.length} rows were imported.`);
  return maintainer;
}

export function briefFor(
  bench: Bench,
  member: Member,
  query: RetrievalSet["queries"][number],
): Promise<string> {
  const body = { task: query.task, paths: [query.path], limit: 10 };
  return bench.request(member, "POST R/learnings/brief", body);
}

/** Reports the share of comments whose brief holds a rule that was drawn from them. */
export async function reportHits(
  bench: Bench,
  name: string,
  member: Member,
  { rules, queries }: RetrievalSet,
  atLeast: number,
): Promise<void> {
  let hits = 0;
  for (const query of queries) {
    const { rows } = JSON.parse(await briefFor(bench, member, query));
    const wanted = query.rules.map((index) => rules[index]);
    if (rows.some(({ statement }: { statement: string }) => wanted.includes(statement))) hits++;
  }
  const detail = `${hits} of ${queries.length} comments, ${rules.length} rules`;
  bench.report(name, hits / queries.length, { atLeast }, detail);
}
