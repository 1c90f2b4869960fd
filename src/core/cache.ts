/**
 * Results of pure functions, which can never go stale. Starting afresh when it is full is cheaper
 * than tracking use, and costs only the first question after it.
 */
export class Cache<Value> {
  readonly #values = new Map<string, Value>();
  readonly #capacity: number;
  #weight = 0;

  /** `capacity` bounds the length of the keys plus the `weight` of each value. */
  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string): Value | undefined {
    return this.#values.get(key);
  }

  set(key: string, value: Value, weight: number): Value {
    if (this.#weight > this.#capacity) this.clear();
    this.#values.set(key, value);
    this.#weight += key.length + weight;
    return value;
  }

  clear(): void {
    this.#values.clear();
    this.#weight = 0;
  }
}
