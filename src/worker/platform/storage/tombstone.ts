import { Problem } from "../../../core/problem.ts";

const KEY = "erased";

/** Empties an object and marks it, or a request that was already admitted would fill it again. */
export async function bury(storage: DurableObjectStorage): Promise<void> {
  await storage.deleteAll();
  storage.kv.put(KEY, true);
}

export function isBuried(storage: DurableObjectStorage): boolean {
  return storage.kv.get(KEY) === true;
}

export function repoDeleted(): Problem {
  return Problem.notFound("repo-not-found", "This repository has been deleted.");
}
