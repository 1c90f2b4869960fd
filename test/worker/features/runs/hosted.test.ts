import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, it } from "vitest";
import { allPages } from "../../../../src/cli/paging.ts";
import { MIB } from "../../../../src/core/limits.ts";
import { MAX_TOOL_CALLS_A_TURN } from "../../../../src/core/runs/limits.ts";
import { Checkout } from "../../../support/checkout.ts";
import { agent, graphOf } from "../../../support/graphs.ts";
import {
  MockModel,
  type ModelScript,
  PRICES,
  tokens,
  toolAnswers,
  toolCall,
} from "../../../support/model.ts";
import { settled, start, until } from "../../../support/runs.ts";
import { Service } from "../../../support/service.ts";
import { createTeam } from "../../../support/team.ts";

const checkout = Checkout.create({
  "src/cart.ts": "// The café's cart\nexport const Total = 1;\n",
});
const commit = checkout.git("rev-parse", "HEAD");
const hosted = { executor: "hosted", commit };
const reader = (fields = {}) => agent({ tools: ["read", "grep", "ls"], ...fields });
const endless: ModelScript = () => ({ toolCalls: [toolCall("ls", {})], usage: tokens(100, 0) });

const team = await createTeam();
await team.agent.uploadAll(checkout);

async function serve(script: ModelScript, provider?: string) {
  const model = await MockModel.start(script);
  await team.maintainer.http("PATCH R/settings", {
    model: { ...model.settings(provider), api_key: "own-key" },
  });
  return model;
}

const run = async (graph: object) => settled(team.agent, await start(team.agent, graph, hosted));

describe.each(["anthropic", "openai-compatible"])("over the %s protocol", (provider) => {
  it("answers tool calls from the run's commit, and counts tokens and cost", async () => {
    const toolCalls = [
      toolCall("grep", { pattern: "café", literal: true }),
      toolCall("grep", { pattern: "TOTAL =", ignoreCase: true }),
      toolCall("read", { path: "src/cart.ts", offset: 2 }),
      toolCall("find", { pattern: "*" }),
    ];
    await using _ = await serve((request) => {
      const answers = toolAnswers(request);
      return answers.length === 0
        ? { toolCalls, usage: tokens(1000, 100) }
        : { content: answers.join("\n"), usage: tokens(2000, 200) };
    }, provider);
    const { result, usage } = await run(graphOf({ a: reader({ output: "report" }) }));
    expect(String(result?.report).split("\n")).toEqual([
      "src/cart.ts:1:// The café's cart",
      "src/cart.ts:2:export const Total = 1;",
      "2\texport const Total = 1;",
      "Error: you have no tool of that name.",
    ]);
    expect(usage).toMatchObject({ inputTokens: 3000, outputTokens: 300, turns: 2, costUsd: 0.009 });
  });

  it("waits as long as a 429 asks, without spending an attempt", async () => {
    const times: number[] = [];
    await using _ = await serve(
      () =>
        times.push(Date.now()) === 1
          ? { error: { message: "Slow down" }, status: 429, retryAfter: 3 }
          : { content: "ok" },
      provider,
    );
    expect(await run(graphOf({ a: agent() }))).toMatchObject({ status: "completed", nodeRuns: 1 });
    // Longer than the two seconds that it would have waited unasked.
    expect(Number(times[1]) - Number(times[0])).toBeGreaterThan(2900);
  });

  it("retries a reply that was cut, and says why", async () => {
    await using _ = await serve(({ messages }) => {
      const isRetry = String(messages.at(-1)?.content).includes("cut short");
      return isRetry ? { content: "Whole" } : { content: "Ha", finishReason: "length" };
    }, provider);
    const { history } = await run(
      graphOf({ a: agent({ retry: { maxAttempts: 2, backoffMs: 20 } }) }),
    );
    expect(history).toMatchObject([{ error: { code: "OUTPUT_CUT" } }, { output: "Whole" }]);
  });

  it("takes neither half an answer nor a redirect", async () => {
    await using elsewhere = await MockModel.start(() => ({ content: "ok" }));
    let requests = 0;
    await using server = createServer((request, response) => {
      if (++requests > 1)
        return response.writeHead(307, { location: elsewhere.server.url + request.url }).end();
      response.writeHead(200, { "content-type": "application/json", "content-length": 500 });
      response.write('{"choices": [', () => response.destroy());
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const base_url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
    await team.maintainer.http("PATCH R/settings", {
      model: { ...elsewhere.settings(provider), base_url },
    });
    const { history } = await run(graphOf({ a: agent({ retry: { maxAttempts: 2 } }) }));
    expect(history.map(({ error }) => error?.code)).toEqual(["PROVIDER_ERROR", "PROVIDER_ERROR"]);
    expect([history[1]?.error?.message, elsewhere.calls]).toEqual([
      expect.stringContaining("307"),
      [],
    ]);
  });

  it("does not retry a context overflow", async () => {
    const message =
      provider === "anthropic"
        ? "prompt is too long: 9 tokens > 8 maximum"
        : "This model's maximum context length is 8 tokens.";
    await using model = await serve(
      () => ({ error: { message, type: "invalid_request_error" }, status: 400 }),
      provider,
    );
    const { error } = await run(graphOf({ a: agent({ retry: { maxAttempts: 3 } }) }));
    expect([error?.code, model.calls]).toEqual(["CONTEXT_OVERFLOW", ["a"]]);
  });

  it("fails an attempt when the server keeps failing, and keeps the key out of the message", async () => {
    await using model = await serve(
      () => ({ error: { message: "No luck with own-key" }, status: 503 }),
      provider,
    );
    const { error } = await run(graphOf({ a: agent() }));
    expect(error).toEqual({
      code: "PROVIDER_ERROR",
      message: "a: The model's provider failed with 503: No luck with [key]",
    });
    expect(model.calls).toHaveLength(3);
  });
});

describe("a hosted run", () => {
  it.each([
    ["the node's maxTurns", { maxTurns: 2 }, {}, "NODE_MAX_TURNS", 2],
    ["the node's maxTokens", { maxTokens: 200 }, {}, "NODE_MAX_TOKENS", 3],
    ["the graph's maxCostUsd", {}, { maxCostUsd: 0.0004 }, "MAX_COST", 3],
  ])("makes no call past %s", async (_, own, limits, code, calls) => {
    await using model = await serve(endless);
    const { error, usage } = await run(graphOf({ a: reader({ limits: own }) }, { limits }));
    expect([error?.code, model.calls.length, usage.turns]).toEqual([code, calls, calls]);
  });

  it("answers a turn's tool calls up to the limit, and tells the model of the rest", async () => {
    const toolCalls = Array.from({ length: MAX_TOOL_CALLS_A_TURN + 1 }, () => toolCall("ls", {}));
    await using _ = await serve((request) => {
      const answers = toolAnswers(request);
      return answers.length === 0 ? { toolCalls } : { content: answers.slice(-2).join(" ") };
    });
    const { history } = await run(graphOf({ a: reader() }));
    expect(history[0]?.output).toBe("src/ Error: call at most 32 tools at once.");
  });

  it.each([
    [4, "completed", undefined],
    [5, "failed", "CONTEXT_OVERFLOW"],
  ])("with %i turns of nearly 1 MiB in its conversation is %s", async (turns, status, code) => {
    await using _ = await serve((request) =>
      toolAnswers(request).length < turns
        ? { content: "x".repeat(MIB - 1000), toolCalls: [toolCall("ls", {})], usage: tokens(1, 1) }
        : { content: "Done", usage: tokens(1, 1) },
    );
    const ended = await run(graphOf({ a: reader() }));
    expect([ended.status, ended.error?.code]).toEqual([status, code]);
  });

  it("lets one node go on while another's call hangs, until that times out", async () => {
    const release = Promise.withResolvers<{ content: string }>();
    await using _ = await serve((request, node) => {
      if (node === "slow") return release.promise;
      return toolAnswers(request).length < 2 ? endless(request, node) : { content: "ok" };
    });
    const nodes = { slow: agent(), quick: reader() };
    const id = await start(team.agent, graphOf(nodes, { entry: ["slow", "quick"] }), hosted);
    await until(team.agent, id, ({ history }) => history.length === 1);
    expect((await run(graphOf({ slow: agent({ limits: { timeoutMs: 50 } }) }))).error?.code).toBe(
      "NODE_TIMEOUT",
    );
    expect((await run(graphOf({ slow: agent() }, { limits: { timeoutMs: 50 } }))).error?.code).toBe(
      "TIMEOUT",
    );
    release.resolve({ content: "late" });
    expect((await settled(team.agent, id)).status).toBe("completed");
  });

  it("cancelled in mid-call makes no other, counts that one, and can use it on resuming", async () => {
    const [called, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    await using model = await serve(async (_, node) => {
      called.resolve();
      await release.promise;
      return { content: `By ${node}`, usage: tokens(7, 0) };
    });
    const nodes = { a: agent({ purpose: "reviewer" }), b: agent() };
    const graph = graphOf(nodes, { edges: [{ from: "a", to: "b" }] });
    const params = { id: await start(team.agent, graph, hosted) };
    await called.promise;
    await team.agent.client.cancelRun({ params });
    release.resolve();
    const cancelled = await until(team.agent, params.id, ({ usage }) => usage.inputTokens === 7);
    expect([cancelled.status, model.calls]).toEqual(["cancelled", ["a"]]);

    await team.agent.client.resumeRun({ params });
    const { status, trust } = await settled(team.agent, params.id);
    expect([status, trust, model.calls]).toEqual(["completed", "ci", ["a", "b"]]);
  });

  it("takes no answer for a lease that was read from the log", async () => {
    const [called, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    await using _ = await serve(async () => {
      called.resolve();
      await release.promise;
      return { content: "By the model" };
    });
    const id = await start(team.agent, graphOf({ a: agent() }), hosted);
    await called.promise;
    const log = await allPages((cursor) => team.agent.client.readLog({ query: { cursor } }));
    const { lease } = JSON.parse(log.items.findLast(({ type }) => type === "run.claimed").data);
    const { body } = await team.agent.http(`POST R/runs/${id}/claims/${lease}`, { output: "Mine" });
    release.resolve();
    expect(body.code).toBe("run-hosted");
    expect((await settled(team.agent, id)).history[0]?.output).toBe("By the model");
  });

  it("cannot be claimed, and is refused what it could not finish", async () => {
    await using _ = await serve(() => ({ content: "ok" }));
    const { id } = await run(graphOf({ a: agent() }));
    expect((await team.agent.http(`POST R/runs/${id}/claims`)).body.code).toBe("run-hosted");

    const refusal = async (node: object, fields = {}, member = team.agent) => {
      const body = {
        graph: graphOf({ a: node }),
        ...hosted,
        interactive: true,
        confirm: true,
        ...fields,
      };
      return (await member.http("POST R/runs", body)).body.code;
    };
    expect(await refusal({ type: "agent", prompt: "Edit" })).toBe("tools-unsupported");
    expect(await refusal(agent({ model: "constructor" }))).toBe("price-missing");
    expect(await refusal(reader(), { commit: undefined })).toBe("commit-required");
    expect(await refusal(reader(), { commit: "1".repeat(40) })).toBe("objects-missing");
    expect(await refusal(agent(), {}, (await createTeam()).agent)).toBe("model-not-configured");
  });
});

it("sends the deployment's key to the deployment's URL alone, at the deployment's price", async () => {
  const script = () => ({ content: "ok", usage: tokens(1_000_000, 0) });
  await using ours = await MockModel.start(script);
  await using theirs = await MockModel.start(script);
  await using service = await Service.start({
    PROOFHOUSE_MODEL_PROVIDER: "openai-compatible",
    PROOFHOUSE_MODEL_URL: ours.settings().base_url,
    PROOFHOUSE_MODEL: "mock",
    PROOFHOUSE_MODEL_KEY: "deployment-key",
    PROOFHOUSE_MODEL_PRICES: JSON.stringify(PRICES),
  });
  const { agent: member, maintainer } = await createTeam({ url: service.url });
  async function runWith(model: object) {
    await maintainer.http("PATCH R/settings", { model });
    return settled(member, await start(member, graphOf({ a: agent() }), { executor: "hosted" }));
  }
  expect((await runWith({ prices: { mock: { input: 0, output: 0 } } })).usage.costUsd).toBe(2);
  expect((await runWith(theirs.settings())).status).toBe("completed");
  const sentKey = ({ server }: MockModel) =>
    server.getRequests().map(({ headers }) => "authorization" in headers);
  expect([sentKey(ours), sentKey(theirs)]).toEqual([[true], [false]]);
});
