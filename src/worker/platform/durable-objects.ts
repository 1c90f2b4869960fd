import { Problem, type ProblemDocument } from "../../core/problem.ts";

/** A result on its way out of a Durable Object: an exception would lose its class and members. */
export type Outcome<T> = { value: T } | { problem: ProblemDocument };

export async function toOutcome<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof Problem) return { problem: error.document };
    throw error;
  }
}

export function fromOutcome<T>(outcome: Outcome<T>): T {
  if ("problem" in outcome) throw new Problem(outcome.problem);
  return outcome.value;
}
