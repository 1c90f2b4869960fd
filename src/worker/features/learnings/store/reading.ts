import type { CountedLearning, LearningFilter } from "../../../../api/learnings.ts";
import type { Page } from "../../../../api/paging.ts";
import { type Action, type HistoryEntry, STATUSES } from "../../../../core/learnings/learning.ts";
import { MAX_HISTORY_ENTRIES } from "../../../../core/learnings/limits.ts";
import { searchQueryOf } from "../../../../core/learnings/relevance.ts";
import { canonicalScope } from "../../../../core/learnings/scope.ts";
import { WorkArea } from "../../../../core/learnings/work-area.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import { allOf, type Condition, inScopes } from "./conditions.ts";
import { LearningRows } from "./rows.ts";
import { scopesOf } from "./scopes.ts";
import { TermIndex } from "./term-index.ts";
import { UseStore } from "./uses.ts";

export class LearningStore {
  static readonly calls = {
    name: "learnings",
    reads: ["get", "list", "exportAfter"],
  } as const;

  readonly #db: Database;
  readonly #rows: LearningRows;
  readonly #index: TermIndex;
  readonly #uses: UseStore;

  constructor({ db, store }: RecordContext) {
    this.#db = db;
    this.#rows = store(LearningRows);
    this.#index = store(TermIndex);
    this.#uses = store(UseStore);
  }

  /** Newest first; with `q`, the rows that hold most of its rare words first. */
  list({ q, cursor, limit, ...filter }: LearningFilter & PageRequest): Page<CountedLearning> {
    const where = this.#condition(filter);
    // An id names one row, whatever its status.
    const number = q ? this.#rows.numberOf(q.trim()) : 0;
    if (number > 0) {
      const items = this.#rows.numbered([number]);
      const briefed = this.#uses.of(number);
      return { items: items.map((learning) => ({ ...learning, briefed })), next_cursor: null };
    }
    if (q?.trim()) return this.#search(q, where, { cursor, limit });

    const [condition, ...bindings] = allOf(where, ["number < ?", seqBefore(cursor)]);
    const clause = `WHERE ${condition} ORDER BY number DESC LIMIT ?`;
    const found = Array.from(
      this.#rows.select(clause, ...bindings, limit + 1),
      ([seq, learning]) => ({ seq, learning }),
    );
    return toPage(found, limit, ({ seq, learning }) => ({
      ...learning,
      briefed: this.#uses.of(seq),
    }));
  }

  get(id: string): CountedLearning & { history: HistoryEntry[]; replaces: string[] } {
    const learning = this.#rows.get(id);
    const later = this.#db.all<{ type: string; at: string; actor: string; content: string | null }>(
      `SELECT type, at, actor, content
       FROM learning_history JOIN events USING (seq) LEFT JOIN erasable_parts USING (seq)
       WHERE id = ? ORDER BY seq DESC LIMIT ?`,
      id,
      MAX_HISTORY_ENTRIES - 1,
    );
    const history = later.reverse().map(({ type, at, actor, content }): HistoryEntry => {
      const action = type.replace("learning.", "") as Action;
      const noteOf = (kind: Action): string | undefined =>
        (action === kind && content) || undefined;
      const why = noteOf("retracted");
      const source_task = noteOf("confirmed");
      return { action, at, by: JSON.parse(actor), why, source_task };
    });
    const added: HistoryEntry = { action: "added", at: learning.added_at, by: learning.author };
    const briefed = this.#uses.of(this.#rows.numberOf(id));
    const replaced = this.#db.all<{ id: string }>(
      "SELECT id FROM learnings WHERE superseded_by = ?",
      id,
    );
    const replaces = replaced.map((row) => row.id);
    return { ...learning, briefed, history: [added, ...history], replaces };
  }

  /** The next active rows as JSON Lines, oldest first, and the number to go on after. */
  exportAfter(after: number): { lines: string; next: number | null } {
    const { learnings, next } = this.#rows.activeAfter(after);
    return { lines: learnings.map(({ row }) => `${JSON.stringify(row)}\n`).join(""), next };
  }

  /** The cursor holds the ledger's size at the first page, so new rows cannot shift later ones. */
  #search(text: string, where: Condition, { cursor, limit }: PageRequest): Page<CountedLearning> {
    const total = this.#rows.count();
    const [size, start] = cursor === undefined ? [total, 0] : cursor.split("-").map(seqBefore);
    const through = Math.min(size as number, total);
    const { order } = this.#index.match(searchQueryOf(text), { through });
    const places = this.#index.firstWhere(order, where, limit + 1, start);
    const numbers = places.slice(0, limit).map((place) => order[place] as number);
    return {
      items: this.#rows
        .numbered(numbers)
        .map((learning, at) => ({ ...learning, briefed: this.#uses.of(numbers[at] as number) })),
      next_cursor: places.length > limit ? `${through}-${places[limit]}` : null,
    };
  }

  #condition(filter: LearningFilter): Condition {
    const { status, history, path, scope, kind, confidence, author, source_task } = filter;
    const statuses = status ? [status] : history ? STATUSES : ["active", "proposed"];
    const columns = {
      kind,
      confidence,
      author,
      source_task,
      scope: scope && canonicalScope(scope),
    };
    const equalities = Object.entries(columns).map(
      ([column, value]): Condition | false => value !== undefined && [`+${column} = ?`, value],
    );
    const area = path === undefined ? undefined : new WorkArea([path]);
    return allOf(
      // Spelled out, so that SQLite can choose a partial index.
      [`(${statuses.map((name) => `status = '${name}'`).join(" OR ")})`],
      area && inScopes(scopesOf(this.#db, statuses, { area })),
      filter.never_briefed && [
        "number NOT IN (SELECT value FROM json_each(?))",
        JSON.stringify(this.#uses.used()),
      ],
      ...equalities,
    );
  }
}
