import { resolve } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { bundleWorker } from "../../scripts/bundle-worker.ts";
import { eachItem } from "../../src/cli/paging.ts";
import { type Serving, startMiniflare } from "../../src/cli/serve/local-service.ts";
import { objectId } from "../../src/core/git/object.ts";
import { tempFolder } from "../support/checkout.ts";
import { agent, graphOf } from "../support/graphs.ts";
import { ROOT_TOKEN } from "../support/service.ts";
import { eventually, Hooked } from "../support/webhooks.ts";

const REQUESTS = 2000;
const LANES = 4;

let serving: Serving;
let hooked: Hooked;
const logged: string[] = [];

beforeAll(async () => {
  vi.spyOn(console, "log").mockImplementation((line) => logged.push(line));
  const script = resolve("dist/bench/flaky-objects.js");
  await bundleWorker("test/faults/flaky-objects-worker.ts", script);
  const variables = { PROOFHOUSE_ADMIN_TOKEN: ROOT_TOKEN, PROOFHOUSE_LOG: "debug" };
  const state = tempFolder();
  serving = await startMiniflare({
    packageRoot: resolve("."),
    script,
    port: 0,
    state,
    variables,
  });
  hooked = await Hooked.create({ url: serving.url });
});
afterAll(() => serving.stop());

const setFaults = async (plan) => (await hooked.team.root.http("POST /faults", plan)).body;
const all = (pageAt) =>
  Array.fromAsync(eachItem((cursor) => pageAt({ query: { cursor, limit: 200 } })));

test(`with one call in ten failing, ${REQUESTS} requests show no error, and lose or double nothing`, {
  timeout: 900_000,
}, async () => {
  // This client never retries, and `http` sends no Idempotency-Key: the service does it all.
  const { agent: member, reader } = hooked.team;
  const { client } = member;
  const made = { learnings: [], tasks: [], gateRuns: [], runs: [], deliveries: [] };
  const tree = hooked.checkout.git("rev-parse", "HEAD^{tree}");
  const snapshot = { tree, head: hooked.head };

  const work = [
    async (n) => {
      const body = { kind: "fact", statement: `Fact number ${n}` };
      const { id, status } = await client.addLearning({ body });
      expect(status).toBe("added");
      made.learnings.push(id);
    },
    async (n) => {
      const { status, body } = await member.http("POST R/tasks", { task: `Task ${n}` });
      expect(status).toBe(201);
      made.tasks.push(body.id);
    },
    async (n) => {
      await hooked.deliver(hooked.job(`other-${n}`, "success", { id: n + 1, run_id: n + 2 }));
      made.deliveries.push(n);
    },
    async (n) => {
      const data = Buffer.from(`blob ${n}`);
      await client.upload([{ id: objectId("blob", data), type: "blob", data }]);
    },
    async () => {
      const body = { gate: "test", command: "true", exit: 0, before: snapshot, after: snapshot };
      made.gateRuns.push((await client.recordGateRun({ body })).id);
    },
    () => client.judgeCompletion({ query: { commit: hooked.head } }),
    () => client.getRepo(),
    async (n) => {
      if (n % 10 !== 7) return client.listRuns();
      // Large enough that the checkpoints and the reply go through R2.
      const output = "y".repeat(20_000);
      const graph = graphOf({ a: agent({ output: "result" }) });
      const input = { padding: "x".repeat(100_000) };
      const params = await client.startRun({ body: { graph, input } });
      const { lease } = await client.claimNode({ params, query: { wait: 25 } });
      await client.answerClaim({ params: { ...params, lease }, body: { output } });
      made.runs.push(params.id);
    },
  ];

  await setFaults({ fault: "retryable", rate: 0.1 });
  let sent = 0;
  const lane = async () => {
    while (sent < REQUESTS) await work[sent % work.length](sent++);
  };
  await Promise.all(Array.from({ length: LANES }, lane));
  await hooked.deliver(hooked.job("test", "success"), hooked.run("success"));
  const { before, after } = await setFaults({ rate: 0 });
  expect(Math.min(before, after)).toBeGreaterThan(100);
  expect(logged.join()).toContain('"code":"object-retryable"');

  const idsOf = async (pageAt) => (await all(pageAt)).map(({ id }) => id).sort();
  expect(await idsOf(client.listLearnings)).toEqual(made.learnings.toSorted());
  expect(await idsOf(client.listTasks)).toEqual(made.tasks.toSorted());
  expect(await idsOf(client.listRuns)).toEqual(made.runs.toSorted());
  expect(await all(client.listDeliveries)).toHaveLength(made.deliveries.length + 2);
  const local = (await all(client.listGateRuns)).filter(({ trust }) => trust === "local");
  expect(local.map(({ id }) => id).sort()).toEqual(made.gateRuns.toSorted());
  await eventually(async () => {
    for (const id of made.runs) {
      const { status, result } = await client.getRun({ params: { id } });
      expect([status, result.result.length]).toEqual(["completed", 20_000]);
    }
    const query = { commit: hooked.head, trust: "ci" };
    expect((await client.judgeCompletion({ query })).gates[0].status).toBe("pass");
  });
  expect((await reader.cli(undefined, ["audit", "verify"])).code).toBe(0);
});

test.each(["overloaded", "outdated"])(
  "an %s object is a 503, and is not retried",
  async (fault) => {
    await setFaults({ fault, rate: 2, calls: 0 });
    const { status, headers, body } = await hooked.team.reader.http("GET R/approvals");
    const { calls } = await setFaults({ rate: 0 });
    expect([status, body.code, calls]).toEqual([503, `object-${fault}`, 1]);
    expect(Number(headers.get("retry-after"))).toBeGreaterThan(0);
  },
);
