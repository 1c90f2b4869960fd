import { listOf } from "../../lists.ts";
import { conflicts, type Write } from "../engine/writes.ts";
import { conditionPaths, UNKNOWN } from "../format/condition.ts";
import { type Graph, nodeOf, reducersOf } from "../format/graph.ts";
import { capturedContext, errorPath, type GraphNode, outputPath } from "../format/node.ts";
import { isWithin, keysOf, valueAt } from "../paths.ts";
import { templatePaths } from "../template.ts";
import { type Diagnostic, errorAt, type Place, warningAt } from "./diagnostic.ts";

/** What a node writes when it succeeds. Values that only a run would know are UNKNOWN. */
export function declaredWrites(nodeId: string, node: GraphNode): Write[] {
  if (node.type === "set") {
    return node.assign.map(({ path, mode, value, template, from }) => {
      const isLiteral = template === undefined && from === undefined;
      return { nodeId, path, mode, value: isLiteral ? value : UNKNOWN };
    });
  }
  const stores = node.type !== "agent" || node.response.storeOutput;
  const paths = listOf(capturedContext(node)?.messagesPath);
  if (stores) paths.push(outputPath(nodeId, node));
  return paths.map((path) => ({ nodeId, path, mode: "reduce", value: UNKNOWN }));
}

/** What a node writes when it fails and the run goes on. */
export function errorWrites(nodeId: string, node: GraphNode): Write[] {
  if (node.onError.strategy === "fail") return [];
  return [{ nodeId, path: errorPath(nodeId, node), mode: "reduce", value: UNKNOWN }];
}

/** Paths that are read although nothing can have put a value there: most often a misspelling. */
export function neverWritten(graph: Graph): Diagnostic[] {
  const written = Object.entries(graph.nodes)
    .flatMap(([id, node]) => [...declaredWrites(id, node), ...errorWrites(id, node)])
    .filter((write) => write.mode !== "unset")
    .map((write) => lineage(write.path));
  const exactly = new Set(written.map((paths) => paths.at(-1)));
  const atOrUnder = new Set(written.flat());
  const isWritten = (path: string): boolean =>
    isWithin(path, "input") ||
    valueAt(graph.initialState, path) !== undefined ||
    atOrUnder.has(keysOf(path).join(".")) ||
    lineage(path).some((ancestor) => exactly.has(ancestor));

  return reads(graph).flatMap(([place, paths]) =>
    [...new Set(paths)]
      .filter((path) => !isWritten(path))
      .map((path) => warningAt(place, "never-written", `Nothing writes ${path}`)),
  );
}

/** A path and its ancestors, outermost first. */
function lineage(path: string): string[] {
  return keysOf(path).map((_, index, keys) => keys.slice(0, index + 1).join("."));
}

function reads(graph: Graph): [Place, string[]][] {
  const found: [Place, string[]][] = [[["result", "paths"], graph.result.paths ?? []]];
  for (const [id, node] of Object.entries(graph.nodes)) {
    for (const [key, paths] of Object.entries(readsOf(node))) {
      found.push([["nodes", id, key], paths]);
    }
  }
  for (const [index, { cases }] of graph.routes.entries()) {
    for (const [position, { when }] of cases.entries()) {
      found.push([["routes", index, "cases", position, "when"], conditionPaths(when)]);
    }
  }
  return found;
}

function readsOf(node: GraphNode): Record<string, string[]> {
  switch (node.type) {
    case "agent":
      return {
        prompt: templatePaths(node.prompt),
        systemPrompt: templatePaths(node.systemPrompt ?? ""),
        reads: node.reads,
      };
    case "set":
      return {
        assign: node.assign.flatMap(({ from, template = "" }) => from ?? templatePaths(template)),
      };
    case "human":
      return { prompt: templatePaths(node.prompt) };
    case "verify":
    case "review":
      return { from: listOf(node.from) };
    case "brief":
      return { task: templatePaths(node.task), pathsFrom: listOf(node.pathsFrom) };
  }
}

/** Writes that would fail a run, in any of the sets of nodes that can make up a step. */
export function collisions(graph: Graph, steps: Iterable<string[]>): Diagnostic[] {
  const reducers = reducersOf(graph);
  const found = new Map<string, Diagnostic>();
  for (const step of steps) {
    const writes = step.flatMap((id) => declaredWrites(id, nodeOf(graph, id)));
    const errors = step.flatMap((id) => errorWrites(id, nodeOf(graph, id)));
    const clashes = [...conflicts(writes, reducers), ...conflicts(errors, reducers)];
    for (const { nodeId, message } of clashes) {
      found.set(message, warningAt(["nodes", nodeId], "write-collision", message));
    }
  }
  return [...found.values()];
}

export function transcriptReducers(graph: Graph): Diagnostic[] {
  const reducers = reducersOf(graph);
  const paths = Object.values(graph.nodes).flatMap(
    (node) => capturedContext(node)?.messagesPath ?? [],
  );
  return [...new Set(paths)]
    .filter((path) => reducers.get(path) !== "concat")
    .map((path) => errorAt(["reducers", path], "invalid", 'A shared transcript needs "concat"'));
}
