import { describe, expect, it } from "vitest";
import { MIB } from "../../../../src/core/limits.ts";
import { Checkout } from "../../../support/checkout.ts";
import { agent, graphOf, set } from "../../../support/graphs.ts";
import { answer, claim, settled, start, until, work } from "../../../support/runs.ts";
import { createTeam } from "../../../support/team.ts";

const team = await createTeam();
const me = team.agent;
const twoSteps = (rest = {}) =>
  graphOf(
    { a: agent(), b: agent({ prompt: "After {{outputs.a}}" }) },
    { edges: [{ from: "a", to: "b" }], ...rest },
  );

describe("a lease", () => {
  it("goes to one of the workers that race for it, and can be read again", async () => {
    const id = await start(me, twoSteps());
    await until(me, id, ({ open }) => open.length > 0);
    const replies = await Promise.all([1, 2, 3, 4].map(() => me.http(`POST R/runs/${id}/claims`)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 204, 204, 204]);
    const { body } = replies.find(({ status }) => status === 200) ?? {};
    expect(body).toMatchObject({
      nodeId: "a",
      attempt: 1,
      prompt: "Do it.",
      history: [],
      tools: [],
      response: { format: "text" },
      limits: { timeoutMs: 600_000 },
    });
    expect((await me.http(`GET R/runs/${id}/claims/${body.lease}`)).body).toEqual(body);
  });

  it("takes its first answer and no other", async () => {
    const id = await start(me, twoSteps());
    const first = await claim(me, id);
    const usage = { outputTokens: 5 };
    expect(await answer(me, id, first, { output: "one", usage })).toEqual({ status: "accepted" });
    expect(await answer(me, id, first, { output: "two", usage })).toEqual({ status: "duplicate" });
    expect((await claim(me, id)).prompt).toBe("After one");
    expect((await me.client.getRun({ params: { id } })).usage.outputTokens).toBe(5);
  });

  it("expires under a silent worker, whose late answer is refused", async () => {
    const node = agent({ retry: { maxAttempts: 2 }, limits: { timeoutMs: 200 } });
    const id = await start(me, graphOf({ a: node }));
    const silent = await claim(me, id);
    expect(await claim(me, id)).toMatchObject({
      attempt: 2,
      prompt: expect.stringContaining("200 ms"),
    });
    const late = await me.http(`POST R/runs/${id}/claims/${silent.lease}`, { output: "late" });
    expect(late.status).toBe(409);
    expect(await settled(me, id)).toMatchObject({
      status: "failed",
      error: { code: "NODE_TIMEOUT" },
      activeMs: 400,
    });
  });

  it("is not given during a backoff, nor for a mutating node to a read-only worker", async () => {
    const id = await start(
      me,
      graphOf({ a: agent({ retry: { maxAttempts: 2, backoffMs: 600_000 } }) }),
    );
    await answer(me, id, await claim(me, id), { error: { message: "No" } });
    await until(me, id, ({ nodeRuns }) => nodeRuns === 2);
    expect(await claim(me, id, 0.05)).toBeNull();

    const editing = await start(me, graphOf({ a: { type: "agent", prompt: "Edit" } }), {
      interactive: true,
      confirm: true,
    });
    await until(me, editing, ({ open }) => open.length > 0);
    expect((await me.http(`POST R/runs/${editing}/claims?read_only`)).status).toBe(204);
    expect((await claim(me, editing)).mutating).toBe(true);
  });

  it("is checked, as is its answer", async () => {
    const [id, other] = [await start(me, twoSteps()), await start(me, twoSteps())];
    const { lease } = await claim(me, id);
    const status = async (route: string, body?: object) => (await me.http(route, body)).status;
    expect(await status(`POST R/runs/${other}/claims/${lease}`, { output: "x" })).toBe(404);
    expect(await status("GET R/runs/run_0")).toBe(404);
    expect(await status(`POST R/runs/${id}/claims?wait=61`)).toBe(422);
    for (const body of [
      {},
      { output: "x", error: "y" },
      { output: {} },
      { output: "x", usage: { costUsd: -1 } },
    ]) {
      expect(await status(`POST R/runs/${id}/claims/${lease}`, body)).toBe(422);
    }
  });
});

describe("a run", () => {
  it("starts once for one Idempotency-Key, and is listed", async () => {
    const { agent: member } = await createTeam();
    const request = { body: { graph: twoSteps(), input: { task: "Once" } }, idempotencyKey: "k" };
    const { id } = await member.client.startRun(request);
    expect(await member.client.startRun(request)).toEqual({ id });
    const listed = (status: "running" | "failed") => member.client.listRuns({ query: { status } });
    expect((await listed("running")).items).toMatchObject([
      { id, title: "Once", origin: "caller" },
    ]);
    expect((await listed("failed")).items).toEqual([]);
  });

  it("is refused with every error of its graph", async () => {
    const graph = graphOf({ a: agent({ promt: "x" }) }, { edges: [{ from: "a", to: "b" }] });
    const { status, body } = await me.http("POST R/runs", { graph });
    expect([status, body.errors.map(({ pointer }: { pointer: string }) => pointer)]).toEqual([
      422,
      ["/graph/nodes/a/promt", "/graph/edges/0/to"],
    ]);
  });

  it("fails at the repository's ceiling with its draft, and resuming cannot raise that", async () => {
    const { agent: member, maintainer } = await createTeam();
    await maintainer.http("PATCH R/settings", { ceilings: { maxSteps: 1 } });
    const id = await start(member, twoSteps({ limits: { maxSteps: 9 } }));
    const resume = () =>
      member.client.resumeRun({ params: { id }, body: { limits: { maxSteps: 9 } } });
    const failed = {
      status: "failed",
      error: { code: "MAX_STEPS" },
      partial: { outputs: { a: "ok" } },
      result: null,
    };
    expect(await work(member, id)).toMatchObject(failed);
    await resume();
    expect(await work(member, id)).toMatchObject(failed);

    await maintainer.http("PATCH R/settings", { ceilings: null });
    await resume();
    expect(await work(member, id)).toMatchObject({ status: "completed", nodeRuns: 2, error: null });
  });

  it("cancelled under a lease refuses the answer, and stays cancelled until resumed", async () => {
    const id = await start(me, twoSteps());
    await answer(me, id, await claim(me, id), "draft");
    const { lease } = await claim(me, id);
    for (const _ of [1, 2])
      expect((await me.http(`POST R/runs/${id}/cancel`)).body.status).toBe("cancelled");
    expect((await me.http(`POST R/runs/${id}/claims/${lease}`, { output: "x" })).body.code).toBe(
      "run-ended",
    );
    expect(await settled(me, id)).toMatchObject({
      status: "cancelled",
      partial: { outputs: { a: "draft" } },
      open: [],
    });

    await me.client.resumeRun({ params: { id } });
    expect((await me.http(`POST R/runs/${id}/claims/${lease}`, { output: "x" })).status).toBe(409);
    expect((await work(me, id)).history.map(({ nodeId }) => nodeId)).toEqual(["a", "b"]);
    for (const verb of ["cancel", "resume"])
      expect((await me.http(`POST R/runs/${id}/${verb}`)).status).toBe(409);
  });

  it("holds a question until it gets a good answer, which it uses once", async () => {
    const ask = { type: "human", kind: "confirm", prompt: "{{input.task}}?", output: "go" };
    const routes = [
      { from: "ask", cases: [{ when: { path: "go", op: "eq", value: false }, to: "ask" }] },
    ];
    const id = await start(me, graphOf({ ask }, { routes, result: { paths: ["go"] } }));
    const { status, interrupt } = await settled(me, id);
    expect([status, interrupt?.prompt]).toEqual(["interrupted", "Add a discount code?"]);
    const reply = async (value: unknown, named = interrupt?.id) =>
      (await me.http(`POST R/runs/${id}/answer`, { interrupt: named, value })).status;
    expect([
      await reply("maybe"),
      await reply(undefined),
      await reply(true, "other"),
      await reply(false),
    ]).toEqual([422, 422, 409, 200]);

    const again = await until(me, id, (run) => run.step === 2);
    expect([await reply(true), await reply(true, again.interrupt?.id)]).toEqual([409, 200]);
    expect((await settled(me, id)).result).toEqual({ go: true });
  });

  it("streams its events, and resumes after the last one seen", async () => {
    const id = await start(me, twoSteps());
    const live = me.http(`GET R/runs/${id}/events`);
    await work(me, id);
    const parse = (text: string) =>
      Array.from(text.matchAll(/^data: (.*)$/gm), ([, data = ""]) => JSON.parse(data));
    const events = parse((await live).body);
    const node = ["node-ready", "node-started", "node-ended"];
    expect(events.map(({ type, status }) => (type === "status" ? status : type))).toEqual([
      "running",
      ...node,
      ...node,
      "completed",
    ]);
    const resumed = await team.reader.http(`GET R/runs/${id}/events`, undefined, {
      "last-event-id": "5",
    });
    expect(parse(resumed.body)).toEqual(events.slice(5));
  });

  it("carries a state larger than a Workflow step may return", async () => {
    const big = agent({ response: { maxBytes: MIB } });
    const copy = set({ path: "result", from: "outputs.big" });
    const id = await start(me, graphOf({ big, copy }, { edges: [{ from: "big", to: "copy" }] }));
    const { status, result } = await work(me, id, () => "x".repeat(MIB - 100));
    expect([status, String(result?.result).length]).toEqual(["completed", MIB - 100]);
  });

  it("reads a named graph from the commit, and knows whether the trusted tip holds it", async () => {
    const { agent: member, maintainer } = await createTeam();
    const path = ".proofhouse/graphs/mine.json";
    const checkout = Checkout.create({ [path]: `\uFEFF${JSON.stringify(twoSteps())}` });
    await maintainer.cli(checkout, ["push"]);
    const commits = [
      undefined,
      checkout.commit({ "a.txt": "a" }),
      checkout.commit({ [path]: JSON.stringify(twoSteps({ name: "edited" })) }),
    ];
    await member.uploadAll(checkout);
    for (const commit of commits) await start(member, "mine", { commit });
    const { items } = await member.client.listRuns();
    expect(items.map(({ origin }) => origin)).toEqual(["project", "trusted-tip", "trusted-tip"]);
    expect((await member.http("POST R/runs", { graph: "other" })).body.code).toBe(
      "graph-not-found",
    );
  });
});
