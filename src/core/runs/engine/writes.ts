import { isObject } from "../../json.ts";
import { groupBy, listOf } from "../../lists.ts";
import type { RunError } from "../failure.ts";
import type { Reducer } from "../format/graph.ts";
import { keysOf, type State, valueAt, withValue } from "../paths.ts";
import { deepMerge } from "../values.ts";

export interface Write {
  nodeId: string;
  path: string;
  mode: "reduce" | "overwrite" | "unset";
  value?: unknown;
}

type Reducers = ReadonlyMap<string, Reducer>;

/** Applies a step's writes together: all of them, or none. */
export function applyWrites(
  before: State,
  writes: readonly Write[],
  reducers: Reducers,
): { state: State } | { error: RunError } {
  const [conflict] = conflicts(writes, reducers);
  if (conflict) return { error: { code: "STATE_CONFLICT", message: conflict.message } };

  let state = before;
  for (const [path, group] of byPath(writes)) {
    const { nodeId, mode } = group[0] as Write;
    const reducer = (mode === "reduce" && reducers.get(path)) || "replace";
    const values = group.map((write) => write.value);
    const value = reduce(reducer, valueAt(state, path), values);
    if (value === undefined && mode !== "unset") {
      const needed = reducer === "merge" ? "objects" : "finite numbers";
      return refused(`The reducer "${reducer}" at ${path} needs ${needed}.`);
    }
    const next = withValue(state, path, value);
    if (!next) return refused(`${nodeId} cannot write ${path}: a parent of it is not an object.`);
    state = next;
  }
  return { state };
}

function refused(message: string): { error: RunError } {
  return { error: { code: "STATE_WRITE", message } };
}

export interface Conflict {
  nodeId: string;
  message: string;
}

/** The writes that cannot share a step, because their result would depend on their order. */
export function conflicts(writes: readonly Write[], reducers: Reducers): Conflict[] {
  const groups = byPath(writes);
  const found: Conflict[] = [];
  const add = (writers: Write[], what: string): void => {
    const ids = [...new Set(writers.map((write) => write.nodeId))];
    found.push({
      nodeId: ids.at(-1) as string,
      message: `In one step, ${ids.join(" and ")} ${what}.`,
    });
  };
  for (const [path, group] of groups) {
    const isReduced = reducers.has(path) && group.every((write) => write.mode === "reduce");
    if (group.length > 1 && !isReduced) {
      add(group, `write ${path} more than once, which only a reducer for that path allows`);
    }
    const keys = keysOf(path);
    for (let depth = 1; depth < keys.length; depth++) {
      const parent = keys.slice(0, depth).join(".");
      const above = groups.get(parent);
      if (above) add([...above, ...group], `write both ${parent} and ${path}`);
    }
  }
  return found;
}

function byPath(writes: readonly Write[]): Map<string, Write[]> {
  return groupBy(writes, ({ path }) => keysOf(path).join("."));
}

/** What a path holds after a step's writes to it; nothing if they do not suit the reducer. */
export function reduce(reducer: Reducer, existing: unknown, values: unknown[]): unknown {
  const operands = existing === undefined ? values : [existing, ...values];
  switch (reducer) {
    case "replace":
      return values.at(-1);
    case "collect":
      return values;
    case "append":
      return [...listOf(existing), ...values];
    case "concat":
      return operands.flat();
    case "merge":
      return operands.every(isObject) ? operands.reduce(deepMerge) : undefined;
    default: {
      if (!operands.every((operand) => typeof operand === "number")) return undefined;
      const result = operands.reduce((a, b) => (reducer === "sum" ? a + b : Math[reducer](a, b)));
      return Number.isFinite(result) ? result : undefined;
    }
  }
}
