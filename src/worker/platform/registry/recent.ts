import { LRUCache } from "lru-cache";

/** How long a look-up is believed, and so the longest that a revoked token goes on working. */
const FRESH_MS = 5_000;
const MAX_ENTRIES = 10_000;

let forgottenAt = 0;

/** Makes a withdrawal take effect in this isolate at once. Others follow within FRESH_MS. */
export function forgetRecent(): void {
  forgottenAt = Date.now();
}

/** Recent look-ups, so that a busy caller does not cost a D1 query for each request. */
export class Recent<Value> {
  readonly #entries = new LRUCache<string, { value: Value; at: number }>({ max: MAX_ENTRIES });

  /** What was not found is never kept: something just made works at once. */
  async get(key: string, lookUp: () => Promise<Value | undefined>): Promise<Value | undefined> {
    // Age counts from before the look-up, or one that raced a withdrawal would outlive it.
    const now = Date.now();
    const entry = this.#entries.get(key);
    if (entry && entry.at > Math.max(now - FRESH_MS, forgottenAt)) return entry.value;
    const value = await lookUp();
    if (value !== undefined) this.#entries.set(key, { value, at: now });
    return value;
  }

  forget(key: string): void {
    this.#entries.delete(key);
  }
}
