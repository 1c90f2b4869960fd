import type { Actor } from "../../../core/actor.ts";
import type { Database } from "../storage/database.ts";
import type { EventLog, Journal } from "./event-log.ts";
import type { RecordContext } from "./store.ts";

interface SecretEvents {
  "secret.set": { name: string };
  "secret.removed": { name: string };
}

/** Secrets as `seal` gave them. Each is its event's erasable part, and goes when it is replaced. */
export class SecretStore {
  static readonly calls = {
    name: "secrets",
    reads: ["sealed"],
    writes: ["set"],
  } as const;

  readonly #db: Database;
  readonly #log: EventLog;
  readonly #journal: Journal<SecretEvents>;

  constructor({ db, log }: RecordContext) {
    this.#db = db;
    this.#log = log;
    this.#journal = log.journal<SecretEvents>({
      "secret.set": ({ seq, data }) => {
        this.#forget(data.name);
        db.run("INSERT INTO secrets (name, seq) VALUES (?, ?)", data.name, seq);
      },
      "secret.removed": ({ data }) => this.#forget(data.name),
    });
  }

  /** `null` removes the secret. */
  set(actor: Actor, name: string, sealed: string | null): void {
    if (sealed !== null) this.#journal.append("secret.set", actor, { name }, sealed);
    else if (this.#seqOf(name)) this.#journal.append("secret.removed", actor, { name });
  }

  sealed(name: string): string | undefined {
    const seq = this.#seqOf(name);
    return seq === undefined ? undefined : this.#log.erasable(seq);
  }

  names(): string[] {
    const rows = this.#db.all<{ name: string }>(
      "SELECT name FROM secrets JOIN erasable_parts USING (seq) ORDER BY name",
    );
    return rows.map(({ name }) => name);
  }

  #seqOf(name: string): number | undefined {
    return this.#db.first<{ seq: number }>("SELECT seq FROM secrets WHERE name = ?", name)?.seq;
  }

  #forget(name: string): void {
    const seq = this.#seqOf(name);
    if (seq !== undefined) this.#log.erase(seq);
    this.#db.run("DELETE FROM secrets WHERE name = ?", name);
  }
}
