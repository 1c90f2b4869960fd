import { Problem } from "../problem.ts";
import type { Graph } from "./format/graph.ts";
import { mutatingNodes } from "./format/graph.ts";

/** Where a run's graph came from. A `project` graph is one that the trusted tip does not hold. */
export const GRAPH_ORIGINS = ["built-in", "trusted-tip", "project", "caller"] as const;
export type GraphOrigin = (typeof GRAPH_ORIGINS)[number];

export const PROJECT_GRAPHS = ".proofhouse/graphs";

export interface Consent {
  interactive: boolean;
  confirm: boolean;
}

/** Why a graph's policy does not let it start, or nothing. */
export function policyRefusal(
  graph: Graph,
  origin: GraphOrigin,
  { interactive, confirm }: Consent,
): Problem | undefined {
  const { name, policy } = graph;
  const mutating = mutatingNodes(graph);
  const mutates = `has nodes that can change files (${mutating.join(", ")})`;
  if (!interactive) {
    const refuse = (reason: string): Problem =>
      Problem.invalid(
        "interactive-required",
        `The graph "${name}" ${reason}. Start it as interactive.`,
      );
    if (!policy.allowNonInteractive) return refuse("does not set policy.allowNonInteractive");
    if (mutating.length === 0 || policy.allowNonInteractiveMutations) return undefined;
    return refuse(`${mutates} and does not set policy.allowNonInteractiveMutations`);
  }
  const isProjects = origin === "project" || origin === "trusted-tip";
  const reasons = [
    isProjects && policy.confirmProjectGraph && `comes from the repository's ${PROJECT_GRAPHS}/`,
    mutating.length > 0 && policy.confirmMutatingNodes && mutates,
  ].filter(Boolean);
  if (confirm || reasons.length === 0) return undefined;
  const detail = `The graph "${name}" ${reasons.join(" and ")}, so starting it must be confirmed.`;
  return Problem.invalid("confirmation-required", detail);
}
