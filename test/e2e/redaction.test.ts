import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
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
