import { hasEnded, type RunDocument } from "../../../../core/runs/document.ts";
import type { HistoryEntry } from "../../../../core/runs/engine/run.ts";
import { type Graph, nodeOf } from "../../../../core/runs/format/graph.ts";
import { valueAt } from "../../../../core/runs/paths.ts";
import { type Arrow, START } from "./graph-layout.ts";

export type NodeState = "completed" | "refused" | "failed" | "running" | "waiting" | "interrupted";

/** For each node that the run has reached, how it stood in each of its steps. */
export type PathTaken = Map<string, Map<number, NodeState>>;

/** A check that ran and said no has completed, but must not look like a pass. */
export function stateOf(graph: Graph, { nodeId, status, output }: HistoryEntry): NodeState {
  const saidNo = nodeOf(graph, nodeId).type === "verify" && valueAt(output, "ok") === false;
  return saidNo ? "refused" : status;
}

export function pathTaken(run: RunDocument): PathTaken {
  const { graph, history, open, interrupt, step, status } = run;
  const path: PathTaken = new Map();
  function note(node: string, at: number, state: NodeState): void {
    path.set(node, (path.get(node) ?? new Map()).set(at, state));
  }

  note(START, 0, "completed");
  for (const entry of history) note(entry.nodeId, entry.step, stateOf(graph, entry));
  if (hasEnded(status)) return path;
  for (const { nodeId, claimed } of open) note(nodeId, step, claimed ? "running" : "waiting");
  if (interrupt) note(interrupt.nodeId, step, "interrupted");
  return path;
}

/** The history names nodes, not arrows: an arrow was followed if its ends ran in that order. */
export function wasFollowed(path: PathTaken, { graph }: RunDocument, arrow: Arrow): boolean {
  const { from, to, kind } = arrow;
  const arrivals = [...(path.get(to)?.keys() ?? [])];
  return [...(path.get(from) ?? [])].some(([step, state]) => {
    if (kind === "barrier") return arrivals.some((arrival) => arrival > step);
    const tookErrorRoute = state === "failed" && nodeOf(graph, from).onError.strategy === "route";
    return arrivals.includes(step + 1) && tookErrorRoute === (kind === "error");
  });
}
