import { deepStrictEqual } from "node:assert";
import { gzipSync } from "node:zlib";
import { LACKS_OBJECTS_HEADER } from "../src/api/operation.ts";
import { frameObjects, parseBatch } from "../src/core/git/batch.ts";
import { type GitObject, objectId } from "../src/core/git/object.ts";
import { encodeTree, parseTree } from "../src/core/git/tree.ts";
import { toBytes } from "../src/core/text.ts";
import type { Checkout } from "../test/support/checkout.ts";
import { Service } from "../test/support/service.ts";
import { createTeam, type Member } from "../test/support/team.ts";
import { monorepo } from "./gates-fixture.ts";
import type { Bench } from "./support/bench.ts";
import { elapsedMs, medians, type Work } from "./support/timing.ts";

export const ROUNDS = 150;
/** The rest of a Worker's 128 MB is left for the young generation and for buffers. */
const HEAP_MB = 64;
const EDITED = "packages/p7/module-7/file-1.ts";

export default async function gates(bench: Bench): Promise<void> {
  const small = monorepo(10_000);
  const large = monorepo(100_000);
  await firstVerdict(bench, large);
  const smallAgent = await passAll(bench, small);
  const largeAgent = await passAll(bench, large);

  const { floor, atSmall, atLarge } = await medians(
    {
      floor: bench.routeFloor,
      atSmall: editAndJudge(bench, smallAgent, small),
      atLarge: editAndJudge(bench, largeAgent, large),
    },
    ROUNDS,
  );
  const detail = `${atLarge.toFixed(1)} ms with its upload; floor ${floor.toFixed(2)} ms`;
  bench.report(
    "verdict, one of 100,000 files changed / route floor",
    atLarge / floor,
    { atMost: 25 },
    detail,
  );
  bench.report(
    "the same / at 10,000 files",
    atLarge / atSmall,
    { atMost: 2 },
    `${atSmall.toFixed(1)} ms`,
  );

  await wholeProcess(bench, "100,000", largeAgent.member, large);
  await wholeProcess(bench, "10,000", smallAgent.member, small);
}

/** On a service of its own, which stops if its heap passes the cap. */
async function firstVerdict(bench: Bench, checkout: Checkout): Promise<void> {
  await using service = await Service.start({
    MINIFLARE_WORKERD_V8_FLAGS: `--max-old-space-size=${HEAP_MB}`,
  });
  const { agent } = await createTeam({ url: service.url });
  const ms = await elapsedMs(() =>
    bench.cli(["gates", "check"], { cwd: checkout.root, env: agent.env }),
  );
  const name = `first verdict on 100,000 files in a ${HEAP_MB} MB heap, seconds`;
  bench.report(name, ms / 1000, { atMost: 30 }, "the whole process, with its upload");
}

interface Agent {
  member: Member;
  task: string;
}

/** An agent whose task has passed every gate at the trusted tip. */
export async function passAll(bench: Bench, checkout: Checkout): Promise<Agent> {
  const { agent, ci } = await bench.team();
  const { id: task, head } = (
    await agent.cli(checkout, ["task", "start", "Bench", "--json"])
  ).json();
  // Gates need the contents of no file but those that change.
  await ci.http(
    "POST R/pushes",
    { commit: head, branches: ["main"] },
    { [LACKS_OBJECTS_HEADER]: "true" },
  );
  const before = { tree: checkout.tree() };
  const { gates } = (await agent.cli(checkout, ["gates", "check", "--json"])).json();
  for (const { id: gate } of gates) {
    const run = { gate, command: "true", exit: 0, before, after: before, task_id: task };
    await bench.request(agent, "POST R/gate-runs", run);
  }
  return { member: agent, task };
}

/** Each call uploads an edit that the service has never seen, and asks about it. */
export function editAndJudge(
  bench: Bench,
  { member, task }: Agent,
  checkout: Checkout,
  stale = 1,
): Work {
  const head = checkout.git("rev-parse", "HEAD");
  const names = EDITED.split("/");
  const input = names.map((_, depth) => `HEAD:${names.slice(0, depth).join("/")}\n`).join("");
  const folders = [...parseBatch(checkout.run(["cat-file", "--batch"], { input }))];

  const edits = Array.from({ length: 2 * ROUNDS }, (_, round) => {
    const content = toBytes(`// edit ${round}\n`);
    let id = objectId("blob", content);
    const objects: GitObject[] = [{ id, type: "blob", data: content }];
    for (const [depth, folder] of [...folders.entries()].reverse()) {
      const entries = parseTree(folder.data);
      const data = encodeTree(entries.map((e) => (e.name === names[depth] ? { ...e, id } : e)));
      id = objectId("tree", data);
      objects.push({ id, type: "tree", data });
    }
    return { tree: id, upload: gzipSync(Buffer.concat(frameObjects(objects))) };
  });

  return async () => {
    const { tree, upload } = edits.pop() as (typeof edits)[number];
    await bench.request(member, "POST R/objects", upload);
    const route = `POST R/completion?task=${task}&tree=${tree}&head=${head}`;
    deepStrictEqual(JSON.parse(await bench.request(member, route, {})).blocking.length, stale);
  };
}

async function wholeProcess(
  bench: Bench,
  size: string,
  agent: Member,
  checkout: Checkout,
): Promise<void> {
  let edits = 0;
  const { check, status, node } = await medians(
    {
      edit: () => checkout.write({ [EDITED]: `// saved ${edits++}\n` }),
      status: () => checkout.git("status"),
      node: bench.nodeStart,
      check: () => bench.cli(["gates", "check"], { cwd: checkout.root, env: agent.env }),
    },
    15,
  );
  const detail = `${check.toFixed(0)} ms; git status ${status.toFixed(0)} ms; Node ${node.toFixed(0)} ms`;
  const name = `gates check after an edit, ${size} files / (git status + Node)`;
  bench.report(name, check / (status + node), { atMost: 3 }, detail);
}
