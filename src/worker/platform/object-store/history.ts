import { Cache } from "../../../core/cache.ts";
import type { Walk } from "../../../core/git/history.ts";
import type { MergeBaseMemo, MergeBaseSearch } from "../../../core/git/reader.ts";
import { KIB } from "../../../core/limits.ts";
import type { Database } from "../storage/database.ts";

/** A few milliseconds of reading commits. */
const SLICE_COMMITS = 250;
const HELD_BYTES = 128 * KIB;

/** Objects can share a thread, and locally all do, so a long walk gives way between slices. */
export async function inSlices<Result>(walk: Walk<Result>): Promise<Result> {
  for (let steps = 1; ; steps++) {
    const step = walk.next();
    if (step.done) return step.value;
    if (steps % SLICE_COMMITS === 0) await scheduler.wait(0);
  }
}

/** A long search is also kept in SQLite, since a Durable Object forgets all else once it is idle. */
export class StoredMergeBases implements MergeBaseMemo {
  readonly #db: Database;
  readonly #held = new Cache<MergeBaseSearch>(HELD_BYTES);

  constructor(db: Database) {
    this.#db = db;
  }

  get(pair: string): MergeBaseSearch | undefined {
    const held = this.#held.get(pair);
    if (held) return held;
    const query = "SELECT search FROM merge_bases WHERE pair = ?";
    const row = this.#db.first<{ search: string }>(query, pair);
    return row && this.#held.set(pair, JSON.parse(row.search), row.search.length);
  }

  set(pair: string, search: MergeBaseSearch): void {
    const row = JSON.stringify(search);
    if (row.length > HELD_BYTES) return;
    this.#held.set(pair, search, row.length);
    if (search.read <= SLICE_COMMITS) return;
    this.#db.run("INSERT OR REPLACE INTO merge_bases (pair, search) VALUES (?, ?)", pair, row);
  }
}
