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
  readonly #entries = new Map<string, { value: Value; at: number }>();

  /** What was not found is never kept: something just made works at once. */
  async get(key: string, lookUp: () => Promise<Value | undefined>): Promise<Value | undefined> {
    const now = Date.now();
    const entry = this.#entries.get(key);
    if (entry && entry.at > Math.max(now - FRESH_MS, forgottenAt)) return entry.value;

    const value = await lookUp();
    if (this.#entries.size >= MAX_ENTRIES) this.#entries.clear();
    if (value !== undefined) this.#entries.set(key, { value, at: now });
    return value;
  }
}
