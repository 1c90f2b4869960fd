import { describe, expect, test } from "vitest";
import { commitStatus } from "../../../../src/core/ci/commit-status.ts";
import { NO_COMMIT } from "../../../../src/core/ci/facts.ts";
import type { Files } from "../../../support/checkout.ts";
import { Driver, gateIn, MODEL, MODEL_PATH, project, statuses } from "../../../support/gates.ts";
import { Hooked } from "../../../support/webhooks.ts";

const PASSES = { build: 0, test: 0 };

async function setUp() {
  const checkout = project();
  const hooked = await Hooked.create({ checkout });
  const { team } = hooked;
  const [agent, ci] = [new Driver(team.agent, checkout), new Driver(team.ci, checkout)];
  const root = await ci.push();

  async function land(files: Files) {
    checkout.git("switch", "--quiet", "main");
    checkout.commit(files);
    return ci.push();
  }
  function branch(name: string, files: Files, from = "main") {
    checkout.git("switch", "--quiet", "--create", name, from);
    return checkout.commit(files);
  }
  async function verdict(commit: string) {
    await team.agent.uploadAll(checkout);
    return team.reader.client.judgeCompletion({ query: { commit, trust: "merge" } });
  }
  const status = async (commit: string) => commitStatus(await verdict(commit));
  return { team, checkout, hooked, agent, ci, root, land, branch, verdict, status };
}

describe("a commit on the default branch", () => {
  test("is red for CI's failure, as is a docs commit after it, until a pass", async () => {
    const { ci, root, land, verdict, status } = await setUp();
    const broken = await land({ "src/a.ts": "BUG" });
    expect(await verdict(broken)).toMatchObject({ base: root, unverified: ["build", "test"] });
    await ci.report({ build: 0, test: 1 });
    const docs = await land({ "docs/guide.md": "2" });
    for (const commit of [broken, docs]) {
      expect(await status(commit)).toMatchObject({
        state: "failure",
        description: expect.stringContaining("by test"),
      });
    }
    expect((await ci.judge()).blocking).toEqual(["test"]);

    await ci.report({ test: 0 });
    expect((await status(broken)).state).toBe("success");
    expect(await status(docs)).toEqual({
      state: "success",
      description: "This change needs no gate",
    });
  });

  test("does not block a docs change or an idle agent on top of it, and tells them", async () => {
    const { team, checkout, agent, ci, land, branch, verdict, status } = await setUp();
    await land({ "src/a.ts": "BUG" });
    await ci.report({ build: 0, test: 1 });
    const input = JSON.stringify({ session_id: "s", cwd: checkout.root, hook_event_name: "Stop" });
    expect((await team.agent.cli(checkout, ["hook", "stop"], { input })).stdout).not.toContain(
      "block",
    );

    await agent.start();
    const idle = await agent.judge();
    const docs = branch("docs", { "docs/guide.md": "2" });
    for (const { finishable, findings } of [idle, await verdict(docs)]) {
      expect(finishable).toBe(true);
      expect(findings.join()).toContain("Gate test already fails in CI");
    }
    expect(await status(docs)).toEqual({
      state: "success",
      description: "This change needs no gate. Already failing at its base: test",
    });
  });

  test("answers for all that its push brought", async () => {
    const { checkout, hooked, root, verdict } = await setUp();
    checkout.commit({ "src/a.ts": "2" });
    const last = checkout.commit({ "docs/guide.md": "2" });
    await hooked.deliver(hooked.push("main", NO_COMMIT, root), hooked.push("main", root, last, 2));
    expect(await verdict(last)).toMatchObject({ base: root, unverified: ["build", "test"] });
    expect(await verdict(root)).toMatchObject({ plan: { mode: "full" }, doubts: [] });
  });

  test("needs no approval for a model that it changed, even once that is replaced", async () => {
    const { land, verdict } = await setUp();
    const first = await land({ [MODEL_PATH]: `${MODEL}# one\n` });
    await land({ [MODEL_PATH]: `${MODEL}# two\n` });
    expect(await verdict(first)).toMatchObject({ awaits_approval: false, doubts: [] });
  });
});

describe("a branch that left before the default branch", () => {
  const withAudit = MODEL.replace(
    "gates:\n",
    'gates:\n  - { id: audit, job: audit, runs: "true" }\n',
  );
  const GAINED = withAudit.replace("gates: [test]", "gates: [test, audit]");

  test.each([
    ["gained a gate", GAINED, "src/a.ts", "audit"],
    ["changed a command", MODEL.replace("-rn BUG", "-rni BUG"), "src/a.ts", "test"],
    ["gave a class a gate", MODEL.replace("gates: [] }", "gates: [spell] }"), "docs/a.md", "spell"],
  ])("%s waits for it, until a merge has passed it", async (_, model, path, gate) => {
    const { team, checkout, ci, land, branch, verdict, status } = await setUp();
    await ci.report({ spell: 0 });
    const head = branch("work", { [path]: "2" });
    await ci.report(PASSES);
    expect((await status(head)).state).toBe("success");

    await land({ [MODEL_PATH]: model });
    const waiting = await verdict(head);
    expect(waiting).toMatchObject({ verified: false, unverified: [gate], awaits_approval: false });
    expect(gateIn(waiting, gate).remediation).toContain("git merge");

    checkout.git("switch", "--quiet", "--create", "merge", "main");
    checkout.git("merge", "--quiet", "--no-edit", "work");
    await team.ci.client.scheduleGates({ body: { snapshot: await ci.snapshot(), job: { head } } });
    await ci.report({ ...PASSES, [gate]: 0 });
    expect((await status(head)).state).toBe("success");
  });

  test("gained a gate is not held up if its change does not select that", async () => {
    const { land, branch, status } = await setUp();
    const docs = branch("docs", { "docs/guide.md": "2" });
    await land({ [MODEL_PATH]: GAINED });
    expect((await status(docs)).state).toBe("success");
  });

  test("moved to a commit that nobody has uploaded is not verified", async () => {
    const { team, checkout, hooked, root, branch } = await setUp();
    const commit = branch("docs", { "docs/guide.md": "2" });
    await team.agent.uploadAll(checkout);
    await hooked.deliver(hooked.push("main", root, "1".repeat(40)));
    const { stdout } = await team.agent.cli(checkout, ["gates", "check", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ commit, verified: false });
  });
});

test("a waiver follows its inputs to a queue's new commit, and to no other inputs", async () => {
  const { team, checkout, land, branch, verdict } = await setUp();
  const commit = branch("fork", { "src/a.ts": "2" });
  await team.agent.uploadAll(checkout);
  await team.maintainer.client.approve({
    body: { kind: "waiver", gate: "test", commit, why: "Read" },
  });
  await land({ "docs/guide.md": "2" });

  const queued = await verdict(branch("queue", { "src/a.ts": "2" }));
  expect(statuses(queued)).toMatchObject({ test: "exempt", build: "queued" });
  expect(gateIn(queued, "test").waived).toBe(true);
  expect(statuses(await verdict(checkout.commit({ "src/b.ts": "" }))).test).toBe("queued");
});

test("a task on a stacked branch answers for its scope from its own start", async () => {
  const { checkout, agent, land, branch } = await setUp();
  branch("parent", { "site/index.html": "1" });
  checkout.git("switch", "--quiet", "--create", "child");
  await agent.start({ scope: ["src"] });
  const inScope = async (files: Files = {}) =>
    (await agent.judge(files)).questions.find(({ id }) => id === "in-scope");

  checkout.commit({ "src/a.ts": "2" });
  expect(await inScope()).toMatchObject({ status: "pass" });
  expect(statuses(await agent.judge()).spell).toBe("queued");
  expect(await inScope({ "site/index.html": null })).toMatchObject({ status: "fail" });

  checkout.git("reset", "--quiet", "--hard");
  await land({ "docs/guide.md": "2" });
  checkout.git("switch", "--quiet", "child");
  checkout.git("rebase", "--quiet", "main");
  expect(await inScope()).toMatchObject({ status: "pass" });
  expect((await inScope({ "site/index.html": "2" }))?.evidence).toBe(
    "outside src: site/index.html",
  );
});
