import { listOf } from "../../lists.ts";
import { evaluate } from "../format/condition.ts";
import type { Graph, Route } from "../format/graph.ts";
import { END } from "../format/node.ts";
import type { Barriers } from "./run.ts";

interface Edge {
  from: string[];
  to: string[];
}

/** A graph's edges and routes, arranged for looking up what follows a node. */
export interface Links {
  routes: Map<string, Route>;
  edges: Map<string, string[]>;
  barriers: Edge[];
}

export function linksOf(graph: Graph): Links {
  const routes = new Map(graph.routes.map((route) => [route.from, route]));
  const links: Links = { routes, edges: new Map(), barriers: [] };
  for (const edge of graph.edges) {
    const from = [...new Set(listOf(edge.from))];
    const to = listOf(edge.to);
    const [source = ""] = from;
    if (from.length > 1) links.barriers.push({ from, to });
    else links.edges.set(source, [...listOf(links.edges.get(source)), ...to]);
  }
  return links;
}

/** The nodes that these targets start: each once, where it is first named. */
export function nodesAmong(targets: string | string[]): string[] {
  return [...new Set(listOf(targets))].filter((target) => target !== END);
}

/**
 * What a node can lead to: its route's choice, then its edges. A run has exactly one possibility;
 * an analysis that reads UNKNOWN values may have several.
 */
export function successors(links: Links, id: string, read: (path: string) => unknown): string[][] {
  const edges = listOf(links.edges.get(id));
  const route = links.routes.get(id);
  const possibilities: string[][] = [];
  for (const { when, to } of route?.cases ?? []) {
    const holds = evaluate(when, read);
    if (holds !== false) possibilities.push([...listOf(to), ...edges]);
    if (holds === true) return possibilities;
  }
  return [...possibilities, [...listOf(route?.default), ...edges]];
}

export function emptyBarriers(links: Links): Barriers {
  return links.barriers.map(({ from }) => from.map(() => 0));
}

/** Counts a step's completions, and fires each barrier that now has one from every source. */
export function passBarriers(
  links: Links,
  before: Barriers,
  completed: readonly string[],
): { barriers: Barriers; targets: string[] } {
  const done = new Set(completed);
  const targets: string[] = [];
  const barriers = links.barriers.map(({ from, to }, edge) => {
    const unused = from.map((id, source) => (before[edge]?.[source] ?? 0) + Number(done.has(id)));
    if (unused.includes(0)) return unused;
    targets.push(...to);
    return unused.map((count) => count - 1);
  });
  return { barriers, targets };
}

/** A sentence for each barrier that has some of its sources and still waits for others. */
export function halfSatisfied(links: Links, barriers: Barriers): string[] {
  return links.barriers.flatMap(({ from, to }, edge) => {
    const awaited = from.filter((_, source) => barriers[edge]?.[source] === 0);
    if (awaited.length === from.length) return [];
    return `The barrier before ${to.join(", ")} was still waiting for ${awaited.join(", ")}.`;
  });
}
