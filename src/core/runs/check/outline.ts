import * as z from "zod";
import { isObject } from "../../json.ts";
import { listOf } from "../../lists.ts";
import { END } from "../format/node.ts";
import { pathError, valueAt } from "../paths.ts";
import { type Diagnostic, errorAt, type Place, warningAt } from "./diagnostic.ts";

const MAX_NODE_ID_LENGTH = 200;

/** One place where a graph says that some nodes lead to others. The entry has no source. */
interface Link {
  from: string[];
  to: string[];
  place: Place;
}

/**
 * Which nodes a graph has and how they are linked. It can be read from a graph that is malformed
 * elsewhere, so that a wrong key does not hide a wrong target.
 */
export interface Outline {
  nodes: Map<string, unknown>;
  links: Link[];
  sources: { ids: string[]; place: Place }[];
}

const idsSchema = z.union([z.string(), z.array(z.string())]).catch([]);
const itemsSchema = z.array(z.unknown()).catch([]);

export function outlineOf(graph: unknown): Outline {
  const ids = (value: unknown, path: string): string[] =>
    listOf(idsSchema.parse(valueAt(value, path)));
  const items = (value: unknown, path: string): unknown[] =>
    itemsSchema.parse(valueAt(value, path));
  const declared = valueAt(graph, "nodes");
  const nodes = new Map(Object.entries(isObject(declared) ? declared : {}));
  const links: Link[] = [{ from: [], to: ids(graph, "entry"), place: ["entry"] }];
  const sources: Outline["sources"] = [];

  for (const [index, edge] of items(graph, "edges").entries()) {
    sources.push({ ids: ids(edge, "from"), place: ["edges", index, "from"] });
    links.push({ from: ids(edge, "from"), to: ids(edge, "to"), place: ["edges", index, "to"] });
  }
  for (const [index, route] of items(graph, "routes").entries()) {
    const from = ids(route, "from");
    sources.push({ ids: from, place: ["routes", index, "from"] });
    for (const [position, option] of items(route, "cases").entries()) {
      links.push({
        from,
        to: ids(option, "to"),
        place: ["routes", index, "cases", position, "to"],
      });
    }
    links.push({ from, to: ids(route, "default"), place: ["routes", index, "default"] });
  }
  for (const [id, node] of nodes) {
    const to = ids(node, "onError.to");
    if (to.length > 0) links.push({ from: [id], to, place: ["nodes", id, "onError", "to"] });
  }
  return { nodes, links, sources };
}

export function outlineDiagnostics(outline: Outline): Diagnostic[] {
  return [badIds, unknownNodes, duplicateRoutes, unreachableNodes].flatMap((rule) => rule(outline));
}

function badIds({ nodes }: Outline): Diagnostic[] {
  if (nodes.size === 0) return [errorAt(["nodes"], "invalid", "A graph needs at least one node")];
  // An id must do as a path, since the node's output goes to `outputs.<id>`.
  return [...nodes.keys()]
    .filter((id) => id === END || id.length > MAX_NODE_ID_LENGTH || pathError(id))
    .map((id) => errorAt(["nodes", id], "invalid", `"${id}" cannot be a node's id`));
}

function unknownNodes({ nodes, links, sources }: Outline): Diagnostic[] {
  const targets = links.map(({ to, place }) => ({ ids: to.filter((id) => id !== END), place }));
  return [...sources, ...targets].flatMap(({ ids, place }) =>
    ids
      .filter((id) => !nodes.has(id))
      .map((id) => errorAt(place, "unknown-node", `There is no node "${id}"`)),
  );
}

function duplicateRoutes({ sources }: Outline): Diagnostic[] {
  const routed = new Set<string>();
  const found: Diagnostic[] = [];
  for (const { ids, place } of sources) {
    const [id] = ids;
    if (place[0] !== "routes" || id === undefined) continue;
    if (routed.has(id)) {
      found.push(errorAt(place, "duplicate-route", `"${id}" already has a route`));
    }
    routed.add(id);
  }
  return found;
}

function unreachableNodes({ nodes, links }: Outline): Diagnostic[] {
  const reached = new Set<string>();
  for (let known = -1; known !== reached.size; ) {
    known = reached.size;
    for (const { from, to } of links) {
      if (!from.every((id) => reached.has(id))) continue;
      for (const id of to) reached.add(id);
    }
  }
  return [...nodes.keys()]
    .filter((id) => !reached.has(id))
    .map((id) =>
      warningAt(["nodes", id], "unreachable", `Nothing leads from the entry to "${id}"`),
    );
}
