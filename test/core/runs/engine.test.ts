import { describe, expect, it } from "vitest";
import { NO_USAGE } from "../../../src/core/models/usage.ts";
import { advance, openSlots, resume } from "../../../src/core/runs/engine/engine.ts";
import { halfSatisfied, linksOf } from "../../../src/core/runs/engine/schedule.ts";
import { answerError, interruptOf } from "../../../src/core/runs/offer.ts";
import { resultOf } from "../../../src/core/runs/result.ts";
import { agent, begin, FAILS, graphOf, play, set, stepsOf } from "../../support/graphs.ts";

const noop = (path: string) => set({ path, value: true });
const chain = (...ids: string[]) => ids.slice(1).map((to, index) => ({ from: ids[index], to }));

describe("a step", () => {
  it("runs its nodes on the same state, and commits in schedule order", () => {
    const node = agent({ prompt: "Seen: {{list}}.", output: "list" });
    const graph = graphOf(
      { a: node, b: node, c: node },
      { entry: ["b", "c", "a"], reducers: { list: "append" } },
    );
    const run = play(
      begin(graph),
      (slot, { prompt }) => `${slot.nodeId} ${prompt}`,
      (count) => count - 1,
    );
    expect(run.state.list).toEqual(["b Seen: .", "c Seen: .", "a Seen: ."]);
  });

  it("opens no more than maxConcurrency at once", () => {
    const graph = graphOf(
      { a: agent(), b: agent(), c: agent() },
      { entry: ["a", "b", "c"], limits: { maxConcurrency: 2 } },
    );
    expect(openSlots(advance(begin(graph), [], 0)).map(({ nodeId }) => nodeId)).toEqual(["a", "b"]);
  });

  it("schedules a route's choice and the edges, each node once", () => {
    const nodes = { a: noop("a"), b: noop("b"), c: noop("c"), d: noop("d") };
    const when = { path: "a", op: "truthy" };
    const routes = [
      {
        from: "a",
        cases: [
          { when, to: ["c", "b", "__end__"] },
          { when, to: "d" },
        ],
        default: "d",
      },
    ];
    const run = play(begin(graphOf(nodes, { routes, edges: chain("a", "b") })));
    expect(run.history.map(({ nodeId }) => nodeId)).toEqual(["a", "c", "b"]);
  });

  it("puts the caller's input under input and nowhere else", () => {
    const graph = graphOf({ a: agent() }, { initialState: { input: { a: 1, b: 1 }, limit: 3 } });
    const { state } = begin(graph, JSON.parse('{"b": 2, "limit": 9, "__proto__": {"x": 1}}'));
    expect(JSON.stringify(state)).toBe(
      '{"input":{"a":1,"b":2,"limit":9,"__proto__":{"x":1}},"limit":3}',
    );
    expect(Object.hasOwn(Object.prototype, "x")).toBe(false);
  });

  it("lets a set node read only the state as the step began", () => {
    const swap = set(
      { path: "x", from: "y" },
      { path: "y", from: "x" },
      { path: "t", template: "{{ x }}{{gone}}" },
      { path: "z", mode: "unset" },
      { path: "n", value: null },
    );
    const run = play(begin(graphOf({ swap }, { initialState: { x: 1, y: null, z: 3 } })));
    expect(run.state).toEqual({ input: {}, x: null, y: 1, t: "1", n: null });
  });

  it("fails a set node whose from is missing, even if objects inherit that name", () => {
    const run = play(begin(graphOf({ a: set({ path: "x", from: "input.toString" }) })));
    expect(run.error?.code).toBe("SET_NODE_ERROR");
  });
});

describe("reducers", () => {
  const both = (
    reducer: string | undefined,
    before: unknown,
    a: unknown,
    b: unknown,
    second = {},
  ) => {
    const nodes = { a: set({ path: "x", value: a }), b: set({ path: "x", value: b, ...second }) };
    return play(
      begin(
        graphOf(nodes, {
          entry: ["a", "b"],
          initialState: { x: before },
          reducers: reducer && { x: reducer },
        }),
      ),
    );
  };

  it.each([
    ["replace", 1, 2, 3, 3],
    ["append", [1], [2], 3, [1, [2], 3]],
    ["append", "one", 2, 3, ["one", 2, 3]],
    ["concat", [1], [2, [3]], 4, [1, 2, [3], 4]],
    ["collect", [1], 2, 3, [2, 3]],
    ["merge", { a: { b: 1 } }, { a: { c: 2 } }, { d: 3 }, { a: { b: 1, c: 2 }, d: 3 }],
    ["sum", undefined, 2, 3, 5],
    ["min", 1, 2, 3, 1],
    ["max", undefined, -2, -3, -2],
  ])("%s over %j", (reducer, before, a, b, expected) => {
    expect(both(reducer, before, a, b).state.x).toEqual(expected);
  });

  it.each([
    ["no reducer", undefined, 2, {}, "STATE_CONFLICT"],
    ["an overwrite beside another write", "sum", 2, { mode: "overwrite" }, "STATE_CONFLICT"],
    ["a parent and its child", "sum", 2, { path: "x.y" }, "STATE_CONFLICT"],
    ["a sum of text", "sum", "2", {}, "STATE_WRITE"],
    ["a merge of numbers", "merge", 2, {}, "STATE_WRITE"],
  ])("commit nothing for %s", (_, reducer, b, second, code) => {
    expect(both(reducer, 0, 1, b, second)).toMatchObject({ error: { code }, state: { x: 0 } });
  });
});

describe("a barrier", () => {
  const nodes = {
    a: agent({ onError: { strategy: "continue" } }),
    b: agent(),
    c: agent(),
    join: agent(),
  };
  const barrier = { from: ["a", "c"], to: "join" };

  it("waits across steps, and takes a handled failure as a completion", () => {
    const graph = graphOf(nodes, { entry: ["a", "b"], edges: [...chain("b", "c"), barrier] });
    expect(stepsOf(play(begin(graph), ({ nodeId }) => (nodeId === "a" ? FAILS : "ok")))).toEqual([
      "a b",
      "c",
      "join",
    ]);
  });

  it("does not guard its target, and says when it is left half satisfied", () => {
    const run = play(begin(graphOf(nodes, { edges: [barrier, ...chain("a", "join")] })));
    expect(stepsOf(run)).toEqual(["a", "join"]);
    expect(halfSatisfied(linksOf(run.graph), run.barriers)).toEqual([
      "The barrier before join was still waiting for c.",
    ]);
  });
});

describe("a failure", () => {
  const retry = { maxAttempts: 3, backoffMs: 100 };

  it("is retried after a growing pause, and the retry is told why", () => {
    const seen: [number, string][] = [];
    const run = play(begin(graphOf({ a: agent({ retry }) })), ({ open, attempts }, { prompt }) => {
      seen.push([open.backoffMs, prompt]);
      return [FAILS, " \n", "fine"][attempts - 1] as string;
    });
    expect(run).toMatchObject({ status: "completed", nodeRuns: 3 });
    expect(seen).toEqual([
      [0, "Do it."],
      [100, expect.stringContaining("It broke.")],
      [200, expect.stringContaining("empty")],
    ]);
  });

  it("takes its error route alone", () => {
    const nodes = {
      a: agent({ retry, onError: { strategy: "route", to: "c" } }),
      b: noop("b"),
      c: noop("c"),
    };
    const run = play(begin(graphOf(nodes, { edges: chain("a", "b") })), () => FAILS);
    expect(stepsOf(run)).toEqual(["a a a", "c"]);
    expect(run.state.errors).toEqual({
      a: { message: "It broke.", code: "AGENT_FAILED", retryable: true, attempts: 3 },
    });
  });

  it.each([
    [{ response: { maxBytes: 3 } }, { reply: "éé" }, "OUTPUT_LIMIT"],
    [
      { limits: { maxTokens: 9 } },
      { usage: { inputTokens: 5, outputTokens: 5 } },
      "NODE_MAX_TOKENS",
    ],
    [{ limits: { maxCostUsd: 1 } }, { usage: { costUsd: 1.01 } }, "NODE_MAX_COST"],
    [{ limits: { maxTurns: 1 } }, { usage: { turns: 2 } }, "NODE_MAX_TURNS"],
    [{ limits: { maxPromptBytes: 5 } }, {}, "NODE_MAX_PROMPT_BYTES"],
  ])("past the node's %j goes to onError with no retry", (fields, scripted, code) => {
    const graph = graphOf({ a: agent({ retry, onError: { strategy: "continue" }, ...fields }) });
    const run = play(begin(graph), () => ({ reply: "ok", ...scripted }));
    expect(run).toMatchObject({
      status: "completed",
      nodeRuns: 1,
      state: { errors: { a: { code } } },
    });
  });

  it("is all that a resumed run repeats", () => {
    const graph = graphOf({ a: agent(), b: agent() }, { entry: ["a", "b"] });
    const failed = play(begin(graph), ({ nodeId }) => (nodeId === "a" ? FAILS : "first"));
    expect(failed.error).toEqual({ code: "AGENT_FAILED", message: "a: It broke." });
    const run = play(resume(failed, [], failed.limits), () => "second");
    expect(run).toMatchObject({
      step: 1,
      nodeRuns: 3,
      state: { outputs: { a: "second", b: "first" } },
    });
  });
});

describe("a human node", () => {
  const ask = {
    type: "human",
    kind: "select",
    options: ["red", "blue"],
    prompt: "For {{input.task}}?",
  };

  it("asks once the rest of its step is done", () => {
    const started = advance(
      begin(graphOf({ ask, a: agent() }, { entry: ["ask", "a"] }), { task: "x" }),
      [],
      0,
    );
    expect(interruptOf(started)).toBeUndefined();
    const report = {
      attemptId: "1-2-1",
      from: 0,
      to: 0,
      usage: NO_USAGE,
      outcome: { reply: "ok" },
    };
    expect(interruptOf(advance(started, [report], 0))).toMatchObject({
      nodeId: "ask",
      prompt: "For x?",
    });
  });

  it.each([
    ["select", "red", "Red"],
    ["confirm", false, "no"],
    ["input", "0", " "],
  ] as const)("of kind %s takes %j and not %j", (kind, good, bad) => {
    const interrupt = { ...ask, kind, id: "1", nodeId: "ask", pause: false };
    expect([answerError(interrupt, good), answerError(interrupt, bad)]).toEqual([
      undefined,
      expect.any(String),
    ]);
  });
});

it.each([
  [["a.b", "gone"], { a: { b: 1, c: 2 } }, { a: { b: 1 } }],
  [undefined, { result: 1, report: 2 }, { result: 1 }],
  [undefined, { report: 2, outputs: { a: 1 } }, { report: 2 }],
  [undefined, { outputs: { a: 1 } }, { outputs: { a: 1 } }],
  [undefined, { outputs: { a: 1, b: 2 } }, {}],
])("the result for paths %j of %j", (paths, state, expected) => {
  expect(resultOf(begin(graphOf({ a: agent() }, { result: { paths } })).graph, state)).toEqual(
    expected,
  );
});
