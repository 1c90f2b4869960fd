import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { Checkout } from "../support/checkout.ts";
import { runCli } from "../support/cli.ts";
import { agent, graphOf } from "../support/graphs.ts";
import { start } from "../support/runs.ts";
import { createTeam } from "../support/team.ts";
import { eventually } from "../support/webhooks.ts";

const citations = [{ file: "cart.ts", line: 1, quote: "const freeShippingFrom = 50" }];
const learnings = [{ kind: "fact", statement: "It's free from $(50).", citations }];
const ask = { type: "human", kind: "confirm", prompt: "Ship it?" };
const graphs = {
  one: graphOf({ a: agent() }),
  pair: graphOf(
    { a: agent({ cwd: "web" }), b: agent({ cwd: "web" }) },
    { entry: ["a", "b"], result: { paths: ["outputs"] } },
  ),
  outside: graphOf({ a: agent({ cwd: ".." }) }),
  slow: graphOf({ a: agent({ limits: { timeoutMs: 300 } }) }),
  asks: graphOf(
    { ask, edit: { type: "agent", prompt: "Edit" } },
    { edges: [{ from: "ask", to: "edit" }] },
  ),
};
const checkout = Checkout.create({
  "cart.ts": "export const freeShippingFrom = 50;\n",
  "web/index.html": "",
  "writer.txt": JSON.stringify({ proposal: "Line one\nLine two", citations, learnings }),
  "reviewer.txt": JSON.stringify({
    approved: true,
    score: 0.85,
    needsRepositoryResearch: false,
    findings: [],
  }),
  ...Object.fromEntries(
    Object.entries(graphs).map(([name, graph]) => [
      `.proofhouse/graphs/${name}.json`,
      JSON.stringify(graph),
    ]),
  ),
});
const { agent: member } = await createTeam();
const cli = (...args: string[]) => member.cli(checkout, args);
const REVIEW = 'cat "$PROOFHOUSE_NODE.txt" 2>/dev/null || echo Notes';

describe("run start --exec", () => {
  it("shows progress and the result, and exits 0 only when approved", async () => {
    const { code, stdout, stderr } = await cli("run", "start", "Add a code", "--exec", REVIEW);
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining("(research-review): completed, approved"),
    ]);
    expect(stdout).toContain("  result.proposal:\n    Line one\n    Line two\n");
    await eventually(async () =>
      expect((await member.client.listLearnings({ query: {} })).items).toMatchObject([
        { row: { statement: "It's free from $(50)." } },
      ]),
    );
    expect(stderr).toMatch(/writer started\n.*writer done\n/);

    const strict = await cli(
      "run",
      "start",
      "Add a code",
      "--exec",
      REVIEW,
      "--input",
      "minimumScore=0.9",
      "--json",
    );
    expect([strict.code, strict.json().verdict]).toEqual([1, "best-effort"]);
  });

  it("runs two nodes at once, each in its folder, with its prompt and without the token", async () => {
    const exec =
      'touch $PROOFHOUSE_NODE; until [ -e a ] && [ -e b ]; do sleep 0.05; done; echo "$(tail -n 1)$PROOFHOUSE_TOKEN$PROOFHOUSE_ADMIN_TOKEN $(ls *.html)"';
    const args = ["run", "start", "x", "--graph", "pair", "--exec", exec, "--json"];
    const { json } = await member.cli(checkout, args, { env: { PROOFHOUSE_ADMIN_TOKEN: "x" } });
    expect(json().result.outputs).toEqual({ a: "Do it. index.html", b: "Do it. index.html" });
  });

  it.each([
    [
      "a command that fails",
      "one",
      "echo No credit >&2; exit 7",
      "AGENT_FAILED: a: The command ended with 7. No credit",
    ],
    ["a command that never stops talking", "one", "yes", "OUTPUT_LIMIT"],
    ["a command that hangs", "slow", "sleep 600", "NODE_TIMEOUT"],
    ["a folder outside the checkout", "outside", "pwd", "not a folder of the checkout"],
  ])("reports %s", async (_, graph, exec, expected) => {
    const { code, stdout } = await cli("run", "start", "x", "--graph", graph, "--exec", exec);
    expect([code, stdout]).toEqual([1, expect.stringContaining(expected)]);
  });

  it("ends its command when the run is cancelled", async () => {
    const running = cli("run", "start", "x", "--graph", "one", "--exec", "touch begun; sleep 600");
    await vi.waitUntil(() => existsSync(join(checkout.root, "begun")), 60_000);
    await cli("run", "cancel", (await cli("run", "show", "--json")).json().id);
    expect(await running).toMatchObject({ code: 1, stdout: expect.stringContaining("cancelled") });
    const { id } = (await cli("run", "list", "--status", "cancelled", "--json")).json().items[0];
    expect((await cli("run", "resume", id, "--exec", "echo ok")).code).toBe(0);
  });
});

it("asks for consent, leaves a question to be answered, and works a mutating node only when told", async () => {
  const begin = ["run", "start", "x", "--graph", "asks"];
  expect(await cli(...begin)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--interactive"),
  });
  expect(await cli(...begin, "--interactive")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--yes"),
  });
  const { id } = (await cli(...begin, "--yes", "--json")).json();
  expect(await cli("run", "watch", id)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`run answer ${id} <yes | no>`),
  });
  expect([
    (await cli("run", "answer", id, "perhaps")).code,
    (await cli("run", "answer", id, "Yes")).code,
  ]).toEqual([2, 0]);

  const work = ["work", "--run", id, "--exec", "echo Edited"];
  expect(await cli(...work)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--allow-mutations"),
  });
  await cli("run", "cancel", id);
  expect((await cli("run", "resume", id, "--exec", "echo Edited")).code).toBe(2);
  expect(await cli(...work, "--allow-mutations")).toMatchObject({
    code: 0,
    stdout: "Worked 1 node.\n",
  });
});

it("works every waiting run, and then exits", async () => {
  const { agent: other } = await createTeam();
  const ids = [await start(other, graphs.one), await start(other, graphs.one)];
  const { worked } = (await other.cli(checkout, ["work", "--exec", "echo ok", "--json"])).json();
  expect(worked.map(({ run }: { run: string }) => run).sort()).toEqual(ids.sort());
});

it("works another token's own graph only when told to", async () => {
  const { agent: worker, maintainer } = await createTeam();
  await maintainer.cli(checkout, ["push"]);
  const stranger = await maintainer.invite("agent", "stranger");
  const written = await start(stranger, graphs.one);
  const named = await start(stranger, "one", { commit: checkout.git("rev-parse", "HEAD") });
  async function worked(...flags) {
    const { json } = await worker.cli(checkout, ["work", "--exec", "echo ok", "--json", ...flags]);
    return json().worked.map(({ run }) => run);
  }
  expect(await worked()).toEqual([named]);
  expect(await worked("--any-graph")).toEqual([written]);
});

it("work --run exits 1 when its run fails", async () => {
  const id = await start(member, graphs.one);
  expect(await cli("work", "--run", id, "--exec", "exit 7")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The run ended failed"),
  });
});

it("checks and draws a graph offline", async () => {
  const graph = (args: string[], source?: object) =>
    runCli(["graph", ...args], { cwd: checkout.root, input: JSON.stringify(source) });
  const misspelt = graphOf({ a: agent({ prompt: "{{darft}}" }) });
  expect(await graph(["check", "-"], misspelt)).toMatchObject({
    code: 0,
    stdout:
      "warning at nodes.a.prompt: Nothing writes darft [never-written]\n0 errors, 1 warning.\nWorst case: 1 step and 1 node run.\n",
  });
  expect((await graph(["check", "-", "--strict"], misspelt)).code).toBe(1);
  expect((await graph(["check", "-"], { ...misspelt, entry: "b" })).code).toBe(1);
  expect((await graph(["check", "absent"])).code).toBe(2);
  expect((await graph(["draw", "one"])).stdout).toBe(
    'flowchart TD\n  n0["a"]\n  start((start)) --> n0\n',
  );
});
