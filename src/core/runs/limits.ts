import * as z from "zod";
import { KIB, MIB } from "../limits.ts";

export const MAX_GRAPH_NODES = 200;
export const MAX_GRAPH_LINKS = 2000;
export const MAX_GRAPH_BYTES = MIB;
export const MAX_REPLY_BYTES = MIB;
/** What a run's history keeps of its nodes' outputs, and its threads of their conversations. */
export const MAX_HISTORY_BYTES = 2 * MIB;
export const MAX_THREAD_BYTES = 2 * MIB;
export const MAX_TOOL_BYTES = 50 * KIB;
export const MAX_FAILURE_BYTES = 4 * KIB;
export const MAX_TOOL_CALLS_A_TURN = 32;
export const MAX_CONVERSATION_BYTES = 4 * MIB;
export const MAX_CITATIONS = 200;
/** Model calls in one hosted run. Each is a step, and a Workflow has at most 10,000. */
export const MAX_MODEL_CALLS = 4000;
export const MAX_UNCLAIMED_MS = 24 * 60 * 60 * 1000;
export const MAX_WAIT_SECONDS = 60;

export const count = z.int().positive();

export const limitsSchema = z.strictObject({
  maxSteps: count,
  maxNodeRuns: count,
  maxConcurrency: count,
  maxCostUsd: z.number().nonnegative(),
  maxTokens: count,
  timeoutMs: count,
  maxStateBytes: count,
  maxPromptBytes: count,
});
export type Limits = z.infer<typeof limitsSchema>;

export const DEFAULT_LIMITS: Limits = {
  maxSteps: 32,
  maxNodeRuns: 128,
  maxConcurrency: 4,
  maxCostUsd: 10,
  maxTokens: 1_000_000,
  timeoutMs: 1_800_000,
  maxStateBytes: 2 * MIB,
  maxPromptBytes: 256 * KIB,
};

/** What the platform can hold. A repository may set lower ceilings, never higher. */
export const SERVICE_CEILINGS = {
  maxSteps: 1000,
  maxNodeRuns: 1000,
  maxConcurrency: 32,
  timeoutMs: 7 * MAX_UNCLAIMED_MS,
  maxStateBytes: 4 * MIB,
  maxPromptBytes: MIB,
} satisfies Partial<Limits>;

/** A Worker has six connections. Each hosted attempt holds one, and the engine's turns need one. */
const MAX_HOSTED_CONCURRENCY = 5;

/** The repository's ceilings, and what the executor can bear. */
export function ceilingsFor(executor: string, own: Partial<Limits>): Partial<Limits> {
  if (executor !== "hosted") return own;
  const maxConcurrency = Math.min(own.maxConcurrency ?? Infinity, MAX_HOSTED_CONCURRENCY);
  return { ...own, maxConcurrency };
}

/** The limits that a run gets: those asked for, or the defaults, held under every ceiling. */
export function resolveLimits(asked: Partial<Limits>, ceilings: Partial<Limits> = {}): Limits {
  const limits = { ...DEFAULT_LIMITS, ...asked };
  for (const [name, ceiling] of [SERVICE_CEILINGS, ceilings].flatMap(Object.entries)) {
    limits[name as keyof Limits] = Math.min(limits[name as keyof Limits], ceiling);
  }
  return limits;
}
