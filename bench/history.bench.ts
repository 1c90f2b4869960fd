// Verdicts and the weekly collection over a long history.

import { Checkout } from "../test/support/checkout.ts";
import { MODEL, MODEL_PATH } from "../test/support/gates.ts";
import type { Team } from "../test/support/team.ts";
import type { Bench } from "./support/bench.ts";
import { elapsedMs, medians, percentile, type Work } from "./support/timing.ts";

const COMMITS = 50_000;
const TASKS = 200;
const ROUNDS = 100;

export default async function history(bench: Bench): Promise<void> {
  const [long, other] = [await pushed(bench, COMMITS), await pushed(bench, 10)];
  const far = await verdictBehind(bench, long, COMMITS - 1);
  const ms = await medians({ far, near: await verdictBehind(bench, long, 1) }, ROUNDS);
  const name = "verdict 50,000 commits behind, after its first / a near one";
  bench.report(name, ms.far / ms.near, { atMost: 3 }, `${ms.far.toFixed(1)} ms`);

  const heads = long.checkout.git("rev-list", "main").split("\n");
  for (let at = 0; at < TASKS; at++) {
    const head = heads[(at * COMMITS) / TASKS] as string;
    await long.agent.client.startTask({ body: { task: `Task ${at}`, head, branch: `old-${at}` } });
  }
  const verdict = await verdictBehind(bench, other, 1);
  const { idle } = await medians({ idle: verdict }, ROUNDS);
  let isCollecting = true;
  const collection = elapsedMs(() => bench.request(undefined, `POST /floor/collect/${long.repo}`));
  void collection.finally(() => (isCollecting = false));
  const during: number[] = [];
  while (isCollecting) during.push(await elapsedMs(verdict));
  const slowest = percentile(during, 1);
  bench.report(
    "another repository's slowest verdict in a collection / idle",
    slowest / idle,
    { atMost: 50 },
    `${slowest.toFixed(0)} ms of ${during.length}, in ${((await collection) / 1000).toFixed(1)} s`,
  );
}

type Pushed = Team & { checkout: Checkout };

async function pushed(bench: Bench, commits: number): Promise<Pushed> {
  const model = `M 100644 inline ${MODEL_PATH}\ndata ${MODEL.length}\n${MODEL}\n`;
  const commit = (_: unknown, at: number): string =>
    `commit refs/heads/main\ncommitter test <test@example.com> ${at} +0000\ndata 0\n${at === 0 ? model : ""}`;
  const checkout = Checkout.create();
  checkout.run(["fast-import", "--quiet"], {
    input: Array.from({ length: commits }, commit).join(""),
  });
  checkout.git("reset", "--quiet", "--hard");
  const team = await bench.team();
  bench.cli(["push"], { cwd: checkout.root, env: team.ci.env });
  return { ...team, checkout };
}

/** Commits a change that far behind the tip, has it judged once, and gives the same request. */
async function verdictBehind(
  bench: Bench,
  { agent, checkout }: Pushed,
  behind: number,
): Promise<Work> {
  checkout.git("checkout", "--quiet", "--detach", `main~${behind}`);
  const commit = checkout.commit({ "src/a.ts": `// ${behind}\n` });
  bench.cli(["gates", "check", "--commit", commit], { cwd: checkout.root, env: agent.env });
  return () => bench.request(agent, `POST R/completion?commit=${commit}`, {});
}
