import { expect, test } from "vitest";
import { graphSchema } from "../../../../src/core/runs/format/graph.ts";
import {
  arrowsOf,
  layOut,
  MAX_DRAWN_ARROWS,
  MAX_DRAWN_NODES,
} from "../../../../src/worker/surfaces/dashboard/runs/graph-layout.ts";
import {
  pathTaken,
  wasFollowed,
} from "../../../../src/worker/surfaces/dashboard/runs/path-taken.ts";

const agent = { type: "agent", prompt: "Go" };
const graph = graphSchema.parse({
  schemaVersion: 2,
  name: "loop",
  entry: ["a", "b"],
  nodes: {
    a: agent,
    b: agent,
    write: { ...agent, onError: { strategy: "route", to: "end" } },
    end: agent,
  },
  edges: [{ from: ["a", "b"], to: "write" }],
  routes: [
    {
      from: "write",
      cases: [{ when: { path: "again", op: "truthy" }, to: "write" }],
      default: "end",
    },
  ],
});

/** Each step is its nodes' names; `!` marks a failed attempt. */
function followed(steps: string[], open: string[] = []) {
  const history = steps.flatMap((nodes, at) =>
    nodes.split(" ").map((node) => ({
      step: at + 1,
      nodeId: node.replace("!", ""),
      status: node.endsWith("!") ? "failed" : "completed",
    })),
  );
  const run = {
    graph,
    history,
    status: "running",
    step: steps.length + 1,
    open: open.map((nodeId) => ({ nodeId })),
  };
  const arrows = arrowsOf(graph).filter((arrow) => wasFollowed(pathTaken(run), run, arrow));
  return arrows
    .map(({ from, to, kind }) => `${from}${kind === "error" ? "!" : ">"}${to}`)
    .join(" ");
}

test.each([
  [[], ["a", "b"], ">a >b"],
  [["a b"], ["write"], ">a >b a>write b>write"],
  [["a b", "write", "write"], [], ">a >b a>write b>write write>write"],
  [["a b", "write!", "end"], [], ">a >b a>write b>write write!end"],
  [["a b", "write! write", "end"], [], ">a >b a>write b>write write>end"],
])("after %j, with %j open, the arrows followed are %s", (steps, open, arrows) => {
  expect(followed(steps, open)).toBe(arrows);
});

test("a graph is drawn up to its limits, whatever its nodes are called", () => {
  const names = (count: number) => [
    "toString",
    "length",
    ...Array.from({ length: count - 2 }, (_, at) => `${at}`),
  ];
  const arrows = (count: number) =>
    Array(count).fill({ from: "toString", to: "length", kind: "next" });
  expect(layOut(names(MAX_DRAWN_NODES), arrows(MAX_DRAWN_ARROWS))?.lines).toHaveLength(
    MAX_DRAWN_ARROWS,
  );
  expect(layOut(names(MAX_DRAWN_NODES + 1), [])).toBeUndefined();
  expect(layOut(names(2), arrows(MAX_DRAWN_ARROWS + 1))).toBeUndefined();
});
