import * as z from "zod";
import { render } from "./engine/assignment.ts";
import { activeMs, openSlots } from "./engine/engine.ts";
import type { Run } from "./engine/run.ts";
import type { Failure } from "./failure.ts";
import { nodeOf } from "./format/graph.ts";
import { isMutating, isReviewer, questionKindSchema } from "./format/node.ts";

/** An open attempt as the record knows it: enough to lease it, and none of its text. */
export interface Offer {
  id: string;
  nodeId: string;
  attempt: number;
  kind: "agent" | "human";
  backoffMs: number;
  /** When that backoff is over. */
  readyAt: number;
  timeoutMs: number;
  mutating: boolean;
  /** Whether whoever answers it decides how far the run's verdict can be trusted. */
  judges: boolean;
}

export function offersOf(run: Run): Offer[] {
  // One more than is left, so that an attempt that uses it all takes the run past its limit.
  const timeLeft = run.limits.timeoutMs - activeMs(run) + 1;
  return openSlots(run).map(({ nodeId, attempts, open }) => {
    const node = nodeOf(run.graph, nodeId);
    return {
      id: open.id,
      nodeId,
      attempt: attempts,
      kind: node.type === "human" ? "human" : "agent",
      backoffMs: open.backoffMs,
      readyAt: open.offeredAt + open.backoffMs,
      timeoutMs: Math.min(node.limits.timeoutMs, timeLeft),
      mutating: isMutating(node),
      judges: isReviewer(node) || node.type === "human",
    };
  });
}

export function nodeTimeout(timeoutMs: number): Failure {
  const message = `There was no reply within ${timeoutMs} ms.`;
  return { code: "NODE_TIMEOUT", message, retryable: true };
}

export const interruptSchema = z.object({
  id: z.string().describe("An answer names this"),
  nodeId: z.string(),
  kind: questionKindSchema,
  prompt: z.string(),
  options: z.array(z.string()).optional(),
  pause: z.boolean().describe("Whether a client should leave the question rather than ask it now"),
});
export type Interrupt = z.infer<typeof interruptSchema>;

/** The question that a run is waiting on, if it is. */
export function interruptOf(run: Run): Interrupt | undefined {
  for (const { nodeId, open } of openSlots(run)) {
    const node = nodeOf(run.graph, nodeId);
    if (node.type !== "human") continue;
    const { kind, options, pause } = node;
    return { id: open.id, nodeId, kind, prompt: render(run, node.prompt), options, pause };
  }
  return undefined;
}

/** Why a value does not answer a question, or nothing. */
export function answerError({ kind, options = [] }: Interrupt, value: unknown): string | undefined {
  if (kind === "confirm") return typeof value === "boolean" ? undefined : "Answer true or false";
  if (kind === "select") {
    const isOption = typeof value === "string" && options.includes(value);
    return isOption ? undefined : `Answer one of: ${options.join(", ")}`;
  }
  const isBlank = value === null || (typeof value === "string" && value.trim() === "");
  return isBlank ? "The answer is empty" : undefined;
}
