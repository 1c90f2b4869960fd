import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { MAX_RESTORE_BYTES } from "../../src/api/backup.ts";
import { allPages } from "../../src/cli/paging.ts";
import { MAX_BLOB_BYTES } from "../../src/core/limits.ts";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { answersOf, fillRecord, finishRun } from "../support/full-record.ts";
import { agent, graphOf } from "../support/graphs.ts";
import { answer, claim, start, work } from "../support/runs.ts";
import { ROOT_TOKEN, Service } from "../support/service.ts";
import { createTeam, Member } from "../support/team.ts";
import { Trees } from "../support/trees.ts";

test("an empty deployment gives every answer that the old one gave, and its runs go on", async () => {
  const { team, subjects } = await fillRecord();
  const expected = await answersOf(team.reader, subjects);
  expect(expected.taskVerdict.tallies).toEqual({ pass: 3, fail: 1, exempt: 1 });
  expect(expected.brief.rows).toMatchObject([{ freshness: "fresh" }]);
  const file = join(tempFolder(), "backup.jsonl.gz");
  await team.maintainer.cli(undefined, ["backup", file]);

  await using service = await Service.start();
  const root = new Member(service.url, team.repo, ROOT_TOKEN);
  expect((await root.cli(undefined, ["restore", file])).code).toBe(0);
  expect(await answersOf(root, subjects)).toEqual(expected);

  const { result } = await finishRun(root, subjects.run);
  expect(result.result).toEqual({ draft: "Take ten percent off.", accepted: true });
});

test("Unicode's own line breaks come back as they were", async () => {
  const [from, to] = [await createTeam(), await createTeam()];
  const task = "one\u2028two\u2029three\u0085four";
  await from.agent.client.startTask({ body: { task, head: null, branch: null } });
  const file = join(tempFolder(), "backup.jsonl.gz");
  await from.maintainer.cli(undefined, ["backup", file]);
  expect(gunzipSync(readFileSync(file)).toString()).not.toMatch(/[\u2028\u2029]/);
  expect((await to.maintainer.cli(undefined, ["restore", file])).code).toBe(0);
  expect((await to.reader.client.listTasks()).items).toMatchObject([{ task }]);
});

async function copyOf(team) {
  const file = join(tempFolder(), "backup.jsonl.gz");
  expect((await team.maintainer.cli(undefined, ["backup", file])).code).toBe(0);
  const copy = await createTeam();
  expect((await copy.maintainer.cli(undefined, ["restore", file])).code).toBe(0);
  return copy;
}

test("half of a surrogate pair, or a redaction, leaves a log that can be audited and restored", async () => {
  const team = await createTeam();
  const add = (statement, source_task) =>
    team.agent.client.addLearning({ body: { kind: "fact", statement, source_task } });
  const { id } = await add("Prices are in cents");
  for (const _ of [1, 2]) await add("Prices are in cents", "cut \ud83d");
  await team.maintainer.http(`POST R/learnings/${id}/retract`, { why: "cut \ud83d" });
  await team.maintainer.client.redactLearning({ params: await add("A secret") });

  const { maintainer } = await copyOf(team);
  expect((await maintainer.cli(undefined, ["audit", "verify"])).code).toBe(0);
  expect((await maintainer.http(`GET R/learnings/${id}`)).body.confirmations).toBe(1);
});

test("a file too large to read, and a folder too large for one request, come back", async () => {
  const team = await createTeam();
  const trees = new Trees();
  const id = trees.add("blob", new Uint8Array(MAX_BLOB_BYTES + 1));
  const name = (at) => String(at).padStart(200, "0");
  trees.folder(Array.from({ length: 60_000 }, (_, at) => ({ name: name(at), mode: "100644", id })));
  await team.agent.client.upload([...trees.objects].map(([id, object]) => ({ id, ...object })));

  const sizes = async ({ maintainer }) => {
    const { items } = await allPages((cursor) => maintainer.client.backup({ query: { cursor } }));
    return items.map(({ kind, id, size, base64 }) => [kind, id, size ?? base64.length]).sort();
  };
  const expected = await sizes(team);
  expect(expected.map(([kind]) => kind)).toEqual(["large-file", "object"]);
  expect(expected[1][2]).toBeGreaterThan(MAX_RESTORE_BYTES);
  expect(await sizes(await copyOf(team))).toEqual(expected);
});

async function restored(items: object[]) {
  const { maintainer } = await createTeam();
  const lines = items.map((item) => JSON.stringify(item)).join("\n");
  expect((await maintainer.http("POST R/restore?last=true", lines)).status).toBe(200);
  return maintainer;
}

test.each([1_000, 70_000])("a run of %i bytes may move on during a backup", async (bytes) => {
  const { maintainer } = await createTeam();
  const graph = graphOf({ a: agent(), b: agent() }, { edges: [{ from: "a", to: "b" }] });
  const id = await start(maintainer, graph, { input: { task: "x".repeat(bytes) } });
  const first = await claim(maintainer, id);
  const { items } = await allPages(async (cursor) => {
    const page = await maintainer.client.backup({ query: { cursor } });
    if (cursor) return page;
    await answer(maintainer, id, first, "ok");
    await work(maintainer, id);
    return page;
  });

  const copy = await restored(items);
  await answer(copy, id, first, "again");
  expect((await work(copy, id)).history.map(({ output }) => output)).toEqual(["again", "ok"]);
});

test("a run whose files are gone asks for them before it is resumed", async () => {
  const { maintainer } = await createTeam();
  const checkout = Checkout.create({ "a.txt": "a" });
  await maintainer.cli(checkout, ["push"]);
  const nodes = { a: agent(), b: { type: "verify", check: "citations", from: "outputs.a" } };
  const id = await start(maintainer, graphOf(nodes, { edges: [{ from: "a", to: "b" }] }));
  await maintainer.client.cancelRun({ params: { id } });
  const { items } = await allPages((cursor) => maintainer.client.backup({ query: { cursor } }));

  const copy = await restored(items.filter(({ kind }) => kind !== "object"));
  expect((await copy.http(`POST R/runs/${id}/resume`, {})).body.code).toBe("objects-missing");
  expect((await copy.cli(checkout, ["run", "resume", id])).code).toBe(0);
});
