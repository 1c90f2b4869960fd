import { Checkout } from "../test/support/checkout.ts";
import { agent, graphOf } from "../test/support/graphs.ts";
import type { MockModel } from "../test/support/model.ts";
import type { Team } from "../test/support/team.ts";
import type { Bench } from "./support/bench.ts";

const FILES = 5000;

/** The trusted tip of the team's repository, with 5,000 files. */
export async function pushSources(team: Team): Promise<Checkout> {
  const checkout = Checkout.create(
    Object.fromEntries(Array.from({ length: FILES }, (_, index) => sourceFile(index))),
  );
  checkout.git("gc", "--quiet");
  await team.maintainer.cli(checkout, ["push"]);
  return checkout;
}

/** Runs one hosted node to its end, in which the model can call `ls` and `grep`. */
export async function runWithTools(bench: Bench, team: Team, model: MockModel): Promise<void> {
  await team.maintainer.http("PATCH R/settings", { model: model.settings() });
  const graph = graphOf({ a: agent({ tools: ["ls", "grep"] }) });
  const { id } = await team.agent.client.startRun({ body: { graph, executor: "hosted" } });
  await bench.request(team.agent, `GET R/runs/${id}/events`);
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
