import { describe, expect, test } from "vitest";
import { MODEL_PATH, project } from "../../../support/gates.ts";
import { eventually, Hooked, MODEL, minute } from "../../../support/webhooks.ts";

const WORKFLOW = ".github/workflows/ci.yml";
const latest = async (ci) => (await ci.log())[0];

describe.each(["issue_comment", "workflow_run"])("a run that %s started", (event) => {
  test("does not count, unless the gate names its workflow", async () => {
    const named = `${MODEL}  - { id: named, job: test, workflow: CI, always: true }\n`;
    const ci = await Hooked.create({ files: { [MODEL_PATH]: named } });
    await ci.deliver(ci.job("test", "success"), ci.run("success", { event }));
    expect(await ci.gate()).toMatchObject({
      status: "queued",
      reason: expect.stringContaining(event),
    });
    expect((await ci.gate("named")).status).toBe("pass");
  });
});

describe("a pull request into another branch", () => {
  /** The head leaves `main`, and so does the branch that it is to be merged into. */
  async function into(files) {
    const checkout = project({ [MODEL_PATH]: MODEL });
    checkout.git("switch", "--quiet", "--create", "work");
    checkout.commit({ "src/a.ts": "2" });
    const ci = await Hooked.create({ checkout });
    checkout.git("switch", "--quiet", "--create", "other", "main");
    const base = { ref: "other", sha: checkout.commit(files) };
    return { ci, base, upload: () => ci.team.agent.uploadAll(checkout) };
  }
  const passes = (ci, pull_requests) => [
    ci.job("test", "success"),
    ci.run("success", { event: "pull_request", pull_requests }),
  ];

  test("counts once that branch is seen to have the same CI definitions", async () => {
    const { ci, base, upload } = await into({ "src/b.ts": "" });
    await ci.deliver(...passes(ci, [{ base }]));
    await eventually(async () => {
      const { gates } = await ci.team.agent.client.judgeCompletion({ query: { commit: ci.head } });
      expect(gates[0].reason).toContain("the trees of `other`");
    });
    await upload();
    await eventually(async () => expect((await ci.gate()).status).toBe("pass"));
  });

  test.each(["its run", "its own event"])("with others does not, if %s names it", async (by) => {
    const { ci, base, upload } = await into({ [WORKFLOW]: "on: pull_request\n" });
    await upload();
    const pull_request = { number: 1, head: { sha: ci.head }, base };
    await ci.deliver(ci.event("pull_request", { pull_request }));
    await ci.deliver(...passes(ci, by === "its run" ? [{ base }] : []));
    expect((await ci.gate()).status).toBe("queued");
    expect(await latest(ci)).toMatchObject({
      outcome: "ignored",
      detail: expect.stringContaining("other CI definitions"),
    });

    await ci.deliver(ci.job("test", "success", { run_id: 2 }), ci.run("success", { id: 2 }));
    expect((await ci.gate()).status).toBe("pass");
  });
});

test.each(["checks", "another-key"])(
  "a job that runs plain `gates run` speaks only for what ran (its key is %s)",
  async (GITHUB_JOB) => {
    const model = `version: 1
gates:
  - { id: test, job: checks, runs: "false" }
  - { id: spell, job: checks, runs: "true" }
  - { id: e2e, job: checks }
classes:
  - { id: code, paths: ["src/**"], gates: [test] }
  - { id: prose, paths: ["site/**"], gates: [spell] }
`;
    const checkout = project({ [MODEL_PATH]: model });
    const ci = await Hooked.create({ checkout });
    await ci.team.ci.cli(checkout, ["push"]);
    checkout.git("switch", "--quiet", "--create", "work");
    ci.head = checkout.commit({ "site/a.html": "" });
    const env = { GITHUB_ACTIONS: "true", GITHUB_SHA: ci.head, GITHUB_RUN_ID: "1", GITHUB_JOB };
    expect((await ci.team.ci.cli(checkout, ["gates", "run"], { env })).code).toBe(0);

    await ci.deliver(ci.job("checks", "success"), ci.run("success"));
    await ci.verdict();
    const { items } = await ci.team.reader.client.listGateRuns();
    expect([...new Set(items.map(({ gate }) => gate))].sort()).toEqual(["e2e", "spell"]);
    expect((await latest(ci)).detail).toContain("left this gate out");
  },
);

test.each(["each delivery", "the last delivery"])(
  "a failure and its rerun are one failure and one pass, when judged after %s",
  async (when) => {
    const ci = await Hooked.create({ upload: when === "each delivery" });
    const again = { run_attempt: 2, id: 2, completed_at: minute(5) };
    for (const event of [
      ci.job("test (a)", "failure"),
      ci.job("test (b)", "failure", { completed_at: minute(2) }),
      ci.run("failure"),
      ci.job("test (a)", "success", again),
      ci.job("test (b)", "success", { ...again, id: 3 }),
      ci.run("success", { run_attempt: 2, updated_at: minute(6) }),
    ]) {
      await ci.deliver(event);
      if (when === "each delivery") await ci.verdict();
    }
    await ci.team.agent.uploadAll(ci.checkout);
    expect((await ci.gate()).status).toBe("pass");

    const [totals] = (await ci.team.reader.client.listGateTotals({ query: { recent: 5 } })).items;
    expect(totals).toMatchObject({ runs: 2, failures: 1, recent: [{ exit: 0 }, { exit: 1 }] });
    const log = (await ci.log()).reverse();
    expect(log.map(({ attempt, conclusion }) => `${attempt} ${conclusion}`)).toEqual([
      ...Array(3).fill("1 failure"),
      ...Array(3).fill("2 success"),
    ]);
    for (const { detail, conclusion } of log)
      expect(detail).toContain(`ended as \`${conclusion}\``);
  },
);
