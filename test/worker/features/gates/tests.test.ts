import { expect, test } from "vitest";
import type { TestResult } from "../../../../src/core/tests/results.ts";
import { Driver, gateIn, MODEL_PATH, project } from "../../../support/gates.ts";
import { createTeam } from "../../../support/team.ts";

async function setUp(keys = "") {
  const { agent } = await createTeam();
  const model = `version: 1\ngates:\n  - { id: test, runs: check, ${keys} }\n`;
  const driver = new Driver(agent, project({ [MODEL_PATH]: model }));
  async function record(tests: TestResult[] | null, exit = 0, files = {}) {
    const before = await driver.snapshot(files);
    const count = (status: string) => tests?.filter((one) => one.status === status).length ?? 0;
    const counts = { passed: count("passed"), failed: count("failed"), skipped: count("skipped") };
    const report = tests && { total: tests.length, ...counts, tests };
    const body = { gate: "test", command: "check", exit, before, after: before, tests: report };
    return agent.client.recordGateRun({ body });
  }
  return { agent, record, gate: async () => gateIn(await driver.judge(), "test") };
}

const passed = (id: string): TestResult => ({ id, status: "passed" });
const failed = (id: string): TestResult => ({ id, status: "failed", message: `${id} broke` });
const skipped = (id: string): TestResult => ({ id, status: "skipped" });

test("exit 0 is no pass when a test failed, and the verdict names the test", async () => {
  const { record, gate } = await setUp();
  await record([passed("a"), failed("b")]);
  expect(await gate()).toMatchObject({
    status: "fail",
    reason: "it exited with 0 locally on these inputs, but 1 test failed",
    evidence: { exit: 0, tests: { total: 2, failed: 1, failures: [failed("b")] } },
  });
});

test.each([
  ["no test ran", "", [], "fail"],
  ["every test was skipped", "", [skipped("a")], "fail"],
  ["no test ran, which is allowed", "allow-empty: true", [], "pass"],
  ["there was no sign of tests", "", null, "pass"],
  ["a declared report is missing", "reports: [out.xml], allow-empty: true", null, "fail"],
])("exit 0 when %s", async (_, keys, tests, status) => {
  const { record, gate } = await setUp(keys);
  await record(tests);
  expect((await gate()).status).toBe(status);
});

test("a test that turns on the same inputs is flaky, and one that an edit mends is not", async () => {
  const { agent, record, gate } = await setUp();
  await record([failed("often"), failed("once"), failed("broken")], 1);
  await record([passed("often"), passed("once"), failed("broken")], 1);
  await record([failed("often"), passed("once"), failed("broken")], 1);
  expect((await gate()).evidence?.tests?.flaky).toEqual(["often", "once"]);

  const retried = { ...passed("retried"), flaky: true } as const;
  const mended = await record([passed("broken"), retried], 0, { "src/a.ts": "mended" });
  expect(mended.tests?.flaky).toEqual(["retried"]);
  const { items } = await agent.client.listFlakyTests({ query: {} });
  expect(items.map(({ id, flakes }) => `${id} ${flakes}`)).toEqual([
    "often 2",
    "retried 1",
    "once 1",
  ]);
});

test("a run of 50,000 tests comes back whole, from a handful of events", async () => {
  const { agent, record } = await setUp();
  const tests = Array.from({ length: 50_000 }, (_, at) => ({
    ...passed(`test/module-${at % 500}.test.ts > a suite é > handles case number ${at}`),
    file: `test/module-${at % 500}.test.ts`,
    duration_ms: (at * 7919) % 300,
  }));
  const first = await record(null);
  const { id } = await record(tests);
  // A run's id is its event's number, in thousands.
  expect((Number(id) - Number(first.id)) / 1000).toBeLessThanOrEqual(4);
  const run = await agent.client.getGateRun({ params: { id } });
  expect(JSON.stringify(run.tests?.tests?.map(({ id }) => id))).toBe(
    JSON.stringify(tests.map(({ id }) => id)),
  );
});
