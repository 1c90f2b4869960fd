import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { eachItem } from "../../src/cli/paging.ts";
import { frameObjects } from "../../src/core/git/batch.ts";
import { objectId } from "../../src/core/git/object.ts";
import { Problem } from "../../src/core/problem.ts";
import { Service } from "../support/service.ts";
import { eventually, Hooked } from "../support/webhooks.ts";

const ROUNDS = Number(process.env.CRASHES ?? 20);

/** A claim whose answer is lost to a kill has to run out, so leases are short and retries many. */
const node = {
  type: "agent",
  prompt: "Go",
  readOnly: true,
  retry: { maxAttempts: 10 },
  limits: { timeoutMs: 3000 },
};
const GRAPH = {
  schemaVersion: 2,
  name: "fan-in",
  entry: ["a", "b"],
  nodes: {
    a: { ...node, output: "result" },
    b: { ...node, output: "result" },
    c: { ...node, output: "result" },
  },
  edges: [{ from: ["a", "b"], to: "c" }],
  reducers: { result: "append" },
  policy: { allowNonInteractive: true },
};

/** Repeats a request for as long as the service is down, as a client with an idempotency key may. */
async function persistently(request) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      const isDown =
        error instanceof Problem
          ? error.document.code === "unreachable"
          : error instanceof TypeError;
      if (!isDown) throw error;
      await sleep(50);
    }
  }
}

async function all(pageAt) {
  return Array.fromAsync(eachItem((cursor) => pageAt({ query: { cursor, limit: 200 } })));
}

test(`${ROUNDS} kills under load lose no acknowledged write, double none and strand no run`, {
  timeout: ROUNDS * 45_000,
}, async () => {
  await using service = await Service.start();
  const hooked = await Hooked.create({ url: service.url });
  const { client } = hooked.team.agent;
  const acknowledged = { learnings: [], tasks: [], deliveries: [], blobs: [], runs: [] };

  const writers = {
    learnings: async (n) => {
      const body = { kind: "fact", statement: `Fact number ${n}` };
      const { id, status } = await client.addLearning({ body, idempotencyKey: `learning ${n}` });
      expect(status).toBe("added");
      return id;
    },
    tasks: async (n) =>
      (await client.startTask({ body: { task: `Task ${n}` }, idempotencyKey: `task ${n}` })).id,
    deliveries: async (n) => {
      await hooked.deliver(hooked.job(`other-${n}`, "success", { id: n + 1, run_id: n + 2 }));
      return `other-${n}`;
    },
    blobs: async (n) => {
      const data = Buffer.from(`blob ${n} `.repeat(2000));
      const blob = { id: objectId("blob", data), type: "blob", data };
      await client.upload([blob]);
      return blob;
    },
  };

  let loading = true;
  const load = Object.entries(writers).map(async ([kind, write]) => {
    for (let n = 0; loading; n++, await sleep(20))
      acknowledged[kind].push(await persistently(() => write(n)));
  });
  const runners = [0, 1, 2].map(async (lane) => {
    for (let n = 0; loading; n++) {
      const input = { body: { graph: GRAPH }, idempotencyKey: `run ${lane} ${n}` };
      const params = await persistently(() => client.startRun(input));
      acknowledged.runs.push(params.id);
      while ((await persistently(() => client.getRun({ params }))).status === "running") {
        const claim = await persistently(() => client.claimNode({ params, query: { wait: 1 } }));
        const answer = claim && {
          params: { ...params, lease: claim.lease },
          body: { output: claim.nodeId },
        };
        // A lease that ran out during a restart is refused, and its node is offered again.
        if (answer)
          await persistently(() => client.answerClaim(answer)).catch(({ document }) =>
            expect(document.status).toBe(409),
          );
      }
    }
  });

  for (let round = 0; round < ROUNDS; round++) {
    await sleep(600 + ((round * 377) % 900));
    await service.restart();
  }
  loading = false;
  await Promise.all([...load, ...runners]);

  const idsOf = (items) => items.map(({ id }) => id).sort();
  for (const [kind, written] of Object.entries(acknowledged))
    expect(written.length, kind).toBeGreaterThan(3);
  expect(idsOf(await all(client.listLearnings))).toEqual(acknowledged.learnings.toSorted());
  expect(idsOf(await all(client.listTasks))).toEqual(acknowledged.tasks.toSorted());
  expect(idsOf(await all(client.listRuns))).toEqual(acknowledged.runs.toSorted());
  for (const id of acknowledged.runs) {
    expect(await client.getRun({ params: { id } })).toMatchObject({
      status: "completed",
      result: { result: ["a", "b", "c"] },
    });
  }

  for (const blob of acknowledged.blobs) {
    const again = await client.uploadObjects({
      body: gzipSync(Buffer.concat(frameObjects([blob]))),
    });
    expect(again.stored).toBe(0);
  }
  await eventually(async () => {
    const log = await all(client.listDeliveries);
    const unmatched = log.flatMap(
      ({ detail }) => /(other-\d+)\W* matches no gate/.exec(detail)?.[1] ?? [],
    );
    expect(unmatched.sort()).toEqual(acknowledged.deliveries.toSorted());
  });
  expect((await hooked.team.reader.cli(undefined, ["audit", "verify"])).code).toBe(0);
});
