import { Checkout } from "../test/support/checkout.ts";
import { agent, graphOf } from "../test/support/graphs.ts";
import { MockModel, toolAnswers, toolCall } from "../test/support/model.ts";
import type { Member, Team } from "../test/support/team.ts";
import type { Bench } from "./support/bench.ts";
import { elapsedMs, medians, percentile } from "./support/timing.ts";

const NODES = 20;
const CONCURRENT_RUNS = 50;
const FILES = 5000;

export default async function runs(bench: Bench): Promise<void> {
  const team = await bench.team();
  const { node, floor } = await medians(
    { node: () => runChain(bench, team.agent), floor: () => bench.workflowFloor(NODES) },
    10,
  );
  const detail = `${(node / NODES).toFixed(1)} ms against ${(floor / NODES).toFixed(1)} ms`;
  bench.report(
    "runs: a node of 20, in Workflow round trips",
    node / floor,
    { atMost: 2.5 },
    detail,
  );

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
  const checkout = Checkout.create(
    Object.fromEntries(Array.from({ length: FILES }, (_, index) => sourceFile(index))),
  );
  checkout.git("gc", "--quiet");
  await team.maintainer.cli(checkout, ["push"]);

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
    await team.maintainer.http("PATCH R/settings", { model: model.settings() });
    const graph = graphOf({ a: agent({ tools: ["ls", "grep"] }) });
    const { id } = await team.agent.client.startRun({ body: { graph, executor: "hosted" } });
    await bench.request(team.agent, `GET R/runs/${id}/events`);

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

/** About 4 KB of code. One file in five hundred holds what the searches look for. */
function sourceFile(index: number): [string, string] {
  const functions = Array.from(
    { length: 30 },
    (_, line) =>
      `export function step${index}x${line}(order: Order): number {\n  const total = order.items.length * ${(index * line) % 997};\n  return total + order.shipping;\n}\n`,
  );
  const needle =
    index % 500 === 0 ? "const needleInHaystack = CODE42;\nfunction rare_123456() {}\n" : "";
  return [`m${index % 50}/f${index}.ts`, functions.join("\n") + needle];
}
