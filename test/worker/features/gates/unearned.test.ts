import { describe, expect, test } from "vitest";
import { createClient } from "../../../../src/client/client.ts";
import { parseBatch } from "../../../../src/core/git/batch.ts";
import type { Files } from "../../../support/checkout.ts";
import { Driver, gateIn, MODEL, MODEL_PATH, project, statuses } from "../../../support/gates.ts";
import { createTeam } from "../../../support/team.ts";

const WEAK = 'version: 1\ngates: [{ id: test, runs: "true" }]\n';
const PASSES = { build: 0, test: 0 };

async function setUp(files?: Files) {
  const [team, checkout] = [await createTeam(), project(files)];
  const [agent, ci] = [new Driver(team.agent, checkout), new Driver(team.ci, checkout)];
  const tip = await ci.push();
  checkout.git("switch", "--quiet", "--create", "work");
  await agent.start();
  return { team, checkout, agent, ci, tip };
}

describe("a run", () => {
  test.each([
    ["another command", { command: "true" }, 422, "command-mismatch"],
    ["no such gate", { gate: "nope" }, 422, "gate-unknown"],
    ["its own trust", { trust: "ci" }, 422, "invalid-input"],
    ["its own hash", { inputs_hash: "0" }, 422, "invalid-input"],
    ["no such task", { task_id: "task_0" }, 404, "task-not-found"],
  ])("with %s is refused", async (_, fields, status, code) => {
    const { team, agent } = await setUp();
    const before = await agent.snapshot();
    const run = { gate: "test", command: "! grep -rn BUG src", exit: 0, before, after: before };
    const answer = await team.agent.http("POST R/gate-runs", { ...run, ...fields });
    expect(answer).toMatchObject({ status, body: { code } });
    expect((await team.reader.client.listGateRuns()).items).toEqual([]);
  });

  test("by an agent or a maintainer never outranks CI's failure", async () => {
    const { team, checkout, agent, ci } = await setUp();
    await ci.report({ test: 1 }, { "src/a.ts": "2" });
    await agent.report(PASSES);
    await new Driver(team.maintainer, checkout).report(PASSES);
    const completion = await agent.judge();
    expect(gateIn(completion, "test")).toMatchObject({ status: "fail", trust: "ci" });
    expect(completion.findings.join()).toContain("Gate test is flaky");
  });
});

describe("the change", () => {
  test("narrowed by the caller is not verified, and finish does not look at it", async () => {
    const { team, checkout, agent, tip } = await setUp();
    await agent.report({ test: 1 }, { "src/a.ts": "BUG" });
    const head = checkout.commit();
    for (const body of [{ changed: ["docs/guide.md"] }, { changed: [] }, { base: head }]) {
      expect(await agent.judge({}, { body })).toMatchObject({ finishable: true, verified: false });
    }
    const finish = {
      params: { id: agent.task as string },
      body: { outcome: "completed" as const },
    };
    expect(await team.agent.client.finishTask(finish)).toMatchObject({
      finished: false,
      refusals: [{ code: "gate-blocking", subject: "test" }],
    });

    await agent.report(PASSES, { "src/a.ts": "fixed" });
    for (const body of [{ base: tip }, { base: "main" }, { changed: ["./src/a.ts"] }]) {
      expect(await agent.judge({}, { body })).toMatchObject({ verified: true });
    }
    await expect(agent.judge({}, { body: { base: "nope" } })).rejects.toThrow("names no commit");
  });

  test("is not escaped by an agent's push, or a false CI event, HEAD or submodule", async () => {
    const { checkout, agent } = await setUp();
    const head = checkout.commit({ "src/a.ts": "BUG" });
    await agent.report({ test: 1 });
    checkout.git("branch", "--force", "main", head);
    await agent.push();
    const orphan = checkout.git("commit-tree", checkout.tree(), "-m", "No history");
    const lies = [
      { job_base: head },
      { head: orphan },
      { head: undefined },
      { dirty_submodules: ["src/a.ts"] },
    ];
    for (const query of [{}, ...lies]) {
      expect(await agent.judge({}, { query })).toMatchObject({ blocking: ["test"] });
    }
  });

  test("that went straight onto the default branch is still the task's", async () => {
    const { checkout, agent, ci } = await setUp();
    checkout.git("branch", "--force", "main", checkout.commit({ "src/a.ts": "BUG" }));
    await agent.report({ test: 1 });
    await ci.push();
    expect(await agent.judge()).toMatchObject({
      blocking: ["test"],
      plan: { changed: ["src/a.ts"] },
    });
  });

  test.each([
    ["the model", MODEL_PATH, { finishable: false, model_status: "unavailable" }],
    ["a folder", "src", { unverified: ["build", "spell", "test"], plan: { mode: "full" } }],
  ])("with %s held back is not verified", async (_, path, expected) => {
    const { team, checkout } = await setUp();
    const commit = checkout.commit({ "src/a.ts": "BUG", [MODEL_PATH]: `${MODEL}\n` });
    const held = checkout.git("rev-parse", `HEAD:${path}`);
    const objects = [...parseBatch(checkout.batch())].filter(({ id }) => id !== held);
    const { url, repo, token } = team.agent;
    const client = createClient({ url, repo, token, supply: () => objects });
    expect(await client.judgeCompletion({ query: { commit } })).toMatchObject({
      verified: false,
      ...expected,
    });
  });
});

describe("a changed model", () => {
  test("is noticed when it shadows the old one from the other path", async () => {
    const other = { ".ai/repo/ci/gates.yaml": MODEL };
    const team = await createTeam();
    const checkout = project(other);
    checkout.commit({ [MODEL_PATH]: null });
    await new Driver(team.ci, checkout).push();
    const agent = new Driver(team.agent, checkout);
    await agent.report({ test: 0 }, { [MODEL_PATH]: WEAK });
    const completion = await agent.judge();
    expect(completion).toMatchObject({ unverified: [], verified: false, awaits_approval: true });
    expect(completion.doubts.join()).toMatch(
      /moves the model.*drops gate build, spell; alters gate test/,
    );
  });

  test("is accepted as the first only while the default branch has none", async () => {
    const [team, checkout] = [await createTeam(), project()];
    const [agent, ci] = [new Driver(team.agent, checkout), new Driver(team.ci, checkout)];
    const before = checkout.commit({ [MODEL_PATH]: null });
    await ci.push();
    expect(await agent.judge()).toMatchObject({
      finishable: true,
      verified: false,
      model_status: "absent",
    });
    await agent.report({ test: 0 }, { [MODEL_PATH]: WEAK });
    expect(await agent.judge()).toMatchObject({ verified: true });

    checkout.commit({ [MODEL_PATH]: MODEL });
    await ci.push();
    const fromBefore = await agent.judge({ [MODEL_PATH]: WEAK }, { query: { head: before } });
    expect(fromBefore).toMatchObject({ unverified: [], verified: false });
  });

  test("needs a maintainer's approval, which covers that edit alone and lapses", async () => {
    const { team, checkout, agent, ci } = await setUp();
    await agent.report({ test: 0 }, { [MODEL_PATH]: WEAK });
    const body = { kind: "model", snapshot: await agent.snapshot() } as const;
    for (const member of [team.agent, team.ci]) {
      expect((await member.http("POST R/approvals", body)).status).toBe(403);
    }
    const approved = await team.maintainer.cli(checkout, ["gates", "approve"]);
    expect(approved.stdout).toContain("drops gate build, spell");
    expect(await agent.judge()).toMatchObject({ verified: true, awaits_approval: false });

    await agent.report({ test: 0 }, { ".gitlab-ci.yml": "" });
    expect(await agent.judge()).toMatchObject({ unverified: [], verified: false });

    const stricter = checkout.commit({
      ".gitlab-ci.yml": null,
      [MODEL_PATH]: `trust: ci\n${MODEL}`,
    });
    checkout.git("branch", "--force", "main", stricter);
    await ci.push();
    expect(await agent.judge({ [MODEL_PATH]: WEAK })).toMatchObject({
      unverified: [],
      verified: false,
    });
  });

  test("that is broken refuses, says where, and cannot be approved", async () => {
    const { team, agent } = await setUp();
    const completion = await agent.judge({ [MODEL_PATH]: `${MODEL}gaets: []\n` });
    expect(completion).toMatchObject({ finishable: false, verified: false, gates: [] });
    expect(completion.findings[0]).toContain(`${MODEL_PATH}:11: Unknown key "gaets"`);
    const body = { kind: "model", snapshot: await agent.snapshot() };
    expect((await team.maintainer.http("POST R/approvals", body)).body.code).toBe("model-broken");
  });
});

test("a waiver excuses one gate on the inputs that it had, and no edit of those", async () => {
  const { team, checkout, agent } = await setUp();
  checkout.commit({ "src/a.ts": "BUG" });
  await agent.report({ build: 0, test: 1 });
  const waive = (gate: string) => ["gates", "waive", gate, "--commit", "HEAD", "--why", "A fork"];
  expect((await team.maintainer.cli(checkout, waive("tset"))).code).toBe(2);
  expect((await team.maintainer.cli(checkout, waive("test"))).code).toBe(0);

  const waived = await agent.judge();
  expect(waived).toMatchObject({
    verified: true,
    plan: { excluded: { test: "maintainer waived it: A fork" } },
  });
  const { stdout } = await team.agent.cli(checkout, ["gates", "check"]);
  expect(stdout).toContain("Verified: 1 gate passed, 1 gate waived.");
  expect(statuses(await agent.judge({ "docs/guide.md": "more" })).test).toBe("exempt");
  expect(statuses(await agent.judge({ "src/a.ts": "another BUG" })).test).toBe("stale");
  expect((await team.reader.client.listApprovals()).items).toMatchObject([
    { gate: "test", why: "A fork" },
  ]);
});
