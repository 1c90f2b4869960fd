import * as z from "zod";
import type { ProblemDocument } from "./problem.ts";
import { MAX_JOB_ATTEMPTS } from "./ci/limits.ts";

/**
 * Background work on one commit: turn its deliveries into evidence, get its objects from the
 * forge, or post its status there. Each does all that is due, so doing it twice is harmless.
 */
const JOB_KINDS = ["credit", "fetch", "status"] as const;
export type JobKind = (typeof JOB_KINDS)[number];

export interface QueuedJob {
  kind: JobKind;
  commit: string;
}

export type JobFailure = Pick<ProblemDocument, "code" | "detail" | "retry_after">;

export const deadLetterSchema = z.object({
  kind: z.enum(JOB_KINDS),
  commit: z.string(),
  attempts: z.int(),
  error: z.string(),
});
export type DeadLetter = z.output<typeof deadLetterSchema>;

const FIRST_RETRY_MS = 1000;
const RETRY_GROWTH = 3;
/** A commit that was just pushed can be a 404 for a moment. */
const PASSING = new Set(["forge-unavailable", "forge-not-found", "internal"]);

/** How long to wait after a job's nth failure, or nothing if it should not be tried again. */
export function retryDelay({ code }: JobFailure, attempts: number): number | undefined {
  if (!PASSING.has(code) || attempts >= MAX_JOB_ATTEMPTS) return undefined;
  return FIRST_RETRY_MS * RETRY_GROWTH ** (attempts - 1);
}
