import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { Checkout, tempFolder } from "../support/checkout.ts";
import { createTeam, type Team } from "../support/team.ts";

const file = join(tempFolder(), "backup.jsonl.gz");
let source: Team;
let lines: string[];

beforeAll(async () => {
  source = await createTeam();
  await source.ci.cli(Checkout.create({ "a.txt": "a" }), ["push"]);
  await source.maintainer.client.updateSettings({ body: { model: { api_key: "hunter2" } } });
  await source.agent.client.addLearning({
    body: { kind: "fact", statement: "Prices are in cents" },
  });
  expect((await source.maintainer.cli(undefined, ["backup", file])).code).toBe(0);
  lines = gunzipSync(readFileSync(file)).toString().trimEnd().split("\n");
});

function saved(content) {
  const path = join(tempFolder(), "changed.jsonl.gz");
  writeFileSync(path, Array.isArray(content) ? gzipSync(content.join("\n")) : content);
  return path;
}

function withoutLearning(line) {
  const item = JSON.parse(line);
  if (item.type !== "learning.added") return line;
  return JSON.stringify({ ...item, salt: null, erasable: null });
}

test("a restore gives the same log, without secrets, and can be run twice", async () => {
  const { maintainer } = await createTeam();
  for (const _ of [1, 2]) expect((await maintainer.cli(undefined, ["restore", file])).code).toBe(0);
  const { repo: _, ...expected } = await source.reader.client.getRepo();
  expect(await maintainer.client.getRepo()).toMatchObject(expected);
  expect((await maintainer.client.getSettings()).secrets).toEqual([]);
  expect(JSON.parse(lines.find((line) => line.includes("secret.set"))).erasable).toBeNull();
});

test("a backup is not said to be restored over a repository that has moved on from it", async () => {
  const { maintainer } = await createTeam();
  await maintainer.cli(undefined, ["restore", file]);
  await maintainer.client.addLearning({ body: { kind: "fact", statement: "Added later" } });
  expect(await maintainer.cli(undefined, ["restore", file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("a restore takes none away"),
  });
});

test("a repository with a record of its own is left as it is", async () => {
  const { maintainer } = await createTeam();
  await maintainer.client.updateSettings({ body: { default_branch: "trunk" } });
  const before = await maintainer.client.getRepo();
  const result = await maintainer.cli(undefined, ["restore", file]);
  expect(result).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Restore into an empty one"),
  });
  expect(await maintainer.client.getRepo()).toEqual(before);
});

test.each([
  ["is cut short", () => lines.slice(0, -2), "not a whole backup"],
  ["has lost an object", () => lines.toSpliced(-2, 1), "not a whole backup"],
  ["has lost an event", () => lines.toSpliced(2, 1), "Event 2 is missing"],
  ["has a changed event", () => lines.map((line) => line.replace("main", "evil")), "Event 1"],
  [
    "has a changed text",
    () => lines.map((line) => line.replace("cents", "euros")),
    "text of event",
  ],
  ["has lost a text that nobody redacted", () => lines.map(withoutLearning), "no redaction"],
  [
    "is from a later release",
    () => lines.with(0, lines[0].replace('"version":1', '"version":2')),
    "later release",
  ],
  ["is cut gzip", () => readFileSync(file).subarray(0, 400), "Cannot read"],
  ["is not gzip", () => "hello", "Cannot read"],
])("a file that %s is refused, and nothing is loaded", async (_, content, cause) => {
  const { maintainer } = await createTeam();
  const result = await maintainer.cli(undefined, ["restore", saved(content())]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect((await maintainer.client.getRepo()).log.seq).toBe(0);
});

test("a repository that is half restored answers nothing until the restore is run again", async () => {
  const { maintainer, agent } = await createTeam();
  expect((await maintainer.http("POST R/restore", lines[1])).status).toBe(200);
  for (const request of ["GET R", "GET R/learnings", "GET R/log"]) {
    expect((await agent.http(request)).body).toMatchObject({ status: 409, code: "restoring" });
  }
  const task = { task: "Too early", head: null, branch: null };
  expect((await agent.http("POST R/tasks", task)).body.code).toBe("restoring");

  expect((await maintainer.cli(undefined, ["restore", file])).code).toBe(0);
  expect((await agent.client.listLearnings()).items).toHaveLength(1);
});

test("no event or commit is taken on the caller's word once the repository is in use", async () => {
  const { maintainer } = await createTeam();
  await maintainer.http("POST R/restore?last=true", lines[1]);
  expect((await maintainer.http("POST R/restore", lines[2])).body.code).toBe("not-empty");

  const [id, tree] = ["1".repeat(40), "2".repeat(40)];
  const vouched = { kind: "vouched-commit", id, tree, parents: [], time: 0 };
  await maintainer.http("POST R/restore", JSON.stringify(vouched));
  expect((await maintainer.http("POST R/pushes", { commit: id })).body.missing).toEqual([id]);
});

test("an audit names a text that is gone without a redaction", async () => {
  const { maintainer } = await createTeam();
  await maintainer.http(
    "POST R/restore?last=true",
    lines.slice(1, -1).map(withoutLearning).join("\n"),
  );
  expect(await maintainer.cli(undefined, ["audit", "verify"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("no redaction accounts for that"),
  });
});

test("the service checks the chain itself", async () => {
  const { maintainer } = await createTeam();
  const { body } = await maintainer.http("POST R/restore", lines[1].replace("main", "evil"));
  expect(body.code).toBe("chain-broken");
});

test("a file that cannot be written or found is named", async () => {
  for (const command of ["backup", "restore"]) {
    const result = await source.maintainer.cli(undefined, [command, join(file, "below")]);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("below") });
  }
});
