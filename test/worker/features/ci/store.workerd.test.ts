import { expect, test } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import type { Fact } from "../../../../src/core/ci/facts.ts";
import { MAX_REFRESHED_STATUSES, MAX_WAKEABLE_COMMITS } from "../../../../src/core/ci/limits.ts";
import { EMPTY_TREE } from "../../../../src/core/git/object.ts";
import type { RecordContext } from "../../../../src/worker/platform/record/store.ts";
import { job, run } from "../../../core/ci/reports.ts";
import { inRecord } from "../../../support/record.ts";

const commitId = (n: number) => n.toString(16).padStart(40, "0");

/** Keeps the jobs from the real queue, and gives their commits. */
function holdJobs({ stores }: RecordContext): string[] {
  const commits: string[] = [];
  stores.outbox.add = ({ key }) => void commits.push(key);
  return commits;
}

function deliver({ stores }: RecordContext, ...facts: Fact[]): void {
  const envelope = { provider: "github", event: "any", guid: "" } as const;
  for (const fact of facts) stores.deliveries.receive(envelope, { facts: [fact] }, "http://a.test");
}

test("a replay of the log rebuilds the deliveries, and knows which commits still wait", async () => {
  const [credited, waiting] = [commitId(1), commitId(2)];
  const tables = ({ db }: RecordContext) =>
    ["deliveries", "uncredited_commits"].map((table) => db.all(`SELECT * FROM ${table}`));

  const original = await inRecord((record) => {
    holdJobs(record);
    const passed = job("test", "success", { commit: credited });
    deliver(record, passed, passed, run("success", { commit: waiting }));
    record.stores.credits.apply(credited, { tree: EMPTY_TREE, gates: [] });
    return { events: [...record.log.after(0)], tables: tables(record) };
  });

  await inRecord((record) => {
    const queued = holdJobs(record);
    for (const event of original.events) record.log.replay(event);
    expect(tables(record)).toEqual(original.tables);
    record.stores.credits.replay();
    expect(queued).toEqual([waiting]);
  });
});

test("crediting reads no run that lacks a gate's job", () =>
  inRecord((record) => {
    holdJobs(record);
    const wanted = [run(), job("ci / test (a)", "success")];
    deliver(
      record,
      ...wanted,
      job("triage", "success", { run: "2" }),
      run("success", { run: "2" }),
    );
    const facts = record.stores.deliveries.ofJobs(run().commit, ["test"]);
    expect([...facts.keys()]).toEqual(wanted);
  }));

test("the newest waiting commits are taken up, to the limit", () =>
  inRecord((record) => {
    holdJobs(record);
    const oldest = () => record.stores.credits.waiting().at(-1)?.commit;
    for (let n = 0; n < MAX_WAKEABLE_COMMITS; n++)
      deliver(record, run("success", { commit: commitId(n) }));
    expect(oldest()).toBe(commitId(0));
    deliver(record, run("success", { commit: commitId(MAX_WAKEABLE_COMMITS) }));
    expect(oldest()).toBe(commitId(1));
  }));

test("a new trusted tip has the latest statuses judged again, to the limit", () =>
  inRecord((record) => {
    const { secrets, statuses, heads } = record.stores;
    const queued = holdJobs(record);
    secrets.set(SERVICE, "forge.token", "sealed");
    const commits = Array.from({ length: MAX_REFRESHED_STATUSES + 1 }, (_, n) => commitId(n));
    for (const commit of commits) statuses.begin(commit, { state: "pending", description: "" });

    heads.report(SERVICE, { commit: commitId(99), branches: ["main"] });
    expect(queued).toEqual(commits.slice(1).reverse());
  }));

test("a status whose post may have been lost is posted again, whatever was there before", () =>
  inRecord(({ stores: { statuses } }) => {
    const [commit, failure] = [commitId(1), { state: "failure", description: "" } as const];
    statuses.begin(commit, failure);
    statuses.posted(commit, failure);
    expect(statuses.begin(commit, failure)).toBeUndefined();

    statuses.begin(commit, { state: "success", description: "" });
    expect(statuses.begin(commit, failure)).toBeDefined();
  }));
