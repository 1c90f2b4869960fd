import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";

const PAGE_ROWS = 8192;
const SAVE_EVERY_MS = 60_000;

interface Page {
  counts: Uint32Array;
  savedAt: number;
}

/**
 * How often each row has been in a brief. Counts grow in memory, and are saved when a row is first
 * briefed and otherwise once a minute at most. So "never" is exact, and any other count may be
 * short of the last minute before the object slept. A timer would cost more than the writes it saved.
 */
export class UseStore {
  static readonly calls = { name: "learningUses", updates: ["count"] } as const;

  readonly #db: Database;
  readonly #pages = new Map<number, Page>();

  constructor({ db }: RecordContext) {
    this.#db = db;
  }

  count(ids: readonly string[]): void {
    const due = new Set<number>();
    const query = "SELECT number FROM learnings WHERE id IN (SELECT value FROM json_each(?))";
    for (const { number } of this.#db.all<{ number: number }>(query, JSON.stringify(ids))) {
      const page = Math.floor(number / PAGE_ROWS);
      const { counts, savedAt } = this.#page(page);
      const before = this.of(number);
      counts[number % PAGE_ROWS] = before + 1;
      if (before === 0 || Date.now() - savedAt >= SAVE_EVERY_MS) due.add(page);
    }
    for (const page of due) {
      const { counts, savedAt } = Object.assign(this.#page(page), { savedAt: Date.now() });
      const used = counts.subarray(0, counts.findLastIndex(Boolean) + 1);
      const replace =
        "INSERT OR REPLACE INTO learning_uses (page, counts, saved_at) VALUES (?, ?, ?)";
      this.#db.run(replace, page, used.slice().buffer, savedAt);
    }
  }

  of(number: number): number {
    return this.#page(Math.floor(number / PAGE_ROWS)).counts[number % PAGE_ROWS] as number;
  }

  /** The numbers of the rows that have been briefed. */
  used(): number[] {
    const numbers: number[] = [];
    for (const { page } of this.#db.all<{ page: number }>("SELECT page FROM learning_uses")) {
      this.#page(page).counts.forEach((count, at) => {
        if (count > 0) numbers.push(page * PAGE_ROWS + at);
      });
    }
    return numbers;
  }

  #page(number: number): Page {
    let page = this.#pages.get(number);
    if (!page) {
      const query = "SELECT counts, saved_at FROM learning_uses WHERE page = ?";
      const saved = this.#db.first<{ counts: ArrayBuffer; saved_at: number }>(query, number);
      page = { counts: new Uint32Array(PAGE_ROWS), savedAt: saved?.saved_at ?? 0 };
      if (saved) page.counts.set(new Uint32Array(saved.counts));
      this.#pages.set(number, page);
    }
    return page;
  }
}
