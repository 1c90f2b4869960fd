import pRetry from "p-retry";
import { Problem } from "../../core/problem.ts";

const EVERY_HALF_SECOND_FOR_A_MINUTE = {
  retries: Number.POSITIVE_INFINITY,
  minTimeout: 500,
  factor: 1,
  maxRetryTime: 60_000,
};

/** A service that never answered is more likely a wrong address than a restart. */
let hasAnswered = false;

/** Rides out a restart of the service: a run survives one, and so should whoever attends it. */
export async function withRetry<T>(call: () => Promise<T>): Promise<T> {
  const answer = await pRetry(call, {
    ...EVERY_HALF_SECOND_FOR_A_MINUTE,
    shouldRetry: ({ error }) => hasAnswered && isTemporary(error),
  });
  hasAnswered = true;
  return answer;
}

function isTemporary(error: Error): boolean {
  const status = error instanceof Problem ? error.document.status : 0;
  return status >= 500 || status === 429;
}
