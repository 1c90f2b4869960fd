import type { Actor } from "../../../core/actor.ts";
import {
  EMPTY_LOG,
  erasableHash,
  eventHash,
  type LogHead,
  type StoredEvent,
} from "../../../core/chain.ts";
import { randomHex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import { byteLength } from "../../../core/text.ts";
import { type Database, MAX_ROW_BYTES } from "../storage/database.ts";

/** An event as a projection sees it. */
export interface Logged<Data> {
  seq: number;
  at: string;
  actor: Actor;
  data: Data;
  /** Text that lives beside the chain. It is absent on a replay if it has been erased. */
  erasable?: string;
}

/**
 * How each of a subject's events changes its tables. `Events` maps a type to its data. A
 * projection reads nothing but the event and those tables, and has no other effect (no clock, no
 * timer, no further event), so that replaying the log rebuilds the tables exactly.
 */
export type Projection<Events> = { [Type in keyof Events]: (event: Logged<Events[Type]>) => void };

export interface Journal<Events> {
  append<Type extends keyof Events & string>(
    type: Type,
    actor: Actor,
    data: Events[Type],
    erasable?: string,
  ): Logged<Events[Type]>;
}

/** The repository's append-only, hash-chained record. Every other table derives from it. */
export class EventLog {
  readonly #db: Database;
  readonly #projections = new Map<string, (event: Logged<never>) => void>();
  readonly #listeners: Partial<Projection<Record<string, never>>>[] = [];
  #isReading = false;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Registers a subject's projection, and gives the only way to append its events. */
  journal<Events>(projection: Projection<Events>): Journal<Events> {
    for (const [type, project] of Object.entries(projection)) {
      this.#projections.set(type, project as (event: Logged<never>) => void);
    }
    return {
      append: (type, { id, name, role }, data, text) => {
        if (this.#isReading) throw new TypeError(`A call that is listed as a read logged ${type}.`);
        // SQLite would give back other text than was hashed for half of a surrogate pair.
        const erasable = text?.toWellFormed();
        const actor = { id, name, role };
        const stored = this.#chain(type, JSON.stringify(actor), JSON.stringify(data), erasable);
        const event = { seq: stored.seq, at: stored.at, actor, data, erasable };
        this.#insert(stored);
        projection[type](event);
        for (const listener of this.#listeners) listener[type]?.(event as Logged<never>);
        return event;
      },
    };
  }

  /** For effects, such as a timer: called in the transaction of a new event, never on a replay. */
  listen<Events>(listener: Partial<Projection<Events>>): void {
    this.#listeners.push(listener);
  }

  /** A read may be repeated with no idempotency key, which is safe only if it logs nothing. */
  withoutAppends<T>(read: () => T): T {
    this.#isReading = true;
    try {
      return read();
    } finally {
      this.#isReading = false;
    }
  }

  head(): LogHead {
    const last = "SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1";
    return this.#db.first(last) ?? EMPTY_LOG;
  }

  hashAt(seq: number): string | undefined {
    return this.#db.first<{ hash: string }>("SELECT hash FROM events WHERE seq = ?", seq)?.hash;
  }

  erasable(seq: number): string | undefined {
    const query = "SELECT content FROM erasable_parts WHERE seq = ?";
    return this.#db.first<{ content: string }>(query, seq)?.content;
  }

  erase(seq: number): void {
    this.#db.run("DELETE FROM erasable_parts WHERE seq = ?", seq);
  }

  /** The events that follow `seq`, oldest first. */
  after(seq: number): Iterable<StoredEvent> {
    return this.#db.each(
      `SELECT events.*, salt, content AS erasable
       FROM events LEFT JOIN erasable_parts USING (seq) WHERE seq > ? ORDER BY seq`,
      seq,
    );
  }

  /** Takes the next event of another log, as it stands, and projects it. */
  replay(stored: StoredEvent): void {
    const project = this.#projections.get(stored.type);
    if (!project) {
      const detail = `Event ${stored.seq} is of a type that this release does not know.`;
      throw Problem.invalid("event-unknown", detail);
    }
    this.#insert(stored);
    project({
      seq: stored.seq,
      at: stored.at,
      actor: JSON.parse(stored.actor),
      data: JSON.parse(stored.data) as never,
      erasable: stored.erasable ?? undefined,
    });
  }

  #chain(type: string, actor: string, data: string, erasable: string | undefined): StoredEvent {
    if (Math.max(byteLength(data), byteLength(erasable ?? "")) > MAX_ROW_BYTES) {
      const detail = `A ${type} event is larger than the limit of ${MAX_ROW_BYTES} bytes.`;
      throw Problem.tooLarge("event-too-large", detail);
    }
    const head = this.head();
    const salt = erasable === undefined ? null : randomHex(16);
    const erasable_hash = salt && erasableHash(salt, erasable ?? "");
    const at = new Date().toISOString();
    const event = { seq: head.seq + 1, at, type, actor, data, erasable_hash };
    return { ...event, hash: eventHash(head.hash, event), salt, erasable: erasable ?? null };
  }

  #insert(event: StoredEvent): void {
    const { seq, at, type, actor, data, erasable_hash, hash, salt, erasable } = event;
    const values = [seq, at, type, actor, data, erasable_hash, hash];
    this.#db.run(
      `INSERT INTO events (seq, at, type, actor, data, erasable_hash, hash)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
      ...values,
    );
    if (erasable === null) return;
    this.#db.run(
      "INSERT INTO erasable_parts (seq, salt, content) VALUES (?, ?, ?)",
      seq,
      salt,
      erasable,
    );
  }
}
