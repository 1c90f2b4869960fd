import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Checkout } from "../support/checkout.ts";
import { agent as agentNode, graphOf } from "../support/graphs.ts";
import { MockModel, tokens, toolCall } from "../support/model.ts";
import { claim, settled, start, work } from "../support/runs.ts";
import { Service } from "../support/service.ts";
import { createTeam } from "../support/team.ts";

let service: Service;
beforeAll(async () => {
  service = await Service.start();
});
afterAll(() => service.kill());

function filesHolding(word) {
  return readdirSync(service.state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => readFileSync(path, "latin1").toLowerCase().includes(word));
}

async function add(member, statement, fields = {}) {
  return (await member.client.addLearning({ body: { kind: "fact", statement, ...fields } })).id;
}

test("a redaction reaches other scopes and kinds, and the state folder's bytes", async () => {
  const { agent, maintainer } = await createTeam({ url: service.url });
  const statement = "Zanzibar is the customer behind the outage";
  const unrelated = await add(agent, "Refunds are whole cents");
  const longer = await add(agent, `${statement}, says support`, { scope: "billing" });
  const moved = await add(agent, statement, { supersedes: longer, scope: "src" });
  const latest = await add(agent, statement, { supersedes: moved, kind: "convention" });
  await add(maintainer, `${statement.toUpperCase()}.`, { scope: "docs" });
  await agent.client.briefLearnings({ body: { task: "the customer's outage" } });
  expect(filesHolding("zanzibar")).not.toEqual([]);

  await maintainer.client.redactLearning({ params: { id: latest } });
  expect(filesHolding("zanzibar")).toEqual([]);

  const later = await add(agent, "The record takes writes afterwards");
  await service.restart();
  const { items } = await agent.client.listLearnings({ query: {} });
  expect(items.map(({ id }) => id)).toEqual([later, unrelated]);
});

const briefed = (fields = {}) =>
  graphOf(
    {
      notes: { type: "brief", task: "the outage", output: "notes" },
      writer: agentNode({ prompt: "Mind these: {{notes}}", ...fields }),
    },
    { edges: [{ from: "notes", to: "writer" }] },
  );

test("a redaction reaches runs that have ended, and those that resume", async () => {
  const { agent, maintainer } = await createTeam({ url: service.url });
  const id = await add(agent, "Timbuktu is the customer behind the outage");
  const [small, large, stopped] = [
    await start(agent, briefed()),
    await start(agent, briefed()),
    await start(agent, briefed()),
  ];
  await work(agent, small, ({ prompt }) => prompt);
  await work(agent, large, ({ prompt }) => `${prompt}\n${"Long enough for R2. ".repeat(1000)}`);
  expect((await claim(agent, stopped)).prompt).toContain("Timbuktu");
  await agent.client.cancelRun({ params: { id: stopped } });

  await maintainer.client.redactLearning({ params: { id } });
  await vi.waitFor(() => expect(filesHolding("timbuktu")).toEqual([]), 10_000);
  for (const run of [small, large]) {
    const { error, history } = await settled(agent, run);
    expect([error, history[1].output]).toEqual([
      null,
      expect.stringContaining(`[${id}] [redacted]`),
    ]);
  }
  await agent.client.resumeRun({ params: { id: stopped }, body: {} });
  expect((await claim(agent, stopped)).prompt).toContain(`[${id}] [redacted]`);
  expect((await maintainer.cli(undefined, ["audit", "verify"])).code).toBe(0);
});

test("a hosted call that is in flight neither keeps the words nor sends them again", async () => {
  const { agent, maintainer } = await createTeam({ url: service.url });
  const checkout = Checkout.create({ "a.txt": "" });
  await agent.uploadAll(checkout);
  const id = await add(agent, "Samarkand is the customer behind the outage");
  const sent = [];
  await using model = await MockModel.start(async ({ messages }) => {
    if (sent.push(JSON.stringify(messages)) > 1) return { content: "Done", usage: tokens(1, 1) };
    await maintainer.client.redactLearning({ params: { id } });
    return { toolCalls: [toolCall("ls", {})], usage: tokens(1, 1) };
  });
  await maintainer.http("PATCH R/settings", { model: model.settings() });
  const hosted = { executor: "hosted", commit: checkout.git("rev-parse", "HEAD") };
  const run = await settled(agent, await start(agent, briefed({ tools: ["ls"] }), hosted));
  expect(run.status).toBe("completed");
  expect(sent.map((text) => text.includes("Samarkand"))).toEqual([true, false]);
  await vi.waitFor(() => expect(filesHolding("samarkand")).toEqual([]), 10_000);
});
