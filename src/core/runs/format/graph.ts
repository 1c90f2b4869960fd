import * as z from "zod";
import { KIB } from "../../limits.ts";
import { count, limitsSchema } from "../limits.ts";
import { pathSchema } from "../paths.ts";
import { conditionSchema } from "./condition.ts";
import {
  capturedContext,
  type GraphNode,
  isMutating,
  nodeIdsSchema,
  nodeSchema,
  nonBlank,
} from "./node.ts";

const reducerSchema = z.enum([
  "replace",
  "append",
  "concat",
  "collect",
  "merge",
  "sum",
  "min",
  "max",
]);
export type Reducer = z.infer<typeof reducerSchema>;

const routeSchema = z.strictObject({
  from: nonBlank,
  cases: z.array(z.strictObject({ when: conditionSchema, to: nodeIdsSchema })).min(1),
  default: nodeIdsSchema.optional(),
});
export type Route = z.infer<typeof routeSchema>;

export const graphSchema = z
  .strictObject({
    schemaVersion: z.literal(2),
    name: nonBlank.max(200),
    description: z.string().optional(),
    entry: nodeIdsSchema,
    initialState: z.record(z.string(), z.unknown()).default({}),
    nodes: z.record(z.string(), nodeSchema),
    edges: z.array(z.strictObject({ from: nodeIdsSchema, to: nodeIdsSchema })).default([]),
    routes: z.array(routeSchema).default([]),
    reducers: z.record(pathSchema, reducerSchema).default({}),
    limits: limitsSchema.partial().default({}),
    statePolicy: z
      .strictObject({
        paths: z.record(pathSchema, z.strictObject({ maxBytes: count.optional() })).default({}),
      })
      .prefault({}),
    result: z
      .strictObject({
        paths: z.array(pathSchema).optional(),
        includeState: z.boolean().default(false),
        maxBytes: count.default(16 * KIB),
      })
      .prefault({}),
    policy: z
      .strictObject({
        allowNonInteractive: z.boolean().default(false),
        allowNonInteractiveMutations: z.boolean().default(false),
        confirmProjectGraph: z.boolean().default(true),
        confirmMutatingNodes: z.boolean().default(true),
      })
      .prefault({}),
  })
  .meta({ id: "Graph" });

/** A graph with its defaults filled in. It is itself a valid graph file. */
export type Graph = z.infer<typeof graphSchema>;

/** A node of a graph that has passed its check, so that every id it mentions exists. */
export function nodeOf(graph: Graph, id: string): GraphNode {
  return graph.nodes[id] as GraphNode;
}

/** The ids of the nodes that may change files. */
export function mutatingNodes({ nodes }: Graph): string[] {
  return Object.entries(nodes).flatMap(([id, node]) => (isMutating(node) ? id : []));
}

export function reviewsChange({ nodes }: Graph): boolean {
  return Object.values(nodes).some(({ type }) => type === "review");
}

/** The reducer of each path. A shared transcript is concatenated without being declared. */
export function reducersOf(graph: Graph): Map<string, Reducer> {
  const reducers = new Map(Object.entries(graph.reducers));
  for (const node of Object.values(graph.nodes)) {
    const path = capturedContext(node)?.messagesPath;
    if (path !== undefined && !reducers.has(path)) reducers.set(path, "concat");
  }
  return reducers;
}
