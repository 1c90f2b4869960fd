import { isObject } from "../json.ts";
import type { Graph } from "./format/graph.ts";
import { type State, valueAt, withValue } from "./paths.ts";
import { asText, cutText } from "./values.ts";

const MAX_STATUS_BYTES = 100;

/** The part of a finished run's state that its graph names as the result, with its nesting. */
export function resultOf(graph: Graph, state: State): State {
  let result: State = {};
  for (const path of graph.result.paths ?? defaultPaths(state)) {
    result = withValue(result, path, valueAt(state, path)) ?? result;
  }
  return result;
}

function defaultPaths(state: State): string[] {
  const named = ["result", "report"].find((path) => valueAt(state, path) !== undefined);
  if (named) return [named];
  return isObject(state.outputs) && Object.keys(state.outputs).length === 1 ? ["outputs"] : [];
}

/** What a result says of itself, such as `approved`, if it says anything. */
export function resultStatus(result: unknown): string | undefined {
  const status = valueAt(result, "result.status") ?? valueAt(result, "status");
  if (status === undefined) return undefined;
  return cutText(asText(status), MAX_STATUS_BYTES);
}

/** How many of the reviewer's findings it calls blocking. Read from the state, as its score is. */
export function blockingFindings(state: State): number {
  return countBlocking(
    valueAt(state, "result.review.findings") ?? valueAt(state, "review.findings"),
  );
}

export function countBlocking(findings: unknown): number {
  if (!Array.isArray(findings)) return 0;
  const blocks = (finding: unknown): boolean =>
    valueAt(finding, "blocking") === true ||
    String(valueAt(finding, "severity")).toLowerCase() === "blocking";
  return findings.filter(blocks).length;
}

/**
 * The reviewer's score, or null for one that is no number. It is read from the state, since a
 * result can leave out a poor one.
 */
export function reviewScore(state: State): number | null | undefined {
  const score = valueAt(state, "result.review.score") ?? valueAt(state, "review.score");
  return typeof score === "number" || score === undefined ? score : null;
}
