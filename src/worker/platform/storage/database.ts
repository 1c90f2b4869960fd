export type Binding = string | number | null | ArrayBuffer | Uint8Array;

/** Just under the 2 MB that Cloudflare allows a row, which the local runtime does not enforce. */
export const MAX_ROW_BYTES = 1_900_000;

/** A Durable Object's SQLite. Bind lists as JSON through `json_each`, and booleans as numbers. */
export class Database {
  readonly #storage: DurableObjectStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  /** Runs a statement and says whether it wrote anything. */
  run(query: string, ...bindings: Binding[]): boolean {
    return this.#storage.sql.exec(query, ...bindings).rowsWritten > 0;
  }

  all<Row>(query: string, ...bindings: Binding[]): Row[] {
    return this.#storage.sql.exec(query, ...bindings).toArray() as Row[];
  }

  first<Row>(query: string, ...bindings: Binding[]): Row | undefined {
    return this.all<Row>(query, ...bindings)[0];
  }

  /** Rows one at a time, for a result that need not fit in memory. */
  each<Row>(query: string, ...bindings: Binding[]): Iterable<Row> {
    return this.#storage.sql.exec(query, ...bindings) as Iterable<Row>;
  }

  transaction<T>(work: () => T): T {
    return this.#storage.transactionSync(work);
  }

  /** Applies the scripts that this database has not seen. A released script never changes. */
  migrate(scripts: readonly string[]): void {
    this.run("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)");
    const applied = this.all("SELECT version FROM migrations").length;
    if (applied > scripts.length) throw new Error("This data was written by a later release.");
    for (const [index, script] of scripts.entries()) {
      if (index < applied) continue;
      this.transaction(() => {
        this.run(script);
        this.run("INSERT INTO migrations (version) VALUES (?)", index + 1);
      });
    }
  }
}
