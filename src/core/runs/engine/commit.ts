import { nestsTooDeep } from "../../json.ts";
import { MAX_NESTING } from "../../limits.ts";
import { listOf } from "../../lists.ts";
import { byteLength } from "../../text.ts";
import type { RunError } from "../failure.ts";
import { nodeOf, reducersOf } from "../format/graph.ts";
import { MAX_THREAD_BYTES } from "../limits.ts";
import { type State, valueAt } from "../paths.ts";
import { jsonBytes } from "../values.ts";
import type { Exchange, Run } from "./run.ts";
import { linksOf, nodesAmong, passBarriers, successors } from "./schedule.ts";
import { pruneTranscripts } from "./transcript.ts";
import { applyWrites } from "./writes.ts";

/** A reply may nest to the limit, and so may the path that it is written to. */
const MAX_STATE_NESTING = 2 * MAX_NESTING;

/** Ends the step: commits its writes in schedule order, and schedules from the new state. */
export function commitStep(run: Run): RunError | undefined {
  const { graph, slots } = run;
  const writes = slots.flatMap((slot) => slot.writes);
  const applied = applyWrites(run.state, writes, reducersOf(graph));
  if ("error" in applied) return applied.error;
  const state = pruneTranscripts(graph, applied.state);
  const tooLarge = stateError(run, state);
  if (tooLarge) return tooLarge;

  const links = linksOf(graph);
  const targets = slots.flatMap(({ nodeId, end }) => {
    const errorRoute = end === "handled" ? nodeOf(graph, nodeId).onError.to : undefined;
    return errorRoute ?? successors(links, nodeId, (path) => valueAt(state, path)).flat();
  });
  const completed = slots.map((slot) => slot.nodeId);
  const passed = passBarriers(links, run.barriers, completed);

  run.state = state;
  run.exchanges = newest([...run.exchanges, ...slots.flatMap((slot) => listOf(slot.exchange))]);
  run.barriers = passed.barriers;
  run.pending = nodesAmong([...targets, ...passed.targets]);
  run.slots = [];
  return undefined;
}

export function stateError({ graph, limits }: Run, state: State): RunError | undefined {
  const exceeds = (subject: string, limit: string): RunError => ({
    code: "MAX_STATE_BYTES",
    message: `${subject} would exceed ${limit}.`,
  });
  if (jsonBytes(state, limits.maxStateBytes) > limits.maxStateBytes) {
    return exceeds("The state", `maxStateBytes, which is ${limits.maxStateBytes}`);
  }
  if (nestsTooDeep(state, MAX_STATE_NESTING)) {
    return exceeds("The state", `${MAX_STATE_NESTING} levels of nesting`);
  }
  for (const [path, { maxBytes = Infinity }] of Object.entries(graph.statePolicy.paths)) {
    if (jsonBytes(valueAt(state, path), maxBytes) > maxBytes) {
      return exceeds(path, `its maxBytes, which is ${maxBytes}`);
    }
  }
  return undefined;
}

function newest(exchanges: Exchange[]): Exchange[] {
  let bytes = 0;
  const lastDropped = exchanges.findLastIndex(({ prompt, reply }) => {
    bytes += byteLength(prompt) + byteLength(reply);
    return bytes > MAX_THREAD_BYTES;
  });
  return exchanges.slice(lastDropped + 1);
}
