import { NO_USAGE } from "../../models/usage.ts";
import { overspend } from "../budget.ts";
import type { Failure, RunError } from "../failure.ts";
import { nodeOf } from "../format/graph.ts";
import {
  type AgentNode,
  capturedContext,
  errorPath,
  outputPath,
  type SetNode,
  threadKey,
} from "../format/node.ts";
import { MAX_FAILURE_BYTES, MAX_HISTORY_BYTES } from "../limits.ts";
import { valueAt } from "../paths.ts";
import { renderTemplate } from "../template.ts";
import { cutText, jsonBytes } from "../values.ts";
import { promptFailure, promptFor, render } from "./assignment.ts";
import { readReply } from "./reply.ts";
import type { Attempt, AttemptOutcome, HistoryEntry, Run, Slot } from "./run.ts";
import { capture } from "./transcript.ts";
import type { Write } from "./writes.ts";

type Result = { output: unknown; writes: Write[] } | { failure: Failure };

/** Opens a slot's next attempt; a set node's also ends here. Gives an error that ends the run. */
export function beginAttempt(run: Run, slot: Slot, now: number): RunError | undefined {
  const node = nodeOf(run.graph, slot.nodeId);
  const refusal = node.type === "agent" ? promptFailure(run, slot.nodeId, node) : undefined;
  if (refusal?.endsRun) {
    return { code: refusal.code, message: `${slot.nodeId}: ${refusal.message}` };
  }

  const { backoffMs, backoffMultiplier } = node.retry;
  const retries = slot.attempts - slot.forgiven;
  const backoff = retries && backoffMs && backoffMs * backoffMultiplier ** (retries - 1);
  run.nodeRuns++;
  slot.attempts++;
  slot.open = {
    // Made of nothing that depends on timing, since an artifact's uri puts it in the state.
    id: `${run.step}-${run.slots.indexOf(slot) + 1}-${slot.attempts}`,
    offeredAt: now,
    backoffMs: Math.round(Math.min(backoff, run.limits.timeoutMs)),
    usage: NO_USAGE,
  };
  if (refusal) settle(run, slot, { failure: refusal }, now);
  else if (node.type === "set") settle(run, slot, assign(run, slot.nodeId, node), now);
  return undefined;
}

/** Closes a slot's open attempt with what its executor reported. */
export function endAttempt(run: Run, slot: Slot, outcome: AttemptOutcome, now: number): void {
  const { nodeId } = slot;
  const node = nodeOf(run.graph, nodeId);
  const overspent = overspend((slot.open as Attempt).usage, node.limits, "node");
  if (overspent) settle(run, slot, { failure: overspent }, now);
  else if ("failure" in outcome) settle(run, slot, outcome, now);
  else if ("reply" in outcome) settle(run, slot, takeReply(run, slot, outcome), now);
  else {
    const writes = [write(nodeId, outputPath(nodeId, node), outcome.value)];
    settle(run, slot, { output: outcome.value, writes }, now);
  }
}

function assign(run: Run, nodeId: string, node: SetNode): Result {
  const writes: Write[] = [];
  let room = run.limits.maxStateBytes;
  for (const { path, mode, value, template, from } of node.assign) {
    const text = template === undefined ? undefined : renderTemplate(template, run.state, room);
    const copied = from === undefined ? undefined : valueAt(run.state, from);
    if (from !== undefined && copied === undefined) {
      const message = `There is nothing at ${from} to copy to ${path}.`;
      return { failure: { code: "SET_NODE_ERROR", message, retryable: false } };
    }
    room -= text?.length ?? 0;
    writes.push({ nodeId, path, mode, value: from === undefined ? (text ?? value) : copied });
  }
  const output = Object.fromEntries(writes.map(({ path, value }) => [path, value ?? null]));
  return { output, writes };
}

function takeReply(
  run: Run,
  slot: Slot,
  outcome: Extract<AttemptOutcome, { reply: string }>,
): Result {
  const { nodeId } = slot;
  const { reply, toolResults = [] } = outcome;
  const node = nodeOf(run.graph, nodeId) as AgentNode;
  const reading = readReply(node, reply, `${run.outputsUri}/${slot.open?.id}`);
  if ("failure" in reading) return reading;

  const output = reading.value;
  const path = outputPath(nodeId, node);
  const writes = node.response.storeOutput ? [write(nodeId, path, output)] : [];
  const shared = capturedContext(node);
  if (shared) {
    const instruction = render(run, node.prompt);
    const turn = { nodeId, instruction, reply, toolResults, outputPath: path, output };
    writes.push(write(nodeId, shared.messagesPath, capture(shared, turn)));
  }
  const thread = threadKey(nodeId, node);
  if (thread !== undefined) slot.exchange = { thread, prompt: promptFor(run, node), reply };
  return { output, writes };
}

function settle(run: Run, slot: Slot, result: Result, now: number): void {
  const { nodeId } = slot;
  const node = nodeOf(run.graph, nodeId);
  if ("writes" in result) {
    record(run, slot, now, { status: "completed", output: kept(run, result.output) });
    slot.end = "succeeded";
    slot.writes = result.writes;
    return;
  }
  const { code, retryable } = result.failure;
  const message = cutText(result.failure.message, MAX_FAILURE_BYTES);
  record(run, slot, now, { status: "failed", error: { code, message } });
  slot.failure = { message, code, retryable };

  const attempts = slot.attempts - slot.forgiven;
  if (retryable && attempts < node.retry.maxAttempts) return;
  slot.end = node.onError.strategy === "fail" ? "fatal" : "handled";
  slot.writes = [write(nodeId, errorPath(nodeId, node), { ...slot.failure, attempts })];
}

function record(
  run: Run,
  slot: Slot,
  now: number,
  ending: Pick<HistoryEntry, "status" | "output" | "error">,
): void {
  const { id, startedAt = now, usage } = slot.open as Attempt;
  const node = nodeOf(run.graph, slot.nodeId);
  slot.open = undefined;
  run.history.push({
    id,
    step: run.step,
    nodeId: slot.nodeId,
    attempt: slot.attempts,
    startedAt: new Date(startedAt).toISOString(),
    endedAt: new Date(now).toISOString(),
    usage,
    ...(node.type === "human" && {
      question: cutText(render(run, node.prompt), MAX_FAILURE_BYTES),
    }),
    ...ending,
  });
}

/** The output, if the history still has room for it. */
function kept(run: Run, output: unknown): unknown {
  const bytes = run.historyBytes + jsonBytes(output, MAX_HISTORY_BYTES);
  if (bytes > MAX_HISTORY_BYTES) return undefined;
  run.historyBytes = bytes;
  return output;
}

function write(nodeId: string, path: string, value: unknown): Write {
  return { nodeId, path, mode: "reduce", value };
}
