import { listOf } from "../lists.ts";
import { linksOf } from "./engine/schedule.ts";
import type { Condition } from "./format/condition.ts";
import type { Graph } from "./format/graph.ts";
import { END, type GraphNode } from "./format/node.ts";

const SHAPES: Record<GraphNode["type"], [open: string, close: string]> = {
  agent: ["[", "]"],
  set: ["(", ")"],
  human: ["[/", "/]"],
  verify: ["{{", "}}"],
  review: ["[[", "]]"],
  brief: ["[(", ")]"],
};

/** The graph as a Mermaid flowchart. A graph's own words appear only inside quoted labels. */
export function drawGraph(graph: Graph): string {
  const nodes = Object.entries(graph.nodes);
  const names = new Map(nodes.map(([id], index) => [id, `n${index}`])).set(END, "finish((end))");
  const lines = nodes.map(([id, { type }]) => `${names.get(id)}${SHAPES[type].join(quote(id))}`);
  const link = (from: string | undefined, arrow: string, to: string | string[] = []): void => {
    for (const id of listOf(to)) lines.push(`${from} ${arrow} ${names.get(id)}`);
  };

  const { edges, barriers, routes } = linksOf(graph);
  link("start((start))", "-->", graph.entry);
  for (const [from, to] of edges) link(names.get(from), "-->", to);
  for (const [index, { from, to }] of barriers.entries()) {
    for (const id of from) lines.push(`${names.get(id)} --> all${index}{all}`);
    link(`all${index}`, "-->", to);
  }
  for (const [from, route] of routes) {
    for (const { when, to } of route.cases) {
      link(names.get(from), `-->|${quote(describe(when))}|`, to);
    }
    link(names.get(from), "-->|otherwise|", route.default);
  }
  for (const [id, { onError }] of nodes) link(names.get(id), "-.->|on error|", onError.to);
  return ["flowchart TD", ...lines].join("\n  ");
}

export function describe({ all, any, not, path, op, value, valueFrom }: Condition): string {
  const nested = (part: Condition): string =>
    part.all || part.any ? `(${describe(part)})` : describe(part);
  if (all) return all.map(nested).join(" and ");
  if (any) return any.map(nested).join(" or ");
  if (not) return `not ${nested(not)}`;
  return `${path} ${op} ${valueFrom ?? JSON.stringify(value) ?? ""}`.trimEnd();
}

function quote(text: string): string {
  return `"${text.replace(/[^\p{L}\p{N} _.()-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
}
