import { agent, graphOf } from "../test/support/graphs.ts";
import { MockModel, toolAnswers, toolCall } from "../test/support/model.ts";
import type { Member, Team } from "../test/support/team.ts";
import { pushSources, runWithTools } from "./grep-fixture.ts";
import type { Bench } from "./support/bench.ts";
import { elapsedMs, medians, percentile } from "./support/timing.ts";

const NODES = 20;
const CONCURRENT_RUNS = 50;

export default async function runs(bench: Bench): Promise<void> {
  const team = await bench.team();
  const { node, floor } = await medians(
    { node: () => runChain(bench, team.agent), floor: () => bench.workflowFloor(NODES) },
    10,
  );
  const detail = `${(node / NODES).toFixed(1)} ms against ${(floor / NODES).toFixed(1)} ms`;
  bench.report("runs: a node of 20, in Workflow round trips", node / floor, { atMost: 4 }, detail);

  let completed = 0;
  const one = async (): Promise<void> => {
    if (await runChain(bench, team.agent)) completed++;
  };
  const ms = await elapsedMs(() => Promise.all(Array.from({ length: CONCURRENT_RUNS }, one)));
  bench.report(
    "runs: 50 at once, completed",
    completed,
    { atLeast: CONCURRENT_RUNS },
    `in ${(ms / 1000).toFixed(1)} s`,
  );

  await grep(bench, team);
}

/** Works a chain of nodes with instant replies, and says whether it completed. */
async function runChain(bench: Bench, member: Member): Promise<boolean> {
  const ids = Array.from({ length: NODES }, (_, index) => `n${index}`);
  const edges = ids.slice(1).map((to, index) => ({ from: ids[index], to }));
  const graph = graphOf(Object.fromEntries(ids.map((id) => [id, agent()])), { edges });
  const run = `R/runs/${JSON.parse(await bench.request(member, "POST R/runs", { graph })).id}`;
  for (;;) {
    const claim = await bench.request(member, `POST ${run}/claims?wait=60`);
    if (!claim) return JSON.parse(await bench.request(member, `GET ${run}`)).status === "completed";
    await bench.request(member, `POST ${run}/claims/${JSON.parse(claim).lease}`, { output: "ok" });
  }
}

/** Times the tool as a model meets it: between two of its calls, less that gap for a bare `ls`. */
async function grep(bench: Bench, team: Team): Promise<void> {
  const checkout = await pushSources(team);
  const searches = [
    { name: "a literal", pattern: "needleInHaystack", flag: "-F", atMost: 2 },
    { name: "a regex", pattern: "need[a-z]+In(Hay|Straw)stack *=", flag: "-E", atMost: 10 },
    {
      name: "a regex with common words",
      pattern: "function [a-z]+_[0-9]{6}\\(",
      flag: "-E",
      atMost: 10,
    },
    { name: "a regex with no fixed text", pattern: "[A-Z]{4}[0-9]+", flag: "-E", atMost: 10 },
  ];
  for (const { name, pattern, flag, atMost } of searches) {
    const calls = [
      toolCall("ls", { path: "m0/f0.ts" }),
      toolCall("grep", { pattern, literal: flag === "-F" }),
    ];
    const gaps: number[][] = [[], []];
    const git: number[] = [];
    let last = 0;
    await using model = await MockModel.start(async (request) => {
      const turn = toolAnswers(request).length;
      if (turn > 0) gaps[(turn - 1) % 2]?.push(performance.now() - last);
      git.push(await elapsedMs(() => checkout.git("grep", "-n", flag, pattern, "HEAD")));
      last = performance.now();
      return turn === 14
        ? { content: "Done" }
        : { toolCalls: calls.slice(turn % 2, (turn % 2) + 1) };
    });
    await runWithTools(bench, team, model);

    const [bare = 0, whole = 0, theirs = 0] = [...gaps, git].map((times) => percentile(times, 0.5));
    const detail = `${(whole - bare).toFixed(0)} ms against ${theirs.toFixed(0)} ms`;
    bench.report(
      `runs: grep of 5,000 files for ${name}, in git greps`,
      (whole - bare) / theirs,
      { atMost },
      detail,
    );
  }
}
