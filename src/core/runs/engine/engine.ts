/**
 * The engine is a pure state machine. It opens attempts and is told how they went; whoever drives
 * it owns the clock, the storage and the agents. Its functions never change the run they are given.
 */

import { addUsage, NO_USAGE } from "../../models/usage.ts";
import { overspend } from "../budget.ts";
import type { RunError } from "../failure.ts";
import { type Graph, nodeOf } from "../format/graph.ts";
import type { Limits } from "../limits.ts";
import type { State } from "../paths.ts";
import { deepMerge } from "../values.ts";
import { beginAttempt, endAttempt } from "./attempts.ts";
import { commitStep } from "./commit.ts";
import type { Attempt, Report, Run, Slot } from "./run.ts";
import { emptyBarriers, linksOf, nodesAmong } from "./schedule.ts";

export function createRun(graph: Graph, input: State, limits: Limits, outputsUri: string): Run {
  return {
    graph,
    limits,
    outputsUri,
    status: "running",
    step: 0,
    nodeRuns: 0,
    usage: NO_USAGE,
    active: [],
    state: deepMerge(graph.initialState, { input }),
    exchanges: [],
    pending: nodesAmong(graph.entry),
    slots: [],
    barriers: emptyBarriers(linksOf(graph)),
    history: [],
    historyBytes: 0,
  };
}

/** Takes in reports, then goes as far as it can without more. */
export function advance(before: Run, reports: readonly Report[], now: number): Run {
  const run = withReports(before, reports);
  while (run.status === "running") {
    const error = limitError(run) ?? (run.slots.length === 0 ? beginStep(run) : workStep(run, now));
    if (error) {
      return { ...run, status: "failed", error: { code: error.code, message: error.message } };
    }
    if (run.slots.some((slot) => slot.open)) break;
  }
  return run;
}

/**
 * Readies a stopped run to go on from its last step. Nodes that had finished keep their outputs,
 * even if their reports came in after the stop; the others get their attempts afresh.
 */
export function resume(before: Run, reports: readonly Report[], limits: Limits): Run {
  const run = withReports(before, reports);
  const slots = run.slots.map((slot): Slot => {
    if (slot.end === "succeeded" || slot.end === "handled") return slot;
    const { nodeId, attempts, failure } = slot;
    return { nodeId, attempts, forgiven: attempts, failure, writes: [] };
  });
  return { ...run, status: "running", error: undefined, limits, slots };
}

export type OpenSlot = Slot & { open: Attempt };

export function openSlots(run: Run): OpenSlot[] {
  if (run.status !== "running") return [];
  return run.slots.filter((slot): slot is OpenSlot => slot.open !== undefined);
}

/** Time during which at least one node was being worked on. */
export function activeMs(run: Run): number {
  return run.active.reduce((total, [from, to]) => total + to - from, 0);
}

function withReports(before: Run, reports: readonly Report[]): Run {
  const slots = before.slots.map((slot) => ({ ...slot }));
  const run = { ...before, slots, history: [...before.history] };
  for (const { attemptId, from, to, usage, outcome } of reports) {
    // What was spent counts even when the attempt is no longer wanted.
    run.usage = addUsage(run.usage, usage);
    run.active = withSpan(run.active, from, to);

    const slot = slots.find(({ open }) => open?.id === attemptId);
    if (!slot?.open) continue;
    slot.open = { startedAt: from, ...slot.open, usage: addUsage(slot.open.usage, usage) };
    if (outcome) endAttempt(run, slot, outcome, to);
  }
  return run;
}

function withSpan(spans: Run["active"], from: number, to: number): Run["active"] {
  if (to <= from) return spans;
  const touching = spans.filter(([start, end]) => start <= to && end >= from).flat();
  return [
    ...spans.filter(([, end]) => end < from),
    [Math.min(from, ...touching), Math.max(to, ...touching)],
    ...spans.filter(([start]) => start > to),
  ];
}

function limitError(run: Run): RunError | undefined {
  const { timeoutMs } = run.limits;
  if (activeMs(run) <= timeoutMs) return overspend(run.usage, run.limits, "run");
  return {
    code: "TIMEOUT",
    message: `The run was active for longer than timeoutMs, ${timeoutMs}.`,
  };
}

function beginStep(run: Run): RunError | undefined {
  if (run.pending.length === 0) {
    run.status = "completed";
    return undefined;
  }
  if (run.step >= run.limits.maxSteps) {
    const message = `${run.pending.join(", ")} would exceed maxSteps, which is ${run.limits.maxSteps}.`;
    return { code: "MAX_STEPS", message };
  }
  run.step++;
  run.slots = run.pending.map((nodeId) => ({ nodeId, attempts: 0, forgiven: 0, writes: [] }));
  run.pending = [];
  return undefined;
}

/** Begins what it can of the step, and commits it once every node has ended. */
function workStep(run: Run, now: number): RunError | undefined {
  for (let slot = nextSlot(run); slot; slot = nextSlot(run)) {
    const { maxNodeRuns } = run.limits;
    if (run.nodeRuns >= maxNodeRuns) {
      // Attempts that are under way may finish first, so that a resumed run has their work.
      if (run.slots.some(({ open }) => open)) return undefined;
      const message = `${slot.nodeId} would exceed maxNodeRuns, which is ${maxNodeRuns}.`;
      return { code: "MAX_NODE_RUNS", message };
    }
    const error = beginAttempt(run, slot, now);
    if (error) return error;
  }
  if (run.slots.some(({ open }) => open)) return undefined;

  const fatal = run.slots.find(({ end }) => end === "fatal");
  if (!fatal?.failure) return commitStep(run);
  return { code: fatal.failure.code, message: `${fatal.nodeId}: ${fatal.failure.message}` };
}

/** People are asked last, one question at a time, and not at all in a step that has failed. */
function nextSlot({ graph, slots, limits }: Run): Slot | undefined {
  const open = slots.filter((slot) => slot.open).length;
  if (open >= limits.maxConcurrency) return undefined;
  const waiting = slots.filter((slot) => !slot.open && !slot.end);
  const automatic = waiting.find((slot) => nodeOf(graph, slot.nodeId).type !== "human");
  if (automatic || open > 0 || slots.some(({ end }) => end === "fatal")) return automatic;
  return waiting[0];
}
