// Rows read and written by a typical task, through the real CLI. Rows written are most of the bill.

import { setTimeout } from "node:timers/promises";
import { project } from "../test/support/gates.ts";
import type { Bench } from "./support/bench.ts";
import type { RowCounts, Rows } from "./support/count-rows.ts";

const MAX_WRITTEN = 1000;
const LEARNINGS = 50;
/** The edits before each of the ten verdicts, and whether the gates are then run. */
const VERDICTS = ["edit", "edit", "run", "same", "edit", "edit", "run", "edit", "run", "same"];
/** Longer than the timers that a request sets off at once. */
const SETTLE_MS = 3000;

export default async function (bench: Bench): Promise<void> {
  const { agent, ci } = await bench.team();
  const checkout = project({
    "src/shop/cart/total.ts": "export const total = 0;\n",
    ".proofhouse/gates.yaml": 'version: 1\ngates: [{ id: test, runs: "true" }]\n',
  });
  const cli = (...args: string[]): unknown => bench.cli(args, { cwd: checkout.root, env: agent.env });
  await ci.cli(checkout, ["push"]);
  for (let at = 0; at < LEARNINGS; at++) {
    const statement = `Rule ${at} of the cart: total ${at} is kept in cents, in column c${at}`;
    await agent.client.addLearning({ body: { kind: "fact", statement, scope: "src/shop" } });
  }

  const take = async (): Promise<RowCounts> => JSON.parse(await bench.request(undefined, "POST /floor/rows"));
  let edits = 0;
  async function task(): Promise<[string, RowCounts][]> {
    const counted: [string, RowCounts][] = [];
    const count = async (name: string, ...args: string[]): Promise<void> => {
      cli(...args);
      counted.push([name, await take()]);
    };
    checkout.git("switch", "--quiet", "--create", `work-${edits}`);
    await take();
    await count("start", "task", "start", "Round the cart's total");
    for (let briefs = 0; briefs < 5; briefs++) {
      await count("brief", "learn", "brief", "--path", "src/shop/cart/total.ts");
    }
    for (const before of VERDICTS) {
      if (before !== "same") checkout.write({ "src/shop/cart/total.ts": `export const total = ${++edits};\n` });
      if (before === "run") await count("gate run, after an edit", "gates", "run");
      await count(before === "edit" ? "verdict, after an edit" : "verdict", "gates", "check");
    }
    await count("finish", "task", "finish", "--outcome", "completed");
    await setTimeout(SETTLE_MS);
    counted.push(["timers", await take()]);
    checkout.commit();
    checkout.git("branch", "--force", "main");
    await ci.cli(checkout, ["push"]);
    return counted;
  }

  // A repository's first task also pays for what is made once, such as the key that signs receipts.
  await task();
  const counted = await task();
  for (const [name, all] of Map.groupBy(counted, ([name]) => name)) {
    const { read, written } = sum(all.flatMap(([, tables]) => Object.values(tables)));
    const each = (rows: number): string => (rows / all.length).toFixed(1).padStart(6);
    console.log(`       ${`${all.length} x ${name}`.padEnd(30)} ${each(read)} read ${each(written)} written, each`);
  }
  const byTable = Map.groupBy(counted.flatMap(([, tables]) => Object.entries(tables)), ([table]) => table);
  const tables = Array.from(byTable, ([table, all]) => ({ table, ...sum(all.map(([, rows]) => rows)) }));
  const writers = tables.filter(({ written }) => written > 0).sort((a, b) => b.written - a.written);
  console.log(`       written: ${writers.map(({ table, written }) => `${table} ${written}`).join(", ")}`);
  const { read, written } = sum(tables);
  bench.report("Rows written by a typical task", written, { atMost: MAX_WRITTEN }, `${read} read`);
}

function sum(all: Rows[]): Rows {
  const total = (key: keyof Rows): number => all.reduce((rows, each) => rows + each[key], 0);
  return { read: total("read"), written: total("written") };
}
