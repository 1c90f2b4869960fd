import { execFileSync } from "node:child_process";
import { Hooked } from "../test/support/webhooks.ts";
import type { Bench } from "./support/bench.ts";
import { deliver } from "./support/deliver.ts";
import { elapsedMs, percentile, throughput } from "./support/timing.ts";

const REPOSITORIES = 20;
const CONNECTIONS = 64;
const DURATION_MS = 60_000;
const WARM_UP_MS = 10_000;

export default async function load(bench: Bench): Promise<void> {
  const repos: Hooked[] = [];
  while (repos.length < REPOSITORIES) repos.push(await Hooked.create({ url: bench.url }));

  let serial = 0;
  const requests: ((repo: Hooked) => Promise<unknown>)[] = [
    ({ team }) =>
      bench.request(team.agent, "POST R/learnings", {
        kind: "fact",
        statement: `Module m${serial % 97} keeps rule r${++serial}`,
      }),
    ({ team }) =>
      bench.request(team.agent, "POST R/learnings/brief", {
        task: `Change module m${serial % 97}`,
      }),
    ({ team, head }) => bench.request(team.agent, `POST R/completion?commit=${head}`, {}),
    ({ team }) => bench.request(team.agent, "GET R/tasks"),
    (repo) => deliver(bench, repo),
  ];
  let turn = 0;
  let errors = 0;
  let times: number[] = [];
  async function next(): Promise<void> {
    const repo = repos[turn % repos.length] as Hooked;
    const request = requests[Math.floor(turn++ / repos.length) % requests.length];
    times.push(await elapsedMs(() => request?.(repo).catch(() => errors++)));
  }

  await throughput(next, CONNECTIONS, WARM_UP_MS);
  times = [];
  const memory: number[] = [];
  const sampler = setInterval(() => memory.push(workerdMegabytes(bench)), 1000);
  const perSecond = await throughput(next, CONNECTIONS, DURATION_MS);
  clearInterval(sampler);

  const p50 = percentile(times, 0.5);
  const p99 = percentile(times, 0.99);
  const third = Math.floor(memory.length / 3);
  const [first, last] = [memory.slice(0, third), memory.slice(-third)].map((some) =>
    percentile(some, 0.5),
  ) as [number, number];
  const name = `${CONNECTIONS} connections on ${REPOSITORIES} repositories`;
  bench.report(
    `${name}: errors`,
    errors,
    { atMost: 0 },
    `${perSecond.toFixed(0)} requests a second`,
  );
  bench.report(
    `${name}: p99 / p50`,
    p99 / p50,
    { atMost: 5 },
    `${p99.toFixed(0)} ms, ${p50.toFixed(0)} ms`,
  );
  bench.report(
    `${name}: memory, last third / first`,
    last / first,
    { atMost: 1.2 },
    `${last.toFixed(0)} MB, ${first.toFixed(0)} MB`,
  );
}

/** The resident memory of the whole runtime, which holds SQLite's page caches as well as the heap. */
function workerdMegabytes({ serverPid }: Bench): number {
  const processes = execFileSync("ps", ["-A", "-o", "ppid=,rss=,comm="], { encoding: "utf8" });
  const [, kilobytes] = new RegExp(`^ *${serverPid} +(\\d+) .*workerd`, "m").exec(processes) ?? [];
  return Number(kilobytes) / 1024;
}
