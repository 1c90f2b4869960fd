import fc from "fast-check";
import { expect, test } from "vitest";
import { Checkout } from "../../../support/checkout.ts";
import { type Event, Hooked, MODEL, minute } from "../../../support/webhooks.ts";

const checkout = Checkout.create({ ".proofhouse/gates.yaml": MODEL, "a.txt": "a" });
const later = { run_id: 2, id: 2, completed_at: minute(9) };

test.each<[string, (ci: Hooked) => Event[], string, string]>([
  [
    "a job passes and its run completes",
    (ci) => [ci.job("test", "success"), ci.run("success")],
    "pass",
    "",
  ],
  ["a job fails", (ci) => [ci.job("test", "failure")], "fail", ""],
  [
    "two workflows each have `test`; one fails, the other passes later",
    (ci) => [
      ci.job("test", "failure"),
      ci.run("failure"),
      ci.job("test", "success", { ...later, workflow_name: "Nightly" }),
      ci.run("success", { id: 2, name: "Nightly" }),
    ],
    "fail",
    "",
  ],
  [
    "one leg passes before the others exist",
    (ci) => [ci.run(null), ci.job("test (linux)", "success")],
    "queued",
    "awaiting the end of workflow run 1",
  ],
  [
    "`skipped`, then `cancelled`",
    (ci) => [ci.job("test", "skipped"), ci.run("success"), ci.job("test", "cancelled", later)],
    "queued",
    "no verdict",
  ],
  [
    "`completed`, then a late `in_progress`",
    (ci) => [ci.job("test", "success"), ci.run("success"), ci.job("test", null), ci.run(null)],
    "pass",
    "",
  ],
  [
    "a pass, then a cancelled duplicate run",
    (ci) => [
      ci.job("test", "success"),
      ci.run("success"),
      ci.job("test", "cancelled", later),
      ci.run("cancelled", { id: 2 }),
    ],
    "pass",
    "",
  ],
  [
    "a fork's green run on a branch named `main`",
    (ci) => [ci.job("test", "success"), ci.run("success", { head_repository: { id: 2 } })],
    "queued",
    "fork",
  ],
  [
    "a deleted fork's green run",
    (ci) => [ci.job("test", "success"), ci.run("success", { head_repository: null })],
    "queued",
    "fork",
  ],
  [
    "a green `pull_request_target` run",
    (ci) => [ci.job("test", "success"), ci.run("success", { event: "pull_request_target" })],
    "queued",
    "pull_request_target",
  ],
  [
    "a rerun of only the failed leg",
    (ci) => [
      ci.job("test (a)", "success"),
      ci.job("test (b)", "failure"),
      ci.run("failure"),
      ci.job("test (b)", "success", { id: 9, run_attempt: 2 }),
      ci.run("success", { run_attempt: 2 }),
    ],
    "pass",
    "",
  ],
])("%s", async (_, events, status, reason) => {
  const ci = await Hooked.create({ checkout });
  await ci.deliver(...events(ci));
  const gate = await ci.gate();
  expect(gate.status).toBe(status);
  expect(gate.reason).toContain(reason);
  expect(gate.evidence?.exit).toBe({ pass: 0, fail: 1 }[status]);
});

test("the pass comes before the commit's tree, and counts as soon as that is in", async () => {
  const ci = await Hooked.create({ checkout, upload: false });
  await ci.deliver(ci.job("test", "success"), ci.run("success"));
  expect((await ci.log()).map(({ outcome }) => outcome)).toEqual(["waiting", "waiting"]);

  const check = await ci.team.agent.cli(checkout, ["gates", "check", "--json"]);
  expect(check.json().gates[0]).toMatchObject({ status: "pass", trust: "ci" });
});

test("a failure that turns out to be a fork's is withdrawn", async () => {
  const ci = await Hooked.create({ checkout });
  await ci.deliver(ci.job("test", "failure"));
  expect((await ci.gate()).status).toBe("fail");
  await ci.deliver(ci.run("failure", { head_repository: { id: 2 } }));
  expect((await ci.gate()).status).toBe("queued");
});

test("a job counts for the inputs of its commit, and for no others", async () => {
  const model = `version: 1
gates: [{ id: test, job: test }]
classes:
  - { id: code, paths: ["src/**"], gates: [test] }
  - { id: docs, paths: ["docs/**"], gates: [] }
`;
  const ci = await Hooked.create({ files: { ".proofhouse/gates.yaml": model } });
  await ci.deliver(ci.push("main", "0".repeat(40), ci.head));
  async function statusAfter(files: Record<string, string>) {
    ci.head = ci.checkout.commit(files);
    await ci.team.agent.uploadAll(ci.checkout);
    return (await ci.gate()).status;
  }
  expect(await statusAfter({ "src/a.ts": "1" })).toBe("queued");
  await ci.deliver(ci.job("test", "success"), ci.run("success"));
  expect(await statusAfter({ "docs/a.md": "1" })).toBe("pass");
  expect(await statusAfter({ "src/a.ts": "2" })).toBe("queued");
});

test("any order and repetition of the same deliveries gives one verdict", async () => {
  const model = `version: 1
gates:
  - { id: test, job: test, always: true }
  - { id: lint, job: lint, always: true }
  - { id: e2e, job: e2e, always: true }
`;
  const shared = Checkout.create({ ".proofhouse/gates.yaml": model });
  const story = (ci: Hooked): Event[] => [
    ci.run(null),
    ci.job("test (a)", null),
    ci.job("test (a)", "success"),
    ci.job("test (b)", "failure"),
    ci.job("lint", "success"),
    ci.job("lint", "failure"),
    ci.job("e2e", "cancelled"),
    ci.run("failure"),
    ci.job("test (b)", "success", { id: 9, run_attempt: 2, completed_at: minute(5) }),
    ci.run("failure", { run_attempt: 2 }),
    ci.job("e2e", "failure", later),
    ci.run("failure", { id: 2, head_repository: { id: 2 } }),
  ];
  const indexes = [...Array(12).keys()];
  const order = fc.subarray(indexes).chain((again) => {
    return fc.shuffledSubarray([...indexes, ...again], {
      minLength: indexes.length + again.length,
    });
  });

  const property = fc.asyncProperty(
    order,
    fc.nat(11),
    fc.boolean(),
    async (order, uploadAt, atOnce) => {
      const ci = await Hooked.create({ checkout: shared, upload: false });
      const events = story(ci);
      const steps = order.map((index) => () => ci.deliver(events[index] as Event));
      steps.splice(uploadAt, 0, () => ci.team.agent.uploadAll(shared));
      if (atOnce) await Promise.all(steps.map((step) => step()));
      else for (const step of steps) await step();

      const { gates, findings } = await ci.verdict();
      expect(gates).toMatchObject([
        { id: "lint", status: "fail", evidence: { recorded_at: minute(1) } },
        { id: "e2e", status: "queued", reason: expect.stringContaining("fork") },
        { id: "test", status: "pass", evidence: { recorded_at: minute(5) } },
      ]);
      expect(findings.filter((finding: string) => finding.includes("flaky"))).toEqual([
        expect.stringContaining("Gate test is flaky"),
      ]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
});
