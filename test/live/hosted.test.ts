// Runs against the real endpoint that the environment names, and so may cost money. It holds the
// service to its word, whatever the model says: a small one is expected to fail the review.

import { expect, it } from "vitest";
import type { RunDocument } from "../../src/core/runs/document.ts";
import { Checkout } from "../support/checkout.ts";
import { agent, graphOf } from "../support/graphs.ts";
import { settled, start } from "../support/runs.ts";
import { createTeam } from "../support/team.ts";

const TEN_MINUTES = 600_000;
const {
  PROOFHOUSE_MODEL_PROVIDER: provider = "openai-compatible",
  PROOFHOUSE_MODEL_URL: base_url,
  PROOFHOUSE_MODEL: name,
  PROOFHOUSE_MODEL_KEY: api_key,
} = process.env;
if (!base_url || !name)
  throw new Error("Set PROOFHOUSE_MODEL_URL and PROOFHOUSE_MODEL: see docs/graphs.md.");

const SOURCE = "export const freeShippingFrom = 50;";
const checkout = Checkout.create({ "src/cart.ts": `${SOURCE}\n` });
const team = await createTeam();
await team.agent.uploadAll(checkout);
const model = { provider, base_url, name, api_key, prices: { [name]: { input: 3, output: 15 } } };
await team.maintainer.http("PATCH R/settings", { model, ceilings: { maxCostUsd: 1 } });

async function run(graph: unknown): Promise<RunDocument> {
  const input = { task: "Make shipping free from 40 instead of the present amount." };
  const fields = { executor: "hosted", commit: checkout.git("rev-parse", "HEAD"), input };
  const ended = await settled(team.agent, await start(team.agent, graph, fields));
  const attempts = ended.history.map(
    ({ nodeId, usage, error, output }) =>
      `${nodeId}, ${usage.turns} calls: ${error?.code ?? JSON.stringify(output)?.slice(0, 160)}`,
  );
  console.log([ended.status, ended.verdict, JSON.stringify(ended.usage), ...attempts].join("\n"));
  expect(ended.history.map(({ error }) => error?.code)).not.toContain("PROVIDER_ERROR");
  return ended;
}

it("gets a reply, and prices the tokens that the provider counted", {
  timeout: TEN_MINUTES,
}, async () => {
  const { status, usage } = await run(
    graphOf({ a: agent({ prompt: "Name the capital of France." }) }),
  );
  expect(status).toBe("completed");
  expect(Math.min(usage.inputTokens, usage.outputTokens)).toBeGreaterThan(0);
  const read = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  expect(usage.costUsd).toBeCloseTo((read * 3 + usage.outputTokens * 15) / 1e6, 9);
});

it("ends the built-in review, approving only a draft whose quotes are real", {
  timeout: TEN_MINUTES,
}, async () => {
  const { status, verdict, result } = await run("research-review");
  expect(status).toBe("completed");
  const { citations } = (result as { result: { citations: { quote: string }[] } }).result;
  if (verdict === "approved")
    for (const { quote } of citations) expect(SOURCE).toContain(quote.trim());
});
