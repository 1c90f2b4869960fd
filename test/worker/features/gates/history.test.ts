import { expect, test } from "vitest";
import { MAX_OUTPUT_TAIL } from "../../../../src/core/gates/run.ts";
import { Driver, gateIn, MODEL, MODEL_PATH, project, statuses } from "../../../support/gates.ts";
import { createTeam } from "../../../support/team.ts";

async function setUp(model = MODEL) {
  const [team, checkout] = [await createTeam(), project({ [MODEL_PATH]: model })];
  const [agent, ci] = [new Driver(team.agent, checkout), new Driver(team.ci, checkout)];
  await ci.push();
  checkout.git("switch", "--quiet", "--create", "work");
  return { team, checkout, agent, ci, reader: team.reader.client };
}

test("runs page by cursor, and the totals count failures, flakiness and reuse", async () => {
  const { agent, reader } = await setUp();
  for (const exit of [1, 0, 1, 0]) await agent.report({ test: exit }, { "src/a.ts": "2" });
  await agent.judge();
  await agent.judge({ "docs/guide.md": "2" });

  const first = await reader.listGateRuns({ query: { gate: "test", limit: 3 } });
  const rest = await reader.listGateRuns({
    query: { gate: "test", cursor: first.next_cursor ?? "" },
  });
  expect([...first.items, ...rest.items].map(({ exit }) => exit)).toEqual([0, 1, 0, 1]);
  expect((await reader.listGateTotals({ query: { recent: 2 } })).items).toMatchObject([
    {
      gate: "test",
      runs: 4,
      failures: 2,
      flaky: 1,
      passes: 2,
      reused: 1,
      recent: [{ exit: 0 }, { exit: 1 }],
    },
  ]);
});

test("a run keeps the end of its output", async () => {
  const { team, agent, reader } = await setUp();
  const before = await agent.snapshot();
  const tail = `${"x".repeat(MAX_OUTPUT_TAIL - 3)}end`;
  const body = {
    gate: "build",
    command: "true",
    exit: 1,
    before,
    after: before,
    output: `cut${tail}`,
  };
  const { id } = await team.agent.client.recordGateRun({ body });
  expect((await reader.getGateRun({ params: { id } })).output).toBe(tail);
  expect((await team.reader.http("GET R/gate-runs/nope")).status).toBe(404);
});

test("a verdict lists only the first of many paths", async () => {
  const { agent } = await setUp();
  await agent.start();
  await agent.report({ build: 0 });
  const files = Object.fromEntries(Array.from({ length: 101 }, (_, at) => [`src/${at}.ts`, ""]));
  const completion = await agent.judge(files);
  expect(completion.plan.changed).toHaveLength(101);
  expect(gateIn(completion, "build").stale_files).toHaveLength(100);
  expect(completion.obligations[0]?.because).toHaveLength(100);
  expect(completion.obligations[0]?.reason).toContain("and 96 more");
});

test("a verdict is recorded when it is news, and a reader's look changes nothing", async () => {
  const { agent, reader } = await setUp();
  const task = await agent.start();
  await agent.judge({ "src/a.ts": "2" });
  await agent.judge();
  const other = await agent.snapshot({ "src/a.ts": "3" });
  await reader.judgeCompletion({ query: { task, ...other } });

  const { items } = await reader.listVerdicts({ query: { task } });
  expect(items).toMatchObject([
    { task: "Work", by: "agent", branch: "work", unverified: ["build", "test"] },
  ]);
  expect((await reader.judgeCompletion({ query: { task } })).tree).toBe(items[0]?.tree);
});

test("CI's run makes a gate stale only on the task's branch, and since it began", async () => {
  const { checkout, agent, ci } = await setUp();
  await ci.report({ build: 0 }, { "src/a.ts": "before the task" });
  await agent.start();
  checkout.git("switch", "--quiet", "--create", "other");
  await ci.report({ build: 0 }, { "src/a.ts": "elsewhere" });
  checkout.git("switch", "--quiet", "work");
  expect(statuses(await agent.judge({ "src/a.ts": "2" })).build).toBe("queued");

  await ci.report({ build: 0 });
  expect(statuses(await agent.judge({ "src/a.ts": "3" }))).toMatchObject({
    build: "stale",
    test: "blocked",
  });
});

test("an on-demand gate is never required, and its failure is a finding", async () => {
  const { agent } = await setUp(MODEL.replace("job: spell", "on-demand: true"));
  await agent.report({ spell: 1 });
  const completion = await agent.judge({ "docs/guide.md": "2" }, { body: { on_demand: true } });
  expect(gateIn(completion, "spell")).toMatchObject({ status: "fail", required: false });
  expect(completion).toMatchObject({
    verified: true,
    findings: [expect.stringContaining("spell failed")],
  });
});

test("the service judges its own checks, and a merge leaves out those that need a task", async () => {
  const checks = ["artefacts", "research", "proposal"].map((id) => ({
    id,
    check: id,
    always: true,
  }));
  const { checkout, agent, reader } = await setUp(JSON.stringify({ version: 1, gates: checks }));
  await agent.start();
  const broken = await agent.judge({ "M001-VERIFICATION.md": "All good, trust me.\n" });
  expect(statuses(broken)).toEqual({ artefacts: "fail", research: "queued", proposal: "queued" });

  const commit = checkout.commit({ "M001-VERIFICATION.md": null });
  await agent.snapshot();
  const merge = await reader.judgeCompletion({ query: { commit, trust: "merge" } });
  expect(statuses(merge)).toEqual({ artefacts: "pass", research: "exempt", proposal: "exempt" });
  expect(merge.verified).toBe(true);
});
