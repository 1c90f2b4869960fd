import { Problem } from "../core/problem.ts";
import type { ProblemCode } from "../core/problem-codes.ts";

export const EXIT = {
  /** The claim holds, or the command worked. */
  ok: 0,
  refused: 1,
  /** Wrong usage or invalid input. */
  usage: 2,
  /** The claim could not be judged, which is never a pass. */
  unjudged: 3,
} as const;

export function usageError(detail: string): Problem {
  return Problem.invalid("usage", detail);
}

export function unjudgedError(code: ProblemCode, detail: string): Problem {
  return Problem.unavailable(code, detail);
}

/** Sets the exit code from a verdict. */
export function exitUnless(holds: boolean): void {
  if (!holds) process.exitCode = EXIT.refused;
}

export function exitCodeFor(error: unknown): number {
  if (!(error instanceof Problem)) return EXIT.unjudged;
  const { status } = error.document;
  // A dead token or a rate limit says nothing against what the caller asked.
  return status === 401 || status === 429 || status >= 500 ? EXIT.unjudged : EXIT.usage;
}
