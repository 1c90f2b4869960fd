import pRetry from "p-retry";
import { Problem } from "../../core/problem.ts";
import { logInfo } from "./log.ts";

const BACKOFF = { retries: 6, minTimeout: 20, randomize: true };
const UPGRADE_WAIT_SECONDS = 5;
const OVERLOAD_WAIT_SECONDS = 10;

type Fault = "overloaded" | "retryable" | "outdated";

/**
 * Makes a call that is safe to repeat. A deploy or a move of the object fails the calls that are
 * in flight, before or after they took effect, and the stub stays broken: `call` must get a new one.
 */
export function callObject<T>(fields: { repo?: string }, call: () => Promise<T>): Promise<T> {
  return pRetry(call, {
    ...BACKOFF,
    onFailedAttempt({ error, attemptNumber }) {
      const fault = faultOf(error);
      if (fault) logInfo({ ...fields, code: `object-${fault}`, attempt: attemptNumber });
    },
    shouldRetry: ({ error }) => faultOf(error) === "retryable",
  }).catch((error) => {
    const fault = faultOf(error);
    throw fault ? PROBLEMS[fault]() : error;
  });
}

/** An object that is in use can keep its code for five minutes after a deploy. */
export function objectOutdated(): Problem {
  const detail = "The service is being upgraded, which can take five minutes. Try again.";
  return Problem.unavailable("object-outdated", detail, { retry_after: UPGRADE_WAIT_SECONDS });
}

const PROBLEMS: Record<Fault, () => Problem> = {
  outdated: objectOutdated,
  overloaded: () =>
    Problem.unavailable("object-overloaded", "This repository has too many requests waiting.", {
      retry_after: OVERLOAD_WAIT_SECONDS,
    }),
  retryable: () =>
    Problem.unavailable("object-unavailable", "This repository's storage cannot be reached."),
};

function faultOf(error: Error & { overloaded?: boolean; retryable?: boolean }): Fault | undefined {
  // An overloaded object can be marked retryable too, and each retry would add to its load.
  if (error.overloaded) return "overloaded";
  if (error.retryable) return "retryable";
  return /^The RPC receiver does not implement/.test(error.message) ? "outdated" : undefined;
}
