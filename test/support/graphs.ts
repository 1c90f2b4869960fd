import { NO_USAGE, type Usage } from "../../src/core/models/usage.ts";
import { parseGraph } from "../../src/core/runs/check/check.ts";
import { type Assignment, assignmentFor } from "../../src/core/runs/engine/assignment.ts";
import { advance, createRun, type OpenSlot, openSlots } from "../../src/core/runs/engine/engine.ts";
import type { AttemptOutcome, Run } from "../../src/core/runs/engine/run.ts";
import { nodeOf } from "../../src/core/runs/format/graph.ts";
import { resolveLimits } from "../../src/core/runs/limits.ts";

/** A graph file that starts at its first node. */
export function graphOf(nodes: Record<string, object>, rest: object = {}) {
  const [entry] = Object.keys(nodes);
  return {
    schemaVersion: 2,
    name: "test",
    entry,
    nodes,
    policy: { allowNonInteractive: true },
    ...rest,
  };
}

export function agent(fields: object = {}) {
  return { type: "agent", prompt: "Do it.", readOnly: true, tools: [], ...fields };
}

export function set(...assign: object[]) {
  return { type: "set", assign };
}

export type Scripted = string | (AttemptOutcome & { usage?: Partial<Usage>; ms?: number });
/** `assignment` is there for agent nodes. */
export type Script = (slot: OpenSlot, assignment: Assignment, run: Run) => Scripted;

export function begin(source: unknown, input = {}): Run {
  const graph = parseGraph(source);
  return createRun(graph, input, resolveLimits(graph.limits), "/outputs");
}

/** Runs the engine to its end. `pick` chooses which of the open attempts ends next. */
export function play(from: Run, script: Script = () => "ok", pick = (_count: number) => 0): Run {
  let now = 0;
  let run = advance(from, [], now);
  while (run.status === "running") {
    const slots = openSlots(run);
    const slot = slots[pick(slots.length)] as OpenSlot;
    const isAgent = nodeOf(run.graph, slot.nodeId).type === "agent";
    const scripted = script(slot, (isAgent && assignmentFor(run, slot)) as Assignment, run);
    const {
      usage,
      ms = 0,
      ...outcome
    } = typeof scripted === "string" ? { reply: scripted } : scripted;
    const report = { attemptId: slot.open.id, from: now, to: now + ms, outcome };
    now += ms;
    // Through JSON, as between two turns of the Workflow.
    run = advance(
      JSON.parse(JSON.stringify(run)),
      [{ ...report, usage: { ...NO_USAGE, ...usage } }],
      now,
    );
  }
  return run;
}

export const FAILS: Scripted = {
  failure: { code: "AGENT_FAILED", message: "It broke.", retryable: true },
};

/** The nodes that ran, a string for each step. */
export function stepsOf({ history }: Pick<Run, "history">): string[] {
  const steps = Object.values(Object.groupBy(history, ({ step }) => step));
  return steps.map((entries = []) =>
    entries
      .map(({ nodeId }) => nodeId)
      .sort()
      .join(" "),
  );
}
