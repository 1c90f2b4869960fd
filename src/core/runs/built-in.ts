import * as z from "zod";
import changeReview from "../../../schemas/graphs/change-review.json" with { type: "json" };
import researchReview from "../../../schemas/graphs/research-review.json" with { type: "json" };
import { briefRequestSchema } from "../learnings/brief.ts";
import { Problem } from "../problem.ts";
import { nonBlank } from "./format/node.ts";
import { scoreSchema } from "./settings.ts";

export const DEFAULT_GRAPH = researchReview.name;
export const REVIEW_GRAPH = changeReview.name;

export const BUILT_IN_GRAPHS: ReadonlyMap<string, unknown> = new Map<string, unknown>([
  [DEFAULT_GRAPH, researchReview],
  [REVIEW_GRAPH, changeReview],
]);

export const builtInInputSchema = z.looseObject({
  task: nonBlank,
  minimumScore: scoreSchema.optional(),
  paths: briefRequestSchema.shape.paths,
});

export function builtInGraph(name: string): unknown {
  if (BUILT_IN_GRAPHS.has(name)) return BUILT_IN_GRAPHS.get(name);
  const names = [...BUILT_IN_GRAPHS.keys()].join(", ");
  throw Problem.notFound(
    "graph-not-found",
    `No graph of that name is built in. There is: ${names}.`,
  );
}
