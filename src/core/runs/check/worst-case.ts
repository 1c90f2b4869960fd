/**
 * Finds the longest run that a graph allows, by walking it with every reply unknown. It follows
 * the values that the graph fixes itself, such as a count of rounds, wherever a route reads them.
 */
import * as z from "zod";
import { listOf } from "../../lists.ts";
import type { Barriers } from "../engine/run.ts";
import {
  emptyBarriers,
  type Links,
  linksOf,
  nodesAmong,
  passBarriers,
  successors,
} from "../engine/schedule.ts";
import { reduce, type Write } from "../engine/writes.ts";
import { conditionPaths, UNKNOWN } from "../format/condition.ts";
import { type Graph, nodeOf, type Reducer, reducersOf } from "../format/graph.ts";
import type { GraphNode } from "../format/node.ts";
import { type Limits, SERVICE_CEILINGS } from "../limits.ts";
import { descend, isWithin, keysOf, overlaps, valueAt } from "../paths.ts";
import { declaredWrites, errorWrites } from "./dataflow.ts";

/** Roughly, how many nodes and paths the walk may look at: it keeps a check well under a second. */
const MAX_EFFORT = 200_000;

export const worstCaseSchema = z.object({
  bounded: z.boolean().describe("If false, only the limits end the run, and the figures are those"),
  steps: z.int(),
  nodeRuns: z.number(),
  tokens: z.number().nullable().describe("The sum of the nodes' own limits; null if one has none"),
  costUsd: z.number().nullable(),
});
export type WorstCase = z.infer<typeof worstCaseSchema>;

type Totals = Record<"steps" | "nodeRuns" | "tokens" | "costUsd", number>;
const NOTHING: Totals = { steps: 0, nodeRuns: 0, tokens: 0, costUsd: 0 };
const ENDLESS: Totals = { ...NOTHING, steps: Infinity };

/** A run between two steps, as far as it can be known beforehand. */
interface Position {
  pending: string[];
  barriers: Barriers;
  values: Map<string, unknown>;
}

export interface Analysis {
  worstCase: WorstCase;
  /** Each set of nodes that was seen to make up a step. */
  steps: Iterable<string[]>;
}

export function analyse(graph: Graph, limits: Limits): Analysis {
  const walk = new Walk(graph);
  const { steps, nodeRuns, tokens, costUsd } = walk.worstFromEntry();
  const finite = (total: number): number | null => (Number.isFinite(total) ? total : null);
  const worstCase: WorstCase =
    steps === Infinity
      ? {
          bounded: false,
          steps: limits.maxSteps,
          nodeRuns: limits.maxNodeRuns,
          tokens: null,
          costUsd: null,
        }
      : {
          bounded: true,
          steps,
          nodeRuns,
          tokens: finite(tokens),
          costUsd: finite(Number(costUsd.toFixed(9))),
        };
  return { worstCase, steps: walk.steps.values() };
}

class Walk {
  readonly steps = new Map<string, string[]>();
  readonly #graph: Graph;
  readonly #links: Links;
  readonly #reducers: Map<string, Reducer>;
  readonly #worst = new Map<string, Totals>();
  #effort = 0;
  #isEndless = false;

  constructor(graph: Graph) {
    this.#graph = graph;
    this.#links = linksOf(graph);
    this.#reducers = reducersOf(graph);
  }

  worstFromEntry(): Totals {
    const { routes, entry, initialState } = this.#graph;
    const paths = routes.flatMap(({ cases }) => cases.flatMap(({ when }) => conditionPaths(when)));
    const initial = (path: string): unknown =>
      isWithin(path, "input") ? UNKNOWN : valueAt(initialState, path);
    const values = new Map(paths.map((path) => [path, initial(path)]));
    const barriers = emptyBarriers(this.#links);
    return this.#worstFrom({ pending: nodesAmong(entry).sort(), barriers, values }, 0);
  }

  #worstFrom(position: Position, depth: number): Totals {
    const { pending, barriers, values } = position;
    if (pending.length === 0) return NOTHING;
    // Lists and objects would cost too much to compare, so only their first values are followed.
    const known = Array.from(values.values(), (value) =>
      typeof value === "object" && value ? ["object"] : [typeof value, value],
    );
    const key = JSON.stringify([pending, barriers, known]);
    this.#effort += key.length / 20;
    const seen = this.#worst.get(key);
    if (seen) return seen;
    if (depth >= SERVICE_CEILINGS.maxSteps || this.#effort > MAX_EFFORT) return ENDLESS;

    // Meeting this position again, while still looking past it, is a loop that nothing counts.
    this.#worst.set(key, ENDLESS);
    this.steps.set(JSON.stringify(pending), pending);
    let rest = NOTHING;
    for (const next of this.#following(position)) {
      if (this.#effort > MAX_EFFORT) return ENDLESS;
      // Once the figures are lost, all that is left to learn is which nodes can share a step.
      if (this.#isEndless && this.steps.has(JSON.stringify(next.pending))) continue;
      rest = combine(rest, this.#worstFrom(next, depth + 1), Math.max);
      this.#isEndless ||= rest.steps === Infinity;
    }
    const own = pending.map((id) => totalsOf(nodeOf(this.#graph, id)));
    const worst = [...own, { ...NOTHING, steps: 1 }].reduce(
      (sum, totals) => combine(sum, totals, (a, b) => a + b),
      rest,
    );
    this.#worst.set(key, worst);
    return worst;
  }

  #following(position: Position): Position[] {
    const values = this.#valuesAfter(position);
    const { barriers, targets } = passBarriers(this.#links, position.barriers, position.pending);
    let steps = [nodesAmong(targets).sort()];
    for (const id of position.pending) {
      const { to } = nodeOf(this.#graph, id).onError;
      const choices = successors(this.#links, id, (path) => values.get(path));
      if (to !== undefined) choices.push(listOf(to));
      this.#effort += steps.flat().length * choices.length + steps.length * choices.flat().length;
      if (this.#effort > MAX_EFFORT) break;

      const joined = steps.flatMap((step) =>
        choices.map((next) => nodesAmong([...step, ...next]).sort()),
      );
      steps = [...new Map(joined.map((step) => [JSON.stringify(step), step])).values()];
    }
    return steps.map((pending) => ({ pending, barriers, values }));
  }

  #valuesAfter({ pending, values }: Position): Map<string, unknown> {
    const writes = pending.flatMap((id) => possibleWrites(id, nodeOf(this.#graph, id)));
    this.#effort += writes.length * values.size;
    if (this.#effort > MAX_EFFORT) return values;
    const after = new Map(values);
    for (const [path, before] of values) {
      const touching = writes.filter((write) => overlaps(write.path, path));
      if (touching.length > 0) after.set(path, this.#valueAfter(path, before, touching));
    }
    return after;
  }

  #valueAfter(path: string, before: unknown, writes: Write[]): unknown {
    const [first] = writes as [Write];
    const literals = writes.map((write) => write.value);
    if (literals.includes(UNKNOWN) || !isWithin(path, first.path)) return UNKNOWN;
    const below = keysOf(path).slice(keysOf(first.path).length);
    const reducer = (first.mode === "reduce" && this.#reducers.get(first.path)) || "replace";

    let after: unknown = UNKNOWN;
    if (reducer === "replace" && writes.length === 1) after = descend(first.value, below);
    else if (reducer !== "replace" && below.length === 0 && before !== UNKNOWN) {
      after = reduce(reducer, before, literals);
    }
    return typeof after === "object" && after !== null ? UNKNOWN : after;
  }
}

/** If a node can fail without ending the run, nothing that it would have written is certain. */
function possibleWrites(id: string, node: GraphNode): Write[] {
  const writes = declaredWrites(id, node);
  const errors = errorWrites(id, node);
  const canFail = node.type !== "set" || node.assign.some(({ from }) => from !== undefined);
  if (errors.length === 0 || !canFail) return writes;
  return [...writes, ...errors].map((write) => ({ ...write, value: UNKNOWN }));
}

function totalsOf(node: GraphNode): Totals {
  // Only an agent fails in a way that is retried.
  if (node.type !== "agent") return { ...NOTHING, nodeRuns: 1 };
  const { maxAttempts } = node.retry;
  const { maxTokens = Infinity, maxCostUsd = Infinity } = node.limits;
  return {
    steps: 0,
    nodeRuns: maxAttempts,
    tokens: maxAttempts * maxTokens,
    costUsd: maxAttempts * maxCostUsd,
  };
}

function combine(a: Totals, b: Totals, by: (a: number, b: number) => number): Totals {
  return {
    steps: by(a.steps, b.steps),
    nodeRuns: by(a.nodeRuns, b.nodeRuns),
    tokens: by(a.tokens, b.tokens),
    costUsd: by(a.costUsd, b.costUsd),
  };
}
