import * as z from "zod";
import type { ProblemDocument } from "./problem.ts";
import type { ProblemCode } from "./problem-codes.ts";

/**
 * The kinds of background work. A job does all that is due for its key, so doing it twice is
 * harmless. `calls` is the outside service that it waits for, whose rate limit holds it back.
 */
export const JOBS = {
  /** Turns the deliveries about a commit into evidence. */
  credit: { calls: null },
  /** Gets a commit's trees and model. */
  fetch: { calls: "forge" },
  /** Takes a commit's approving reviews as accepting its changed harness. */
  accept: { calls: "forge" },
  /** Posts a commit's status. */
  status: { calls: "forge" },
  /** Finishes the tasks whose change has reached the default branch. */
  "finish-tasks": { calls: "forge" },
  /** Gives the ledger's new rows their vectors. */
  embed: { calls: "model" },
  /** Adds to the ledger what an approved run learned. */
  "run-learnings": { calls: null },
  /** Starts the review of a pull request, whose number is the key. */
  review: { calls: "forge" },
} as const satisfies Record<string, { calls: "forge" | "model" | null }>;

export type JobKind = keyof typeof JOBS;
const JOB_KINDS = Object.keys(JOBS) as JobKind[];

export interface QueuedJob {
  kind: JobKind;
  /** What it is about, such as a commit. A kind and a key have at most one job waiting. */
  key: string;
}

export type JobFailure = Pick<ProblemDocument, "code" | "detail" | "retry_after">;

export const deadLetterSchema = z.object({
  kind: z.enum(JOB_KINDS),
  key: z.string().describe("What the job is about, such as a commit"),
  commit: z.string().optional().describe("The key, where that is a commit"),
  attempts: z.int(),
  error: z.string(),
});
export type DeadLetter = z.output<typeof deadLetterSchema>;

/** How often a job is tried before it becomes a dead letter. */
export const MAX_JOB_ATTEMPTS = 8;
const FIRST_RETRY_MS = 1000;
const RETRY_GROWTH = 3;
/** Failures that time may mend. A commit that was just pushed can be a 404 for a moment. */
const TEMPORARY = new Set<ProblemCode>([
  "embedding-unavailable",
  "forge-unavailable",
  "forge-not-found",
  "internal",
  "object-outdated",
  "object-overloaded",
  "object-unavailable",
]);

/** How long to wait after a job's nth failure, or nothing if it should not be tried again. */
export function retryDelay({ code }: JobFailure, attempts: number): number | undefined {
  if (!TEMPORARY.has(code) || attempts >= MAX_JOB_ATTEMPTS) return undefined;
  return FIRST_RETRY_MS * RETRY_GROWTH ** (attempts - 1);
}
