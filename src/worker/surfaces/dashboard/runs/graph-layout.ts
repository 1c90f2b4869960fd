import { Graph as Canvas, layout } from "@dagrejs/dagre";
import { Cache } from "../../../../core/cache.ts";
import { MIB } from "../../../../core/limits.ts";
import { listOf } from "../../../../core/lists.ts";
import { linksOf } from "../../../../core/runs/engine/schedule.ts";
import type { Graph } from "../../../../core/runs/format/graph.ts";
import { END } from "../../../../core/runs/format/node.ts";
import { describe } from "../../../../core/runs/mermaid.ts";
import { clipped } from "../ui/text.tsx";

/** Past these a picture is a tangle, and laying it out can take seconds. */
export const MAX_DRAWN_NODES = 60;
export const MAX_DRAWN_ARROWS = 100;
const DRAWN_PART_BYTES = 200;

/** No node can have this id, since ids are never blank. */
export const START = "";

export interface Arrow {
  from: string;
  to: string;
  kind: "next" | "barrier" | "error";
  /** The route's condition, if it has one. */
  when?: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  label: string;
  width: number;
  height: number;
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  /** One for each arrow, in their order. */
  lines: Point[][];
}

export function arrowsOf(graph: Graph): Arrow[] {
  const { edges, barriers, routes } = linksOf(graph);
  const arrows = new Map<string, Arrow>();
  function add(
    from: string,
    targets: string | string[] | undefined,
    kind: Arrow["kind"],
    when?: string,
  ): void {
    for (const to of listOf(targets)) {
      const key = JSON.stringify([from, to, kind]);
      const conditions = [arrows.get(key)?.when, when].filter(Boolean);
      arrows.set(key, { from, to, kind, when: conditions.join(", or ") || undefined });
    }
  }

  add(START, graph.entry, "next");
  for (const [from, to] of edges) add(from, to, "next");
  for (const { from, to } of barriers) {
    for (const id of from) add(id, to, "barrier");
  }
  for (const [from, route] of routes) {
    for (const { when, to } of route.cases) add(from, to, "next", describe(when));
    add(from, route.default, "next", "otherwise");
  }
  for (const [id, { onError }] of Object.entries(graph.nodes)) {
    add(id, onError.to, "error", "on error");
  }
  return [...arrows.values()].filter(({ to }) => to !== END);
}

/** A page that follows a run asks for the same drawing every second or two. */
const remembered = new Cache<Drawing>(MIB);

export function layOut(nodes: string[], arrows: Arrow[]): Drawing | undefined {
  if (nodes.length > MAX_DRAWN_NODES || arrows.length > MAX_DRAWN_ARROWS) return undefined;
  const key = JSON.stringify([nodes, arrows.map(({ from, to, kind }) => [from, to, kind])]);
  const weight = DRAWN_PART_BYTES * (nodes.length + arrows.length);
  return remembered.get(key) ?? remembered.set(key, place([START, ...nodes], arrows), weight);
}

function place(nodes: string[], arrows: Arrow[]): Drawing {
  const canvas = new Canvas({ multigraph: true });
  canvas.setGraph({ nodesep: 20, edgesep: 16, ranksep: 36, marginx: 8, marginy: 8 });
  // The library keeps names as an object's keys, so it gets positions and never a user's ids.
  const nameOf = (id: string): string => `n${nodes.indexOf(id)}`;
  for (const id of nodes) canvas.setNode(nameOf(id), sizeOf(id));
  for (const [position, { from, to, kind }] of arrows.entries()) {
    canvas.setEdge(nameOf(from), nameOf(to), { weight: kind === "error" ? 1 : 4 }, `a${position}`);
  }
  layout(canvas);

  const { width, height } = canvas.graph();
  return {
    width: Math.ceil(width),
    height: Math.ceil(height),
    boxes: new Map(nodes.map((id) => [id, canvas.node(nameOf(id))])),
    lines: arrows.map(({ from, to }, at) => canvas.edge(nameOf(from), nameOf(to), `a${at}`).points),
  };
}

function sizeOf(id: string): Omit<Box, "x" | "y"> {
  if (id === START) return { label: "", width: 12, height: 12 };
  const label = clipped(id, 28);
  // Labels are set in a fixed-width face. The rest is room for the icon and the count.
  return { label, width: Math.ceil(label.length * 7.3) + 62, height: 30 };
}
