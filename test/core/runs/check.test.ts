import { describe, expect, it } from "vitest";
import { builtInGraph } from "../../../src/core/runs/built-in.ts";
import { checkGraph, parseGraph } from "../../../src/core/runs/check/check.ts";
import {
  MAX_GRAPH_BYTES,
  MAX_GRAPH_LINKS,
  MAX_GRAPH_NODES,
} from "../../../src/core/runs/limits.ts";
import { drawGraph } from "../../../src/core/runs/mermaid.ts";
import { policyRefusal } from "../../../src/core/runs/policy.ts";
import { agent, graphOf, set } from "../../support/graphs.ts";

const found = (graph: unknown) =>
  checkGraph(graph).diagnostics.map(({ code, path }) => `${code} ${path}`);
const route = (from: string, when: object, to: unknown, otherwise?: string) => ({
  from,
  cases: [{ when, to }],
  default: otherwise,
});

describe("a malformed graph", () => {
  it("gets every diagnostic at once, each with its path", () => {
    const graph = graphOf(
      {
        a: agent({ promt: "x", retry: { maxAttempts: 0 }, output: "x.__proto__" }),
        b: agent({ tools: ["bash"], response: { schema: { type: "text", pattern: "(" } } }),
        c: { type: "tool" },
        d: { type: "human", kind: "select", prompt: "Which?" },
        e: set({ path: "x", value: 1, from: "y" }),
      },
      {
        colour: "red",
        edges: [
          { from: "a", to: ["b", "c", "d", "toString"] },
          { from: "ghost", to: "a" },
        ],
        routes: [
          route("a", { path: "x", op: "matches", value: "(" }, "nowhere"),
          route("a", { path: "x", op: "eq" }, "b"),
        ],
      },
    );
    expect(checkGraph(graph)).toMatchObject({ ok: false, worstCase: null });
    expect(found(graph).sort()).toEqual([
      "duplicate-route routes.1.from",
      "invalid colour",
      "invalid nodes.a.output",
      "invalid nodes.a.promt",
      "invalid nodes.a.retry.maxAttempts",
      "invalid nodes.b.response.schema",
      "invalid nodes.b.response.schema",
      "invalid nodes.b.tools",
      "invalid nodes.c.type",
      "invalid nodes.d.options",
      "invalid nodes.e.assign.0",
      "invalid routes.0.cases.0.when",
      "invalid routes.1.cases.0.when",
      "unknown-node edges.0.to",
      "unknown-node edges.1.from",
      "unknown-node routes.0.cases.0.to",
      "unreachable nodes.e",
    ]);
  });

  it.each([null, [], "graph", {}, { nodes: [], edges: 3, routes: [null] }])(
    "such as %j is refused",
    (graph) => {
      expect(checkGraph(graph).ok).toBe(false);
    },
  );

  it.each(["__proto__", "constructor", "__end__", ""])("cannot name a node %j", (id) => {
    expect(
      found(
        graphOf(
          Object.fromEntries([
            ["a", agent()],
            [id, agent()],
          ]),
        ),
      ),
    ).toContain(`invalid nodes.${id}`);
  });

  it("cannot hide a reserved key among its reducers", () => {
    expect(checkGraph(graphOf({ a: agent() }, { reducers: { "a.constructor": "sum" } })).ok).toBe(
      false,
    );
  });
});

describe("a well-formed graph is warned of", () => {
  const [a, b] = [agent({ output: "x" }), agent({ output: "x.y" })];
  const isDone = { path: "x", op: "eq", value: "done" };

  it.each([
    [
      "a path that nothing writes",
      graphOf({ a: agent({ output: "draft", prompt: "{{draft.text}} {{darft}} {{input.any}}" }) }),
      ["never-written nodes.a.prompt"],
    ],
    ["writes that collide", graphOf({ a, b }, { entry: ["a", "b"] }), ["write-collision nodes.b"]],
    [
      "writes that collide two steps after a fork",
      graphOf(
        { p: agent(), q: agent(), a, b },
        {
          entry: ["p", "q"],
          edges: [
            { from: "p", to: "a" },
            { from: "q", to: "b" },
          ],
        },
      ),
      ["write-collision nodes.b"],
    ],
    [
      "nothing, where a route keeps the writers apart",
      graphOf({ p: a, a, b }, { routes: [route("p", isDone, "a", "b")] }),
      [],
    ],
    [
      "a reviewer that is neither isolated nor read-only",
      graphOf({ a: agent({ purpose: "reviewer", readOnly: false, context: { mode: "thread" } }) }),
      ["reviewer-not-isolated nodes.a.context", "reviewer-not-read-only nodes.a.readOnly"],
    ],
    [
      "a retry that may repeat changes",
      graphOf({ a: { type: "agent", prompt: "x", retry: { maxAttempts: 2 } } }),
      ["retry-not-idempotent nodes.a.retry"],
    ],
    [
      "a loop with no exit",
      graphOf({ a }, { routes: [route("a", isDone, "a", "a")] }),
      ["endless-loop nodes.a"],
    ],
    [
      "a loop that only a reply ends",
      graphOf({ a }, { routes: [route("a", isDone, "__end__", "a")] }),
      ["unbounded routes"],
    ],
  ])("%s", (_, graph, expected) => {
    expect([checkGraph(graph).ok, found(graph)]).toEqual([true, expected]);
  });
});

describe("the worst case", () => {
  const rounds = (bound: object, limits = {}) =>
    graphOf(
      {
        a: agent({ retry: { maxAttempts: 2 }, limits: { maxCostUsd: 0.1 } }),
        count: set({ path: "n", value: 1 }),
      },
      {
        initialState: { most: 3, input: { most: 3 } },
        edges: [{ from: "a", to: "count" }],
        routes: [route("count", { path: "n", op: "lt", ...bound }, "a")],
        reducers: { n: "sum" },
        limits,
      },
    );

  it("follows a count of rounds", () => {
    const worstCase = { bounded: true, steps: 6, nodeRuns: 9, costUsd: 0.6, tokens: null };
    expect(checkGraph(rounds({ valueFrom: "most" }, { maxSteps: 6, maxNodeRuns: 9 }))).toEqual({
      ok: true,
      diagnostics: [],
      worstCase,
    });
    expect(found(rounds({ value: 3 }, { maxSteps: 5, maxNodeRuns: 8 }))).toEqual([
      "exceeds-limit limits.maxSteps",
      "exceeds-limit limits.maxNodeRuns",
    ]);
  });

  it("does not trust a bound that the caller's input can replace", () => {
    expect(checkGraph(rounds({ valueFrom: "input.most" })).worstCase).toMatchObject({
      bounded: false,
      steps: 32,
      nodeRuns: 128,
    });
  });

  it("gives the limits for a graph with too many paths to walk", () => {
    const forks = Array.from({ length: 60 }, (_, index) => `f${index}`);
    const nodes = Object.fromEntries(
      forks.flatMap((id) => [id, `${id}a`, `${id}b`]).map((id) => [id, agent()]),
    );
    const routes = forks.map((id) =>
      route(id, { path: `outputs.${id}`, op: "truthy" }, `${id}a`, `${id}b`),
    );
    expect(checkGraph(graphOf(nodes, { entry: forks, routes })).worstCase?.bounded).toBe(false);
  });

  it("of the built-in graph fits its limits", () => {
    const graph = parseGraph(builtInGraph("research-review"));
    const { costUsd, tokens } = checkGraph(graph).worstCase ?? {};
    expect(costUsd).toBeLessThanOrEqual(Number(graph.limits.maxCostUsd));
    expect(tokens).toBeLessThanOrEqual(Number(graph.limits.maxTokens));
    expect(checkGraph(builtInGraph("research-review"))).toMatchObject({
      diagnostics: [],
      worstCase: { bounded: true },
    });
  });
});

it("takes a graph at each size limit, and not past it", () => {
  const wide = (count: number) =>
    graphOf(
      Object.fromEntries(Array.from({ length: count }, (_, index) => [`n${index}`, agent()])),
    );
  const linked = (count: number) =>
    graphOf({ a: agent() }, { edges: Array(count - 1).fill({ from: "a", to: "__end__" }) });
  const bare = JSON.stringify(graphOf({ a: agent() }, { description: "" })).length;
  const long = (bytes: number) =>
    graphOf({ a: agent() }, { description: "x".repeat(bytes - bare) });
  for (const [make, limit] of [
    [wide, MAX_GRAPH_NODES],
    [linked, MAX_GRAPH_LINKS],
    [long, MAX_GRAPH_BYTES],
  ] as const) {
    expect([checkGraph(make(limit)).ok, found(make(limit + 1))]).toEqual([true, ["too-large "]]);
  }
});

it("draws a graph with its own words kept inside labels", () => {
  const odd = 'end"] --> <b>';
  const graph = graphOf(
    {
      a: agent({ onError: { strategy: "route", to: "__end__" } }),
      [odd]: set({ path: "x", value: 1 }),
    },
    {
      edges: [{ from: ["a", odd], to: "__end__" }],
      routes: [route("a", { path: "x", op: "eq", value: "|" }, odd, "a")],
    },
  );
  expect(drawGraph(parseGraph(graph)).split("\n  ")).toEqual([
    "flowchart TD",
    'n0["a"]',
    'n1("end#34;#93; --#62; #60;b#62;")',
    "start((start)) --> n0",
    "n0 --> all0{all}",
    "n1 --> all0{all}",
    "all0 --> finish((end))",
    'n0 -->|"x eq #34;#124;#34;"| n1',
    "n0 -->|otherwise| n0",
    "n0 -.->|on error| finish((end))",
  ]);
});

it.each([
  [{}, false, "caller", false, false, "interactive-required"],
  [{ allowNonInteractive: true }, false, "project", false, false, undefined],
  [{ allowNonInteractive: true }, true, "caller", false, true, "interactive-required"],
  [
    { allowNonInteractive: true, allowNonInteractiveMutations: true },
    true,
    "caller",
    false,
    false,
    undefined,
  ],
  [{}, false, "caller", true, false, undefined],
  [{}, false, "trusted-tip", true, false, "confirmation-required"],
  [{ confirmProjectGraph: false }, false, "project", true, false, undefined],
  [{}, true, "caller", true, false, "confirmation-required"],
  [{}, true, "project", true, true, undefined],
] as const)(
  "the policy %j, mutating %s, from %s, interactive %s, confirmed %s",
  (policy, mutating, origin, interactive, confirm, code) => {
    const graph = parseGraph(graphOf({ a: agent({ loadExtensions: mutating }) }, { policy }));
    expect(policyRefusal(graph, origin, { interactive, confirm })?.document.code).toBe(code);
  },
);
