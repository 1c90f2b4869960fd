import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import { frameObjects } from "../../../../src/core/git/batch.ts";
import { objectId } from "../../../../src/core/git/object.ts";
import { RETENTION_DAYS } from "../../../../src/core/limits.ts";
import { toBytes } from "../../../../src/core/text.ts";
import { Collector } from "../../../../src/worker/features/collection/store/collector.ts";
import { objectQueries } from "../../../../src/worker/platform/object-store/queries.ts";
import { openRepo } from "../../../../src/worker/platform/repo.ts";
import { inRecord } from "../../../support/record.ts";
import { Trees } from "../../../support/trees.ts";

const AGENT = { id: "tok_1", name: "agent", role: "agent" };

function daysLater(days) {
  vi.useFakeTimers({ now: Date.now() + days * 24 * 3_600_000, toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
}

async function collect({ store }) {
  for (let steps = 0; !(await store(Collector).step()); steps++) expect(steps).toBeLessThan(50);
}

/** Uploads a commit of a file of its own and a file that all share. */
async function upload(repo, name, parent?) {
  const trees = new Trees();
  const tree = trees.write([
    [`src/${name}.txt`, name],
    ["docs/shared.txt", "shared"],
  ]);
  const data = toBytes(`tree ${tree}\n${parent ? `parent ${parent}\n` : ""}\n${name}`);
  const commit = { id: objectId("commit", data), type: "commit", data };
  const objects = [...trees.objects].map(([id, object]) => ({ id, ...object }));
  await repo.upload(gzipSync(Buffer.concat(frameObjects([...objects, commit]))));
  return commit.id;
}

test("objects go once nothing recent, and nothing still open, reaches them", () =>
  inRecord(async (record) => {
    const { stores, env } = record;
    const repo = openRepo(env, record.repo, { lacksObjects: true });
    const fork = await upload(repo, "fork");
    const names = ["tip", "task", "forgotten", "mentioned"];
    const [tip, task, forgotten, mentioned] = await Promise.all(
      names.map((name) => upload(repo, name, fork)),
    );
    const isWhole = async (commit) =>
      (await repo.git(objectQueries).commitFiles(commit))?.unreadable === 0;
    stores.heads.report(SERVICE, { commit: tip, branches: ["main"] });
    stores.heads.report(AGENT, { commit: forgotten, branches: [] });
    stores.tasks.start(AGENT, {
      task: "Open",
      profile: "default",
      scope: [],
      requires: [],
      head: task,
    });

    daysLater(RETENTION_DAYS - 1);
    stores.heads.report(AGENT, { commit: mentioned, branches: [] });
    const recent = await upload(repo, "recent");
    await collect(record);
    expect(await isWhole(forgotten)).toBe(true);

    daysLater(2);
    await collect(record);
    const whole = await Promise.all([tip, task, fork, mentioned, recent, forgotten].map(isWhole));
    expect(whole).toEqual([true, true, true, true, true, false]);
    expect(await repo.git(objectQueries).commit(forgotten)).toBeDefined();
    await upload(repo, "forgotten");
    expect(await isWhole(forgotten)).toBe(true);
  }));

test("old output, transcripts and stray checkpoints go, and the log's head stays", () =>
  inRecord(async (record) => {
    const { db, env, log, repo } = record;
    const journal = log.journal({ "gate.ran": () => {}, "learning.added": () => {} });
    const ran = journal.append("gate.ran", AGENT, {}, "output");
    const learned = journal.append("learning.added", AGENT, {}, "text");
    const going = ["ended/transcripts/1", "ended/checkpoints/stray"];
    const staying = ["ended/checkpoints/last", "ended/outputs/1", "open/transcripts/1"];
    const keys = [...going, ...staying].map((key) => `${repo.id}/${key}`);
    for (const key of keys) await env.RUN_DATA.put(key, "{}");
    const insert = "INSERT INTO runs (id, seq, status, ended_at, document) VALUES (?, ?, ?, ?, ?)";
    const document = JSON.stringify({ checkpoint: "ended/checkpoints/last" });
    db.run(insert, "ended", 1, "completed", ran.at, document);
    db.run(insert, "open", 2, "running", null, document);
    const head = log.head();

    daysLater(RETENTION_DAYS + 1);
    const lately = journal.append("gate.ran", AGENT, {}, "new output");
    await collect(record);
    expect([ran, learned, lately].map(({ seq }) => log.erasable(seq))).toEqual([
      undefined,
      "text",
      "new output",
    ]);
    const { objects } = await env.RUN_DATA.list({ prefix: repo.id });
    expect(objects.map(({ key }) => key)).toEqual(keys.slice(going.length));
    expect(log.hashAt(head.seq)).toBe(head.hash);
  }));
