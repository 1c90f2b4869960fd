import * as z from "zod";
import { usageSchema } from "../models/usage.ts";
import { activeMs } from "./engine/engine.ts";
import { historyEntrySchema, type Run } from "./engine/run.ts";
import { halfSatisfied, linksOf } from "./engine/schedule.ts";
import { runErrorSchema } from "./failure.ts";
import { graphSchema } from "./format/graph.ts";
import { limitsSchema } from "./limits.ts";
import { interruptOf, interruptSchema } from "./offer.ts";
import { GRAPH_ORIGINS } from "./policy.ts";
import { resultOf } from "./result.ts";

export const runStatusSchema = z.enum([
  "running",
  "interrupted",
  "completed",
  "failed",
  "cancelled",
]);
export type RunStatus = z.infer<typeof runStatusSchema>;

export function hasEnded(status: RunStatus): boolean {
  return status !== "running" && status !== "interrupted";
}

export const executorSchema = z.enum(["pull", "hosted"]);
const stateSchema = z.record(z.string(), z.unknown());

/** What the record holds of a run. */
export const runSummarySchema = z.object({
  id: z.string(),
  status: runStatusSchema,
  name: z.string().describe("The graph's name"),
  origin: z.enum(GRAPH_ORIGINS).describe("Where the graph came from"),
  title: z.string().describe("The start of `input.task`"),
  executor: executorSchema,
  task_id: z.string().nullable(),
  commit: z.string().nullable(),
  started_by: z.string(),
  started_at: z.iso.datetime(),
  ended_at: z.iso.datetime().nullable(),
  step: z.int(),
  nodeRuns: z.int(),
  usage: usageSchema,
  limits: limitsSchema,
  events: z.int().describe("The id of its latest event: follow on from there"),
  verdict: z.string().nullable().describe("The status that the result gives itself, if it has one"),
  trust: z
    .enum(["ci", "local"])
    .describe("`ci` once a reviewer is answered for, unless an agent token judged in this run"),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

/** Whether a run completed and, if its result has a status, was approved. */
export function hasSucceeded({ status, verdict }: RunSummary): boolean {
  return status === "completed" && (verdict ?? "approved") === "approved";
}

const openAttemptSchema = z.object({
  id: z.string(),
  nodeId: z.string(),
  attempt: z.int(),
  claimed: z.boolean(),
  mutating: z.boolean(),
});
export type OpenAttempt = z.infer<typeof openAttemptSchema>;

export const runDocumentSchema = runSummarySchema.extend({
  input: z.unknown(),
  activeMs: z.number(),
  open: z.array(openAttemptSchema).describe("The agent nodes that are waiting or being worked on"),
  interrupt: interruptSchema.nullable(),
  result: stateSchema.nullable(),
  error: runErrorSchema.nullable(),
  partial: stateSchema
    .nullable()
    .describe("The last committed state, if it failed or was cancelled"),
  state: stateSchema
    .optional()
    .describe("The final state, if the graph sets `result.includeState`"),
  warnings: z.array(z.string()),
  history: z.array(historyEntrySchema).describe("Every attempt that has ended, in that order"),
  graph: graphSchema,
});
export type RunDocument = z.infer<typeof runDocumentSchema>;

/** Joins the record's word on a run, which is the later, to the engine's last checkpoint. */
export function documentOf(
  summary: RunSummary,
  open: OpenAttempt[],
  run: Run,
  stoppedBy: Run["error"],
): RunDocument {
  const { status } = summary;
  const isCompleted = status === "completed";
  return {
    ...summary,
    input: run.state.input,
    activeMs: activeMs(run),
    open,
    interrupt: (status === "interrupted" && interruptOf(run)) || null,
    result: isCompleted ? resultOf(run.graph, run.state) : null,
    error: (status === "failed" && (stoppedBy ?? run.error)) || null,
    partial: status === "failed" || status === "cancelled" ? run.state : null,
    state: isCompleted && run.graph.result.includeState ? run.state : undefined,
    warnings: hasEnded(status) ? halfSatisfied(linksOf(run.graph), run.barriers) : [],
    history: run.history,
    graph: run.graph,
  };
}
