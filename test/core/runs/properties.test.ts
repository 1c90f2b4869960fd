import fc from "fast-check";
import { expect, it } from "vitest";
import { sha256Hex } from "../../../src/core/digest.ts";
import { checkGraph } from "../../../src/core/runs/check/check.ts";
import { jsonBytes } from "../../../src/core/runs/values.ts";
import { agent, begin, FAILS, graphOf, play, type Script } from "../../support/graphs.ts";

const IDS = ["a", "b", "c", "d", "e"];
const id = fc.constantFrom(...IDS);
const ids = fc.uniqueArray(id, { minLength: 1, maxLength: 3 });
const targets = fc.uniqueArray(fc.constantFrom(...IDS, "__end__"), { minLength: 1, maxLength: 2 });
const path = fc.constantFrom(
  "count",
  "count",
  "list",
  "last",
  "box",
  "box.n",
  "outputs.a",
  "errors.b",
);
const small = fc.integer({ min: 0, max: 3 });

const onError = fc.oneof(
  fc.constantFrom({}, { strategy: "continue" }, { strategy: "continue", output: "last" }),
  fc.record({ strategy: fc.constant("route"), to: targets }),
);
const assignment = fc.oneof(
  { weight: 3, arbitrary: fc.constant({ path: "count", value: 1 }) },
  fc.record({
    path,
    value: fc.oneof(small, fc.record({ n: small })),
    mode: fc.constantFrom("reduce", "overwrite"),
  }),
  fc.record({ path, from: path }),
  fc.record({ path, mode: fc.constant("unset") }),
);
const node = fc.oneof(
  {
    weight: 3,
    arbitrary: fc
      .record({
        onError,
        output: fc.constantFrom(undefined, undefined, "list", "last", "count"),
        retry: fc.record({ maxAttempts: fc.integer({ min: 1, max: 3 }) }),
        context: fc.constantFrom({}, { mode: "thread", threadKey: "t" }, { mode: "shared" }),
        response: fc.constant({ format: "json" }),
        reads: fc.constant(["list", "last"]),
      })
      .map(agent),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      type: fc.constant("set"),
      onError,
      assign: fc.array(assignment, { minLength: 1, maxLength: 2 }),
    }),
  },
  fc.constant({ type: "human", prompt: "Which?" }),
);
const leaf = fc.oneof(
  fc.record({
    path,
    op: fc.constantFrom("eq", "ne", "lt", "gte", "exists", "truthy"),
    value: small,
  }),
  fc.record({ path, op: fc.constantFrom("lt", "eq"), valueFrom: path }),
);
const when = fc.oneof(
  leaf,
  fc.record({ not: leaf }),
  fc.record({ all: fc.tuple(leaf, leaf) }),
  fc.record({ any: fc.tuple(leaf, leaf) }),
);
const route = fc.record({
  from: id,
  cases: fc.array(fc.record({ when, to: targets }), { minLength: 1, maxLength: 2 }),
  default: fc.option(targets, { nil: undefined }),
});

const graphs = fc
  .record({
    nodes: fc.record(Object.fromEntries(IDS.map((key) => [key, node]))),
    entry: ids,
    edges: fc.array(fc.record({ from: fc.oneof(id, ids), to: targets }), { maxLength: 3 }),
    routes: fc.uniqueArray(route, { maxLength: 3, selector: ({ from }) => from }),
    limits: fc.record({
      maxSteps: fc.integer({ min: 1, max: 20 }),
      maxNodeRuns: fc.integer({ min: 1, max: 50 }),
      maxConcurrency: fc.integer({ min: 1, max: 4 }),
      maxTokens: fc.integer({ min: 5, max: 80 }),
      maxStateBytes: fc.integer({ min: 100, max: 3000 }),
    }),
  })
  .map(({ nodes, ...rest }) =>
    graphOf(nodes, {
      ...rest,
      initialState: { count: 0 },
      reducers: { count: "sum", list: "append", last: "replace" },
    }),
  );

/** Replies depend on all that the node was given, so any leak between parallel nodes shows. */
function replies(seed: number): Script {
  return ({ open }, assignment) => {
    const roll = Number.parseInt(
      sha256Hex(JSON.stringify([seed, open.id, assignment])).slice(0, 2),
      16,
    );
    if (!assignment) return { value: roll % 4 };
    if (roll < 30) return FAILS;
    return { reply: roll < 60 ? "junk" : String(roll % 4), usage: { outputTokens: roll % 3 } };
  };
}

it("ends any run within its limits and its worst case, whatever order nodes finish in", () => {
  const seen = { completed: 0, bounded: 0, tight: 0 };
  const property = fc.property(
    graphs,
    fc.nat(),
    fc.infiniteStream(fc.nat()),
    (graph, seed, picks) => {
      const run = play(begin(graph), replies(seed));
      const { worstCase } = checkGraph(graph);
      expect(run.step).toBeLessThanOrEqual(Math.min(run.limits.maxSteps, worstCase?.steps ?? 0));
      expect(run.nodeRuns).toBeLessThanOrEqual(
        Math.min(run.limits.maxNodeRuns, worstCase?.nodeRuns ?? 0),
      );
      expect(JSON.stringify(run.state).length).toBeLessThanOrEqual(run.limits.maxStateBytes);
      if (run.status === "completed")
        expect(run.usage.outputTokens).toBeLessThanOrEqual(run.limits.maxTokens);

      const shuffled = play(begin(graph), replies(seed), (count) => picks.next().value % count);
      expect(JSON.stringify([shuffled.status, shuffled.state])).toBe(
        JSON.stringify([run.status, run.state]),
      );

      seen.completed += Number(run.status === "completed");
      seen.bounded += Number(worstCase?.bounded);
      seen.tight += Number(worstCase?.bounded && run.step > 1 && run.step === worstCase.steps);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 400 });
  // Or the property would hold of graphs that all fail at once.
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(15);
});

it("measures any value as JSON.stringify does", () => {
  const property = fc.property(fc.jsonValue(), (value) => {
    expect(jsonBytes(value, Infinity)).toBe(Buffer.byteLength(JSON.stringify(value)));
  });
  fc.assert(property, { seed: 4 });
});
