import { describe, expect, test } from "vitest";
import { MAX_SCOPE_GLOBS, MAX_TASK_TEXT } from "../../../../src/api/tasks.ts";
import type { Completion } from "../../../../src/core/gates/completion.ts";
import type { Files } from "../../../support/checkout.ts";
import { Driver, MODEL, MODEL_PATH, project } from "../../../support/gates.ts";
import { createTeam } from "../../../support/team.ts";

async function setUp(fields = {}, files?: Files) {
  const [team, checkout] = [await createTeam(), project(files)];
  const [agent, ci] = [new Driver(team.agent, checkout), new Driver(team.ci, checkout)];
  await ci.push();
  checkout.git("switch", "--quiet", "--create", "work");
  const params = { id: await agent.start(fields) };
  const { client } = team.agent;
  const finish = (outcome: "completed" | "failed" = "completed", idempotencyKey?: string) =>
    client.finishTask({ params, body: { outcome }, idempotencyKey });
  const prove = async (covers: string[], exit = 0, edits?: Files) => {
    const [before, after] = [await agent.snapshot(), await agent.snapshot(edits)];
    return client.recordEvidence({
      params,
      body: { covers, command: "make", exit, before, after },
    });
  };
  return { team, checkout, agent, ci, params, client, finish, prove };
}

const statusOf = (items: { id: string; status: string }[]) =>
  Object.fromEntries(items.map(({ id, status }) => [id, status]));
const obligations = (completion: Completion) => statusOf(completion.obligations);
const questions = (completion: Completion) => statusOf(completion.questions);

describe("finishing", () => {
  test("reporting failure is never refused, and a task finishes once", async () => {
    const { team, agent, finish, params } = await setUp({ requires: ["deploy"] });
    await agent.judge({ [MODEL_PATH]: "broken" });
    const { refusals } = await finish();
    expect(refusals.map(({ code }) => code)).toEqual(["model-unusable", "obligation-owed"]);

    const first = await finish("failed", "key");
    expect(first).toMatchObject({ finished: true, task: { outcome: "failed", verified: false } });
    expect((await finish("failed", "key")).task).toEqual(first.task);
    await expect(finish("failed")).rejects.toThrow("has finished");
    expect((await team.agent.http(`POST R/tasks/${params.id}/resume`)).status).toBe(409);
  });

  test("over silent gates is recorded as unverified", async () => {
    const { agent, finish } = await setUp();
    await agent.judge({ "src/a.ts": "2" });
    expect(await finish()).toMatchObject({
      task: { outcome: "completed", verified: false },
      completion: { unverified: ["build", "test"] },
    });
  });
});

describe("obligations", () => {
  test("evidence holds for the obligation's inputs, and for this task only", async () => {
    const { agent, finish, prove } = await setUp({ requires: ["docs"] });
    const owed = await agent.judge({ "docs/guide.md": "2" });
    expect(owed).toMatchObject({ finishable: true });
    expect(owed.findings.join()).toContain("does not declare: implementation, commit");
    expect((await finish()).refusals).toMatchObject([{ subject: "docs" }]);

    await prove(["docs"], 1);
    expect(obligations(await agent.judge()).docs).toBe("fail");
    await prove(["docs", "tests"]);
    expect(obligations(await agent.judge({ "src/a.ts": "2" }))).toMatchObject({
      docs: "pass",
      tests: "stale",
    });
    expect(obligations(await agent.judge({ "src/README.md": "" })).docs).toBe("stale");
    await agent.judge({ "src/README.md": null });
    expect((await finish()).finished).toBe(true);

    await agent.start({ requires: ["docs"] });
    expect(obligations(await agent.judge()).docs).toBe("queued");
  });

  test("a model adds its own, and dropping one does not release a task", async () => {
    const model = `${MODEL}obligations: [{ id: schema, inputs: ["db/**"] }, { id: push, inputs: [] }]`;
    const { agent, finish, prove } = await setUp({ requires: ["schema"] }, { [MODEL_PATH]: model });
    const { obligations: all } = await agent.judge({ "db/1.sql": "" });
    expect(all.at(-1)).toMatchObject({ id: "schema", applicable: true, because: ["db/1.sql"] });

    await expect(prove(["schema"], 0, { "db/2.sql": "" })).rejects.toThrow(
      "while it ran: db/2.sql",
    );
    await expect(prove(["push"])).rejects.toThrow("No command discharges push");
    await expect(agent.start({ requires: ["shcema"] })).rejects.toThrow('no obligation "shcema"');
    await agent.judge({ [MODEL_PATH]: MODEL });
    expect((await finish()).refusals).toMatchObject([{ subject: "schema" }]);
  });

  test("commit, push and target are read from what the service knows", async () => {
    const { checkout, agent, ci, prove } = await setUp({ requires: ["commit", "push", "target"] });
    const read = async (files?: Files) => {
      const { commit, push, target, deploy } = obligations(await agent.judge(files));
      return [commit, push, target, deploy].join(" ");
    };
    expect(await read({ "src/a.ts": "2" })).toBe("queued queued queued unknown");
    checkout.commit();
    await agent.push("work");
    expect(await read()).toBe("pass queued queued unknown");
    await ci.report({ build: 0 });
    expect(await read()).toBe("pass pass queued unknown");
    checkout.git("branch", "--force", "main", "work");
    await ci.push();
    await prove(["deploy"]);
    expect(await read()).toBe("pass pass pass pass");
    checkout.commit();
    expect(await read()).toBe("pass queued queued stale");
  });
});

test("the questions say what was read, and refuse nothing", async () => {
  const { agent, ci } = await setUp({ scope: ["src"] });
  await agent.report({ build: 0, test: 0 }, { "src/a.ts": "2", "docs/guide.md": "2" });
  const completion = await agent.judge();
  expect(completion.verified).toBe(true);
  expect(questions(completion)).toEqual({
    implemented: "queued",
    tested: "pass",
    "regression-tested": "queued",
    documented: "queued",
    generated: "unknown",
    "in-scope": "fail",
    researched: "unknown",
    "artefacts-valid": "unknown",
    reviewed: "unknown",
    committed: "queued",
    pushed: "unknown",
    ci: "queued",
    converged: "pass",
    integrated: "unknown",
    deployed: "unknown",
    "deployment-verified": "unknown",
  });

  await ci.report({ build: 0, test: 0 }, { "src/a.test.ts": "", "docs/guide.md": "# Guide\n" });
  expect(questions(await agent.judge())).toMatchObject({
    "regression-tested": "queued",
    documented: "exempt",
    "in-scope": "pass",
    ci: "pass",
  });
});

test("a task that its agent left unverified says so until it finishes", async () => {
  const { client, params, finish } = await setUp();
  await client.leaveTaskUnverified({ params, body: { why: "Blocked three times" } });
  const { items } = await client.listTasks({ query: { outcome: "active" } });
  expect(items).toMatchObject([{ ...params, left_unverified: "Blocked three times" }]);
  expect((await finish()).task).not.toHaveProperty("left_unverified");
  expect((await client.listTasks({ query: { outcome: "active" } })).items).toEqual([]);
});

test("the limits on a task's text and scope", async () => {
  const { agent } = await createTeam();
  const status = async (text: number, globs: number) =>
    (await agent.http("POST R/tasks", { task: "x".repeat(text), scope: Array(globs).fill("a") }))
      .status;
  expect(await status(MAX_TASK_TEXT, MAX_SCOPE_GLOBS)).toBe(201);
  expect(await status(MAX_TASK_TEXT + 1, 0)).toBe(422);
  expect(await status(1, MAX_SCOPE_GLOBS + 1)).toBe(422);
});
