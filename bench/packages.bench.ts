import { editAndJudge, passAll, ROUNDS } from "./gates.bench.ts";
import { workspace } from "./gates-fixture.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

/** The edited package, its four dependants and their sixteen. */
const STALE = 21;

export default async function packages(bench: Bench): Promise<void> {
  const checkout = workspace(10_000);
  const agent = await passAll(bench, checkout);
  const { floor, verdict } = await medians(
    { floor: bench.routeFloor, verdict: editAndJudge(bench, agent, checkout, STALE) },
    ROUNDS,
  );
  const detail = `${verdict.toFixed(1)} ms with its upload; floor ${floor.toFixed(2)} ms`;
  bench.report(
    "verdict, one of 200 packages changed / route floor",
    verdict / floor,
    { atMost: 25 },
    detail,
  );
}
