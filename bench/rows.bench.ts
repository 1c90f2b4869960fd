// Rows read and written by common operations, through the real CLI. Rows written are most of the bill.

import { setTimeout } from "node:timers/promises";
import { MODEL_PATH, project } from "../test/support/gates.ts";
import { Hooked, MODEL } from "../test/support/webhooks.ts";
import type { Bench } from "./support/bench.ts";
import type { RowCounts, Rows } from "./support/count-rows.ts";

const MAX_WRITTEN_BY_TASK = 190;
const LEARNINGS = 50;
const FILE = "src/shop/cart/total.ts";
/** What comes before each of a task's ten verdicts. A run follows an edit. */
const VERDICTS = ["edit", "edit", "run", "same", "edit", "edit", "run", "edit", "run", "same"];
/** Longer than the timers and jobs that a request sets off at once. */
const SETTLE_MS = 3000;

type Counted = [name: string, tables: RowCounts];

export default async function (bench: Bench): Promise<void> {
  const checkout = project({ [FILE]: "export const total = 0;\n", [MODEL_PATH]: MODEL });
  const repo = await Hooked.create({ url: bench.url, checkout });
  const { agent, ci } = repo.team;
  await ci.cli(checkout, ["push"]);
  for (let at = 0; at < LEARNINGS; at++) {
    const statement = `Rule ${at} of the cart: total ${at} is kept in cents, in column c${at}`;
    await agent.client.addLearning({ body: { kind: "fact", statement, scope: "src/shop" } });
  }

  let edits = 0;
  const edit = (): void => checkout.write({ [FILE]: `export const total = ${++edits};\n` });
  const take = async (name: string): Promise<Counted> => [
    name,
    JSON.parse(await bench.request(undefined, "POST /floor/rows")),
  ];
  const cli = (name: string, ...args: string[]): Promise<Counted> => {
    bench.cli(args, { cwd: checkout.root, env: agent.env });
    return take(name);
  };

  async function task(): Promise<Counted[]> {
    checkout.git("switch", "--quiet", "--create", `work-${edits}`);
    await take("what came before");
    const counted = [await cli("task start", "task", "start", "Round the cart's total")];
    for (let briefs = 0; briefs < 5; briefs++) {
      counted.push(await cli("brief", "learn", "brief", "--path", FILE));
    }
    for (const before of VERDICTS) {
      if (before !== "same") edit();
      if (before === "run") counted.push(await cli("gate run, after an edit", "gates", "run"));
      const name = before === "edit" ? "verdict, after an edit" : "verdict";
      counted.push(await cli(name, "gates", "check"));
    }
    counted.push(await cli("task finish", "task", "finish", "--outcome", "completed"));
    repo.head = checkout.commit();
    checkout.git("branch", "--force", "main");
    await ci.cli(checkout, ["push"]);
    await setTimeout(SETTLE_MS);
    return counted;
  }

  // A repository's first task also pays for what is made once.
  await task();
  const typical = await task();

  const others = [await take("push, after a commit")];
  await repo.deliver(repo.job("test", "success"), repo.run("success"));
  await setTimeout(SETTLE_MS);
  others.push(await take("CI run of one job, by webhook"));
  others.push(await cli("new learning", "learn", "add", "Totals are cents", "--kind", "fact"));
  edit();
  others.push(await cli("review with no finding", "review", "--exec", "echo '{\"findings\": []}'"));

  printEach([...typical, ...others]);
  printWriters(typical);
  const { read, written } = sum(typical.flatMap(([, tables]) => Object.values(tables)));
  const target = { atMost: MAX_WRITTEN_BY_TASK };
  bench.report("Rows written by a typical task", written, target, `${read} read`);
}

function printEach(counted: Counted[]): void {
  for (const [name, all] of Map.groupBy(counted, ([name]) => name)) {
    const { read, written } = sum(all.flatMap(([, tables]) => Object.values(tables)));
    const each = (rows: number): string => (rows / all.length).toFixed(0).padStart(6);
    console.log(`       ${name.padEnd(32)} ${each(read)} read ${each(written)} written`);
  }
}

function printWriters(counted: Counted[]): void {
  const entries = counted.flatMap(([, tables]) => Object.entries(tables));
  const writers = Array.from(Map.groupBy(entries, ([table]) => table))
    .map(([table, all]) => ({ table, ...sum(all.map(([, rows]) => rows)) }))
    .filter(({ written }) => written > 0)
    .sort((a, b) => b.written - a.written);
  console.log(
    `       A task writes: ${writers.map((it) => `${it.table} ${it.written}`).join(", ")}`,
  );
}

function sum(all: Rows[]): Rows {
  const total = (key: keyof Rows): number => all.reduce((rows, each) => rows + each[key], 0);
  return { read: total("read"), written: total("written") };
}
