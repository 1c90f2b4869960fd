import { termsOf } from "../../../../core/language/terms.ts";
import { type Matches, matchRows, type Query } from "../../../../core/learnings/relevance.ts";
import type { Row } from "../../../../core/learnings/row.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import type { Condition } from "./conditions.ts";
import { LearningRows } from "./rows.ts";

/** FTS5 writes a segment for each transaction, so rows go in by batches, or before a search. */
const BATCH_ROWS = 128;

/** Tags the rejected preferences. No text yields a term with this sign in it. */
const REJECTION = "§rejection";

export interface MatchOptions {
  /** Leaves out the rows that came after this one. */
  through?: number;
  rejectionsOnly?: boolean;
}

/** Which rows hold which terms, whatever their status. */
export class TermIndex {
  readonly #db: Database;
  readonly #rows: LearningRows;
  #additions = 0;

  constructor({ db, store }: RecordContext) {
    this.#db = db;
    this.#rows = store(LearningRows);
  }

  noteAddition(): void {
    if (++this.#additions >= BATCH_ROWS) this.#catchUp();
  }

  erase(id: string): void {
    const number = "SELECT number FROM learnings WHERE id = ?";
    if (!this.#db.run(`UPDATE learning_terms SET terms = '' WHERE rowid = (${number})`, id)) return;
    // A deletion only adds markers. The terms leave the index when its segments are merged.
    this.#db.run("INSERT INTO learning_terms (learning_terms) VALUES ('optimize')");
  }

  match(query: Query, options: MatchOptions = {}): Matches {
    this.#catchUp();
    const { through = this.#rows.count(), rejectionsOnly } = options;
    // A term holds only letters, digits and marks, so in quotes it is never search syntax.
    const lists = this.#db.all<{ term: string; rows: string }>(
      `SELECT value AS term, (
         SELECT json_group_array(rowid) FROM learning_terms
         WHERE learning_terms MATCH '"' || value || '"' || ?
         AND rowid <= CAST(? AS INTEGER)
       ) AS rows FROM json_each(?)`,
      rejectionsOnly ? ` AND "${REJECTION}"` : "",
      through,
      JSON.stringify([...query.keys()]),
    );
    return matchRows(
      query,
      new Map(lists.map(({ term, rows }) => [term, JSON.parse(rows)])),
      through,
    );
  }

  /** The first `count` places in `order`, from `start` on, whose rows meet a condition. */
  firstWhere(order: readonly number[], where: Condition, count: number, start = 0): number[] {
    const [condition, ...bindings] = where;
    const places: number[] = [];
    // Most matches are never needed, so they go to SQLite in growing slices.
    for (let at = start, size = 4 * count; at < order.length && places.length < count; size *= 4) {
      const found = this.#db.all<{ place: number }>(
        `SELECT slice.key AS place FROM json_each(?) AS slice
         CROSS JOIN learnings ON number = slice.value WHERE ${condition} LIMIT ?`,
        JSON.stringify(order.slice(at, at + size)),
        ...bindings,
        count - places.length,
      );
      for (const { place } of found) places.push(at + place);
      at += size;
    }
    return places;
  }

  /** The terms of each of these rows. Call it after `match`. */
  termsOf(numbers: readonly number[]): Map<number, string[]> {
    const found = this.#db.all<{ number: number; terms: string }>(
      "SELECT rowid AS number, terms FROM learning_terms WHERE rowid IN (SELECT value FROM json_each(?))",
      JSON.stringify(numbers),
    );
    return new Map(found.map(({ number, terms }) => [number, terms.split(" ")]));
  }

  #catchUp(): void {
    const last = "SELECT rowid FROM learning_terms ORDER BY rowid DESC LIMIT 1";
    const waiting = [...this.#rows.select(`WHERE number > coalesce((${last}), 0) ORDER BY number`)];
    for (const [number, { row }] of waiting) {
      const insert = "INSERT INTO learning_terms (rowid, terms) VALUES (?, ?)";
      this.#db.run(insert, number, row ? indexedTerms(row).join(" ") : "");
    }
    this.#additions = 0;
  }
}

function indexedTerms({ kind, statement, diagnosis = "" }: Row): string[] {
  const terms = termsOf(`${statement}\n${diagnosis}`);
  return kind === "rejected-preference" ? [...terms, REJECTION] : terms;
}
