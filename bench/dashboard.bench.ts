// Every page, over 100,000 learnings and 100,000 gate runs, against the route floor.

import { once } from "node:events";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Checkout } from "../test/support/checkout.ts";
import { jsonLines } from "../test/support/ledger.ts";
import { start, work } from "../test/support/runs.ts";
import type { Team } from "../test/support/team.ts";
import { Hooked, minute } from "../test/support/webhooks.ts";
import { ledgerLike } from "./learnings-corpus.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const LEARNINGS = 100_000;
const IMPORT_ROWS = 10_000;
/** All of the gates share one CI job, so that each commit's delivery is a run of every one. */
const GATES = 40;
const COMMITS = 2500;
const TASKS = 50;

export default async function (bench: Bench): Promise<void> {
  const checkout = history();
  const hooked = await Hooked.create({ url: bench.url, checkout });
  const { team } = hooked;
  await fillLedger(bench, team);
  await fillGates(hooked);
  const task = await startTasks(team, checkout);
  const { client } = team.reader;
  const [learning] = (await client.listLearnings()).items;
  const [gateRun] = (await client.listGateRuns()).items;

  const pages = {
    overview: "",
    tasks: "/tasks",
    task: `/tasks/${task}`,
    commit: `/commits/${hooked.head}`,
    gates: "/gates",
    gate: "/gates/g0",
    "gate run": `/gate-runs/${gateRun?.id}`,
    runs: "/runs",
    run: `/runs/${await review(team)}`,
    ledger: "/ledger",
    "ledger, searched": "/ledger?q=retry+the+request",
    "ledger, by path": "/ledger?path=src/area7/a.ts",
    "ledger, no match": "/ledger?author=nobody",
    learning: `/ledger/${learning?.id}`,
    settings: "/settings",
  };
  const cookie = await cookieOf(team);
  for (const [name, path] of Object.entries(pages)) {
    const page = (): Promise<void> => load(`${bench.url}/r/${team.repo}${path}`, cookie);
    const ms = await medians({ page, floor: bench.routeFloor }, 50);
    const detail = `${ms.page.toFixed(1)} ms`;
    bench.report(`Page: ${name} / route floor`, ms.page / ms.floor, { atMost: 60 }, detail);
  }
}

async function cookieOf({ url, maintainer }: Team): Promise<string> {
  const { path } = await maintainer.client.createSignInLink();
  const { headers } = await fetch(url + path, { redirect: "manual" });
  return headers.get("set-cookie")?.split(";")[0] ?? "";
}

/** By `node:http`, as the floor is. */
async function load(url: string, cookie: string): Promise<void> {
  const [response] = await once(get(url, { headers: { cookie } }), "response");
  const html = await text(response);
  if (response.statusCode !== 200) throw new Error(`${url} gave ${response.statusCode}: ${html}`);
}

function history(): Checkout {
  const gates = Array.from({ length: GATES }, (_, at) => `g${at}`);
  const model = {
    version: 1,
    gates: gates.map((id) => ({ id, job: "ci", runs: `make ${id}` })),
    classes: [{ id: "code", paths: ["src/**"], gates }],
  };
  const checkout = Checkout.create({ ".proofhouse/gates.yaml": JSON.stringify(model) });
  const commits = Array.from({ length: COMMITS }, (_, at) => [
    "commit refs/heads/main",
    `committer test <test@example.com> ${1_700_000_000 + at} +0000`,
    "data 0",
    ...(at === 0 ? ["from refs/heads/main^0"] : []),
    "M 100644 inline src/a.ts",
    `data <<END\nexport const version = ${at};\nEND\n`,
  ]);
  checkout.run(["fast-import", "--quiet"], { input: commits.flat().join("\n") });
  checkout.git("reset", "--quiet", "--hard");
  return checkout;
}

async function fillLedger(bench: Bench, { maintainer }: Team): Promise<void> {
  const vocabulary = Array.from({ length: 5000 }, (_, at) => `word${at} the`);
  const paths = Array.from({ length: 500 }, (_, at) => `src/area${at}/a.ts`);
  const rows = ledgerLike([...vocabulary, "retry request ".repeat(50).trim()], paths)(LEARNINGS);
  for (let at = 0; at < LEARNINGS; at += IMPORT_ROWS) {
    const part = jsonLines(rows.slice(at, at + IMPORT_ROWS));
    await bench.request(maintainer, "POST R/learnings/import", part);
  }
  const { total } = await maintainer.client.learningStats();
  if (total !== LEARNINGS) throw new Error(`Only ${total} learnings were imported.`);
}

async function fillGates(hooked: Hooked): Promise<void> {
  const { client } = hooked.team.maintainer;
  await client.updateSettings({ body: { webhooks: { senders: ["someone"] } } });
  await client.push({ body: { commit: hooked.head, branches: ["main"] } });
  const commits = hooked.checkout.git("rev-list", "--reverse", `-${COMMITS}`, "main").split("\n");
  for (const [at, sha] of commits.entries()) {
    const state = at % 7 === 3 ? "failure" : "success";
    const [event, payload] = hooked.event("status", {
      sha,
      state,
      context: "ci",
      updated_at: minute(at),
    });
    await hooked.signed(event, JSON.stringify(payload));
  }

  for (let runs = 0, idle = 0; runs < GATES * COMMITS; await sleep(1000)) {
    const { items } = await client.listGateTotals();
    const now = items.reduce((sum, gate) => sum + gate.runs, 0);
    [runs, idle] = [now, now === runs ? idle + 1 : 0];
    if (idle > 60) throw new Error(`Only ${runs} gate runs were recorded.`);
  }
}

/** Each has changed a file since its gates ran, which is the costliest verdict. */
async function startTasks(team: Team, checkout: Checkout): Promise<string> {
  const { client } = team.agent;
  const head = checkout.git("rev-parse", "HEAD");
  const snapshotOf = async (content: string): Promise<{ tree: string; head: string }> => {
    checkout.write({ "src/b.ts": content });
    checkout.git("add", "--all");
    const tree = checkout.git("write-tree");
    const input = checkout.git("rev-parse", tree, `${tree}:src`, `${tree}:src/b.ts`);
    await client.uploadObjects({
      body: gzipSync(checkout.run(["cat-file", "--batch"], { input })),
    });
    return { tree, head };
  };

  const before = await snapshotOf("before");
  let task = "";
  for (let at = 0; at < TASKS; at++) {
    task = (await client.startTask({ body: { task: `Task ${at}`, head } })).id;
    const run = { gate: "g0", command: "make g0", exit: 0, before, after: before, task_id: task };
    await client.recordGateRun({ body: run });
    await client.judgeCompletion({ query: { task, ...(await snapshotOf(`after ${at}`)) } });
  }
  return task;
}

/** The built-in graph, through all three of its rounds. */
async function review({ agent }: Team): Promise<string> {
  const citations = [{ file: "src/a.ts", line: 1, quote: "export const version" }];
  const verdict = { approved: false, score: 0.5, needsRepositoryResearch: false, findings: [] };
  const id = await start(agent, "research-review");
  await work(agent, id, ({ nodeId, lease }) => {
    const proposal = `${"A sentence that stays as it was. ".repeat(200)}Draft ${lease}.`;
    return JSON.stringify(nodeId === "reviewer" ? verdict : { proposal, citations });
  });
  return id;
}
