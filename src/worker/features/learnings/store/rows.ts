import type {
  HeldCitation,
  Learning,
  Readable,
  Status,
} from "../../../../core/learnings/learning.ts";
import type { Origin, Reach } from "../../../../core/learnings/origin.ts";
import type { Row } from "../../../../core/learnings/row.ts";
import { Problem } from "../../../../core/problem.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Binding, Database } from "../../../platform/storage/database.ts";

/** The erasable part of the event that added a row. */
export interface Text extends Reach {
  row: Row;
  citations: HeldCitation[];
  origin?: Origin;
}

export interface Batch {
  learnings: Readable[];
  /** The number to go on after, if there may be more. */
  next: number | null;
}

/** Few enough that the longest rows allowed still fit one answer of a Durable Object. */
const BATCH_ROWS = 250;

interface Stored {
  number: number;
  id: string;
  status: Status;
  approved: number;
  confirmations: number;
  superseded_by: string | null;
  at: string;
  actor: string;
  content: string | null;
}

const SELECT = `SELECT number, id, status, approved, confirmations, superseded_by, at, actor, content
  FROM learnings CROSS JOIN events USING (seq) LEFT JOIN erasable_parts USING (seq)`;

/** Reads learnings whole: the columns, the event that added each, and its text. */
export class LearningRows {
  readonly #db: Database;

  constructor({ db }: RecordContext) {
    this.#db = db;
  }

  /** The learnings that a clause (`WHERE …`) selects, each after its number. */
  *select(clause: string, ...bindings: Binding[]): Generator<[number, Learning]> {
    for (const stored of this.#db.each<Stored>(`${SELECT} ${clause}`, ...bindings)) {
      yield [stored.number, toLearning(stored)];
    }
  }

  /** In the order of `numbers`. */
  numbered(numbers: readonly number[]): Learning[] {
    const clause = "WHERE number IN (SELECT value FROM json_each(?))";
    const found = new Map(this.select(clause, JSON.stringify(numbers)));
    return numbers.map((number) => found.get(number) as Learning);
  }

  /** The next active rows that meet a condition, oldest first. */
  activeAfter(after: number, condition = "true"): Batch {
    const clause = `WHERE number > ? AND +status = 'active' AND ${condition} ORDER BY number LIMIT ?`;
    const found = [...this.select(clause, after, BATCH_ROWS)];
    const learnings = found.map(([, learning]) => learning as Readable);
    return { learnings, next: found[BATCH_ROWS - 1]?.[0] ?? null };
  }

  get(id: string): Learning {
    const [found] = [...this.select("WHERE id = ?", id)];
    if (found) return found[1];
    throw Problem.notFound("learning-not-found", "This repository has no learning with that id.");
  }

  /** A key is used again only by a row that replaces its holder, so the newest one counts. */
  withKey(key: string): Learning | undefined {
    const clause = "WHERE duplicate_key = ? ORDER BY number DESC LIMIT 1";
    return [...this.select(clause, key)][0]?.[1];
  }

  numberOf(id: string): number {
    const query = "SELECT number FROM learnings WHERE id = ?";
    return this.#db.first<{ number: number }>(query, id)?.number ?? 0;
  }

  /** Whether the last thing to happen to a row was that it left its rule file. */
  wasWithdrawnByImport(id: string): boolean {
    const query = `SELECT data ->> 'by_import' AS by_import FROM learning_history JOIN events USING (seq)
      WHERE id = ? ORDER BY seq DESC LIMIT 1`;
    return Boolean(this.#db.first<{ by_import: number | null }>(query, id)?.by_import);
  }

  hasWitness(id: string, witness: string): boolean {
    const query = "SELECT 1 FROM learning_witnesses WHERE id = ? AND witness = ?";
    return this.#db.first(query, id, witness) !== undefined;
  }

  count(): number {
    const query = "SELECT max(number) AS last FROM learnings";
    return this.#db.first<{ last: number | null }>(query)?.last ?? 0;
  }
}

export const witnessOf = {
  author: (id: string): string => `author ${id}`,
  task: (id: string): string => `task ${id.toWellFormed()}`,
};

function toLearning(stored: Stored): Learning {
  const { id, status, confirmations, superseded_by, content } = stored;
  const text: Text | undefined = content === null ? undefined : JSON.parse(content);
  return {
    id,
    status,
    author: JSON.parse(stored.actor),
    added_at: stored.at,
    approved: stored.approved === 1,
    confirmations,
    superseded_by,
    ...(text ?? { row: null, citations: [] }),
  };
}
