import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startCli } from "../test/support/cli.ts";
import { MODEL_PATH, project } from "../test/support/gates.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const ROUNDS = 3;

export default async function runner(bench: Bench): Promise<void> {
  await timeJobs(bench);
  if (process.platform === "linux") await weighOutput(bench);
}

async function placeWith(bench: Bench, gates: { id: string; runs: string }[]) {
  const checkout = project({ [MODEL_PATH]: JSON.stringify({ version: 1, gates }) });
  return { cwd: checkout.root, env: { ...(await bench.team()).agent.env, CI: "true" } };
}

async function timeJobs(bench: Bench): Promise<void> {
  const ids = Array.from({ length: 8 }, (_, at) => `gate-${at}`);
  const place = await placeWith(
    bench,
    ids.map((id) => ({ id, runs: "sleep 1" })),
  );
  const run = () => bench.cli(["gates", "run", "--jobs", "4", ...ids], place);
  const ms = await medians({ run }, ROUNDS);
  bench.report("eight one-second gates, --jobs 4 / one gate's second", ms.run / 1000, {
    atMost: 3,
  });
}

async function weighOutput(bench: Bench): Promise<void> {
  const place = await placeWith(bench, [
    { id: "small", runs: "head -c 10000000 /dev/zero" },
    { id: "large", runs: "head -c 1000000000 /dev/zero" },
  ]);
  const [small, large] = [await peakMb("small"), await peakMb("large")];
  const detail = `${large.toFixed(0)} MB, ${small.toFixed(0)} MB`;
  bench.report(
    "memory for 1 GB to a slow reader / for 10 MB",
    large / small,
    { atMost: 2 },
    detail,
  );

  async function peakMb(gate: string): Promise<number> {
    const child = startCli(["gates", "run", gate], place);
    await once(child.stdout, "readable");
    await sleep(3000);
    let kb = 0;
    for await (const _ of child.stdout) {
      const status =
        child.exitCode === null ? readFileSync(`/proc/${child.pid}/status`, "utf8") : "";
      kb = Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? kb);
    }
    return kb / 1024;
  }
}
