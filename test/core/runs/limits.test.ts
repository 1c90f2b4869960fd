import { describe, expect, it } from "vitest";
import { NO_USAGE } from "../../../src/core/models/usage.ts";
import { activeMs, advance, resume } from "../../../src/core/runs/engine/engine.ts";
import {
  MAX_HISTORY_BYTES,
  MAX_REPLY_BYTES,
  MAX_THREAD_BYTES,
  resolveLimits,
} from "../../../src/core/runs/limits.ts";
import { offersOf } from "../../../src/core/runs/offer.ts";
import { agent, begin, graphOf, play, set } from "../../support/graphs.ts";

const chain = (...ids: string[]) => ids.slice(1).map((to, index) => ({ from: ids[index], to }));
const loop = (limits: object) => graphOf({ a: agent() }, { edges: chain("a", "a"), limits });

describe("a run's limits", () => {
  const twice = (limits: object) =>
    graphOf({ a: agent(), b: agent() }, { edges: chain("a", "b"), limits });
  const script = ({ nodeId }: { nodeId: string }) => ({
    reply: "draft",
    ms: 10,
    usage: { costUsd: nodeId === "a" ? 0.1 : 0.2, outputTokens: 5 },
  });

  it.each([
    ["maxSteps", 2, 1, "MAX_STEPS"],
    ["maxNodeRuns", 2, 1, "MAX_NODE_RUNS"],
    ["maxCostUsd", 0.3, 0.29, "MAX_COST"],
    ["maxTokens", 10, 9, "MAX_TOKENS"],
    ["timeoutMs", 20, 19, "TIMEOUT"],
    ["maxStateBytes", 48, 47, "MAX_STATE_BYTES"],
  ])("allow %s to be reached, and past it keep the last commit", (name, exact, under, code) => {
    expect(play(begin(twice({ [name]: exact })), script).status).toBe("completed");
    const run = play(begin(twice({ [name]: under })), script);
    expect([run.error?.code, run.state.outputs]).toEqual([code, { a: "draft" }]);
    expect(play(resume(run, [], resolveLimits({})), script)).toMatchObject({
      status: "completed",
      nodeRuns: 2,
    });
  });

  it("hold a path to its own size", () => {
    const graph = graphOf(
      { a: agent() },
      { statePolicy: { paths: { "outputs.a": { maxBytes: 5 } } } },
    );
    expect(play(begin(graph), () => "abc").status).toBe("completed");
    expect(play(begin(graph), () => "abcd").error?.code).toBe("MAX_STATE_BYTES");
  });

  it("end the run at a prompt that is too large, whatever onError says", () => {
    const graph = graphOf(
      { a: agent({ onError: { strategy: "continue" } }) },
      { limits: { maxPromptBytes: 10 } },
    );
    expect(play(begin(graph)).error?.code).toBe("MAX_PROMPT_BYTES");
  });

  it("stop a step that copies a large value a thousand times before it is spelled out", () => {
    const copies = Array.from({ length: 1000 }, (_, index) => ({
      path: `c${index}`,
      template: "{{input.big}}".repeat(2),
    }));
    expect(
      play(begin(graphOf({ a: set(...copies) }), { big: "x".repeat(1_000_000) })).error?.code,
    ).toBe("MAX_STATE_BYTES");
  });

  it("count time once when nodes overlap, and give an attempt no more than is left", () => {
    const graph = graphOf(
      { a: agent(), b: agent(), c: agent() },
      { entry: ["a", "b"], edges: chain("a", "c"), limits: { timeoutMs: 100 } },
    );
    const report = (attemptId: string, from: number, to: number) => ({
      attemptId,
      from,
      to,
      usage: NO_USAGE,
      outcome: { reply: "ok" },
    });
    const run = advance(
      advance(begin(graph), [], 0),
      [report("1-2-1", 5030, 5050), report("1-1-1", 5000, 5060)],
      9000,
    );
    expect([activeMs(run), offersOf(run)[0]?.timeoutMs]).toEqual([60, 41]);
  });

  it("cannot be raised past a ceiling", () => {
    expect(begin(loop({ maxSteps: 5000 })).limits.maxSteps).toBe(1000);
    expect(
      resolveLimits({ maxCostUsd: 50, maxSteps: 2 }, { maxCostUsd: 3, maxSteps: 9, maxTokens: 7 }),
    ).toMatchObject({ maxCostUsd: 3, maxSteps: 2, maxTokens: 7 });
  });
});

describe("what a run holds", () => {
  const response = { maxBytes: 5 * MAX_REPLY_BYTES };
  const twoReplies = (fields: object, first: number, second: number) => {
    const node = agent({ response, output: "x", ...fields });
    const graph = graphOf({ a: node, b: node }, { edges: chain("a", "b") });
    return play(begin(graph), ({ nodeId }) => "x".repeat(nodeId === "a" ? first : second));
  };

  it("takes a reply up to the service's limit, whatever the node allows", () => {
    const { history } = twoReplies({}, MAX_REPLY_BYTES, MAX_REPLY_BYTES + 1);
    expect(history.map(({ error }) => error?.code)).toEqual([undefined, "OUTPUT_LIMIT"]);
  });

  it.each([
    [0, 2],
    [1, 1],
  ])("with %i bytes too many, keeps %i outputs and exchanges", (over, kept) => {
    const quoted = MAX_HISTORY_BYTES / 2 - '""'.length;
    const { history } = twoReplies({}, quoted, quoted + over);
    expect(history.filter(({ output }) => output)).toHaveLength(kept);

    const prompted = MAX_THREAD_BYTES / 2 - "Do it.".length;
    const { exchanges } = twoReplies({ context: { mode: "thread" } }, prompted, prompted + over);
    expect(exchanges.map(({ thread }) => thread)).toEqual(["a", "b"].slice(-kept));
  });
});
