import type { Database } from "../storage/database.ts";

const FIRST_RETRY_MS = 2_000;
const LAST_RETRY_MS = 5 * 60_000;
const FIRED_AT_ONCE = 50;

/** One kind of timer. Each key has at most one time. */
export interface Timer {
  set(key: string, due: number): void;
  /** As `set`, but an earlier time stands. That writes nothing, so it suits a busy key. */
  setAtLatest(key: string, due: number): void;
  clear(key: string): void;
  isSet(key: string): boolean;
}

type OnDue = (key: string) => void | Promise<void>;

/** Many timers on the one alarm that a Durable Object has. Each fires at least once. */
export class Timers {
  readonly #db: Database;
  readonly #storage: DurableObjectStorage;
  readonly #handlers = new Map<string, OnDue>();
  #armedFor = Number.POSITIVE_INFINITY;

  constructor(db: Database, storage: DurableObjectStorage) {
    this.#db = db;
    this.#storage = storage;
  }

  /** `onDue` is called again later if it throws, or if the object dies first. */
  kind(kind: string, onDue: OnDue): Timer {
    this.#handlers.set(kind, onDue);
    const setWhere = (condition: string) => (key: string, due: number) => {
      const isChanged = this.#db.run(
        `INSERT INTO timers (kind, key, due, attempts) VALUES (?, ?, ?, 0)
         ON CONFLICT DO UPDATE SET due = excluded.due, attempts = 0 WHERE ${condition}`,
        kind,
        key,
        Math.ceil(due),
      );
      // Once the caller's transaction has ended, yet before its writes are confirmed.
      if (isChanged) queueMicrotask(() => this.#arm());
    };
    return {
      set: setWhere("true"),
      setAtLatest: setWhere("excluded.due < due OR attempts > 0"),
      isSet: (key) =>
        this.#db.first("SELECT 1 FROM timers WHERE kind = ? AND key = ?", kind, key) !== undefined,
      clear: (key) => {
        this.#db.run("DELETE FROM timers WHERE kind = ? AND key = ?", kind, key);
      },
    };
  }

  async fire(onError: (error: unknown) => void): Promise<void> {
    const now = Date.now();
    this.#armedFor = Number.POSITIVE_INFINITY;
    // Putting a timer off before its handler runs is what makes a failure or a crash retry it.
    const due = this.#db.all<{ kind: string; key: string }>(
      `UPDATE timers SET due = ?1 + min(?2 << min(attempts, 16), ?3), attempts = attempts + 1
       WHERE rowid IN (SELECT rowid FROM timers WHERE due <= ?1 ORDER BY due LIMIT ?4)
       RETURNING kind, key`,
      now,
      FIRST_RETRY_MS,
      LAST_RETRY_MS,
      FIRED_AT_ONCE,
    );
    await Promise.all(due.map(({ kind, key }) => this.#fireOne(kind, key).catch(onError)));
    this.#arm();
  }

  async #fireOne(kind: string, key: string): Promise<void> {
    await this.#handlers.get(kind)?.(key);
    // A timer that was set again meanwhile has no attempts, and stays.
    this.#db.run("DELETE FROM timers WHERE kind = ? AND key = ? AND attempts > 0", kind, key);
  }

  #arm(): void {
    const next = this.#db.first<{ due: number }>("SELECT due FROM timers ORDER BY due LIMIT 1");
    // Only ever brought forward: setting it anew at each write would keep a due alarm from firing.
    if (!next || next.due >= this.#armedFor) return;
    this.#armedFor = next.due;
    void this.#storage.setAlarm(Math.max(next.due, Date.now()));
  }
}
