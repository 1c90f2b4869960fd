import * as z from "zod";
import { formatBytes } from "../../limits.ts";
import { Problem } from "../../problem.ts";
import { plural } from "../../text.ts";
import { fieldErrors } from "../../validation.ts";
import { type Graph, graphSchema } from "../format/graph.ts";
import { nodeSchema } from "../format/node.ts";
import {
  type Limits,
  MAX_GRAPH_BYTES,
  MAX_GRAPH_LINKS,
  MAX_GRAPH_NODES,
  resolveLimits,
} from "../limits.ts";
import { jsonBytes } from "../values.ts";
import { collisions, neverWritten, transcriptReducers } from "./dataflow.ts";
import { type Diagnostic, diagnosticSchema, errorAt, warningAt } from "./diagnostic.ts";
import { endlessNodes } from "./loops.ts";
import { nodeDiagnostics } from "./nodes.ts";
import { type Outline, outlineDiagnostics, outlineOf } from "./outline.ts";
import { analyse, type WorstCase, worstCaseSchema } from "./worst-case.ts";

export const graphCheckSchema = z.object({
  ok: z.boolean().describe("Whether the graph can start: no diagnostic is an error"),
  diagnostics: z.array(diagnosticSchema),
  worstCase: worstCaseSchema.nullable(),
});
export type GraphCheck = z.infer<typeof graphCheckSchema>;

/** Everything that can be known to be wrong with a graph before it runs. */
export function checkGraph(source: unknown): GraphCheck {
  const { graph, diagnostics } = readGraph(source);
  if (!graph) return { ok: false, diagnostics, worstCase: null };

  const limits = resolveLimits(graph.limits);
  const { worstCase, steps } = analyse(graph, limits);
  const warnings = [
    ...neverWritten(graph),
    ...collisions(graph, steps),
    ...(worstCase.bounded ? exceededLimits(worstCase, limits) : [unbounded(graph)]),
  ];
  return { ok: true, diagnostics: [...diagnostics, ...warnings], worstCase };
}

/** A graph that can start, or a problem that holds every error. `pointer` leads to the graph. */
export function parseGraph(source: unknown, pointer = ""): Graph {
  const { graph, diagnostics } = readGraph(source);
  if (graph) return graph;
  const errors = diagnostics
    .filter(isError)
    .map((error) => ({ pointer: pointer + error.pointer, detail: error.message }));
  throw Problem.invalid("graph-invalid", `The graph has ${plural(errors.length, "error")}.`, {
    errors,
  });
}

function readGraph(source: unknown): { graph?: Graph; diagnostics: Diagnostic[] } {
  if (jsonBytes(source, MAX_GRAPH_BYTES) > MAX_GRAPH_BYTES) {
    return tooLarge(formatBytes(MAX_GRAPH_BYTES));
  }
  const outline = outlineOf(source);
  if (outline.nodes.size > MAX_GRAPH_NODES) return tooLarge(`${MAX_GRAPH_NODES} nodes`);
  if (outline.links.length > MAX_GRAPH_LINKS) return tooLarge(`${MAX_GRAPH_LINKS} edges and cases`);

  const { data: graph, error } = graphSchema.safeParse(source);
  const diagnostics = [
    ...fieldErrors(error?.issues ?? []).map(({ pointer, detail }) =>
      errorAt(keysAt(pointer), "invalid", detail),
    ),
    ...outlineDiagnostics(outline),
    ...wellFormedNodeDiagnostics(outline),
    ...(graph ? transcriptReducers(graph) : []),
  ];
  return { graph: diagnostics.some(isError) ? undefined : graph, diagnostics };
}

function tooLarge(limit: string): { diagnostics: Diagnostic[] } {
  return { diagnostics: [errorAt([], "too-large", `A graph can have at most ${limit}`)] };
}

function keysAt(pointer: string): string[] {
  const keys = pointer.split("/").slice(1);
  return keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function wellFormedNodeDiagnostics({ nodes }: Outline): Diagnostic[] {
  return [...nodes].flatMap(([id, source]) => {
    const { data: node } = nodeSchema.safeParse(source);
    return node ? nodeDiagnostics(id, node) : [];
  });
}

function exceededLimits({ steps, nodeRuns }: WorstCase, limits: Limits): Diagnostic[] {
  const needs = [
    { name: "maxSteps", needed: steps, unit: "steps" },
    { name: "maxNodeRuns", needed: nodeRuns, unit: "node runs" },
  ] as const;
  return needs
    .filter(({ name, needed }) => needed > limits[name])
    .map(({ name, needed, unit }) => {
      const message = `The worst case is ${needed} ${unit}, against a limit of ${limits[name]}`;
      return warningAt(["limits", name], "exceeds-limit", message);
    });
}

function unbounded(graph: Graph): Diagnostic {
  const endless = endlessNodes(graph);
  if (endless.length > 0) {
    const message = `A loop has no exit: a run that reaches ${endless.join(", ")} cannot complete`;
    return warningAt(["nodes", endless[0] as string], "endless-loop", message);
  }
  const message =
    "No bound on the run was found, so it may fail at a limit. Count a loop's rounds and route on the count";
  return warningAt(["routes"], "unbounded", message);
}

function isError({ level }: Diagnostic): boolean {
  return level === "error";
}
