import { LRUCache } from "lru-cache";

/** Results of pure functions, which never go stale. The least recently used make room for new ones. */
export class Cache<Value extends NonNullable<unknown>> {
  readonly #values: LRUCache<string, Value>;

  /** `capacity` bounds the length of the keys plus the `weight` of each value. */
  constructor(capacity: number) {
    this.#values = new LRUCache({ maxSize: capacity });
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  /** A value above the capacity is kept alone, since it is the dearest to make again. */
  set(key: string, value: Value, weight: number): Value {
    const size = Math.min(Math.ceil(key.length + weight) || 1, this.#values.maxSize);
    this.#values.set(key, value, { size });
    return value;
  }

  clear(): void {
    this.#values.clear();
  }
}
