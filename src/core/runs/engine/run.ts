import * as z from "zod";
import { type Usage, usageSchema } from "../../models/usage.ts";
import type { Failure, RunError } from "../failure.ts";
import { runErrorSchema } from "../failure.ts";
import type { Graph } from "../format/graph.ts";
import type { Limits } from "../limits.ts";
import type { State } from "../paths.ts";
import type { Write } from "./writes.ts";

export interface ToolResult {
  name: string;
  content: string;
}

/** How an attempt ended: an agent's reply, any other node's value, or a failure. */
export type AttemptOutcome =
  | { reply: string; toolResults?: ToolResult[] }
  | { value: unknown }
  | { failure: Failure };

/** Work done on an attempt between two times. Without an outcome, the attempt goes on. */
export interface Report {
  attemptId: string;
  from: number;
  to: number;
  usage: Usage;
  outcome?: AttemptOutcome;
}

/** One try at a node, open until its outcome is reported. */
export interface Attempt {
  id: string;
  offeredAt: number;
  backoffMs: number;
  startedAt?: number;
  usage: Usage;
}

/** A node's place in the step under way. */
export interface Slot {
  nodeId: string;
  /** Attempts begun in this step, and how many of them came before the run was last resumed. */
  attempts: number;
  forgiven: number;
  open?: Attempt;
  /** Why the last attempt failed. */
  failure?: Failure;
  /** `handled` is a failure that `onError` took; `fatal` is one that ends the run. */
  end?: "succeeded" | "handled" | "fatal";
  writes: Write[];
  exchange?: Exchange;
}

/** One turn of a thread's conversation. */
export interface Exchange {
  thread: string;
  prompt: string;
  reply: string;
}

export const historyEntrySchema = z.object({
  id: z.string().describe("The attempt's id"),
  step: z.int(),
  nodeId: z.string(),
  attempt: z.int(),
  status: z.enum(["completed", "failed"]),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime(),
  usage: usageSchema,
  question: z.string().optional().describe("What a human node asked"),
  output: z.unknown().optional().describe("Left out once the history holds 2 MiB of outputs"),
  error: runErrorSchema.optional(),
});
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

/** All that there is to a run, as plain JSON: the engine keeps nothing between calls. */
export interface Run {
  graph: Graph;
  limits: Limits;
  /** An artifact's `uri` is this and its attempt's id. */
  outputsUri: string;
  status: "running" | "completed" | "failed";
  error?: RunError;
  step: number;
  nodeRuns: number;
  usage: Usage;
  /** The times at which something was being worked on, disjoint and in order. */
  active: [from: number, to: number][];
  state: State;
  exchanges: Exchange[];
  /** The nodes of the next step. */
  pending: string[];
  /** The step under way, in schedule order; empty between steps. */
  slots: Slot[];
  barriers: Barriers;
  history: HistoryEntry[];
  historyBytes: number;
}

/** For each edge with several sources, the completions of each that it has not used. */
export type Barriers = number[][];
