import { setTimeout as sleep } from "node:timers/promises";
import { Problem } from "../../core/problem.ts";

const PATIENCE_MS = 60_000;
const PAUSE_MS = 500;

/** A service that was never there is not waited for. */
let hasAnswered = false;

/** Rides out a restart of the service: a run survives one, and so should whoever attends it. */
export async function patiently<T>(call: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      const answer = await call();
      hasAnswered = true;
      return answer;
    } catch (error) {
      const status = error instanceof Problem ? error.document.status : 0;
      const mayPass = hasAnswered && (status >= 500 || status === 429);
      if (!mayPass || Date.now() > deadline) throw error;
      await sleep(PAUSE_MS);
    }
  }
}
