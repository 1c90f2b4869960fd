import type { Audit, Counts } from "../../../../core/learnings/audit.ts";
import { type Claim, findContradictions } from "../../../../core/learnings/contradictions.ts";
import { type Readable, STATUSES, type Status } from "../../../../core/learnings/learning.ts";
import { KINDS, type Kind } from "../../../../core/learnings/row.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import type { Batch } from "./rows.ts";
import { LearningRows } from "./rows.ts";
import { scopesOf } from "./scopes.ts";

const IDS_PER_SCOPE = 20;

/** What `stats` and `audit` read. */
export class AuditStore {
  static readonly calls = {
    name: "ledgerAudit",
    reads: ["counts", "contradictions", "citedAfter", "scopes", "rowsIn"],
  } as const;

  readonly #db: Database;
  readonly #rows: LearningRows;

  constructor({ db, store }: RecordContext) {
    this.#db = db;
    this.#rows = store(LearningRows);
  }

  counts(): Counts {
    const groups = this.#db.all<{ status: Status; kind: Kind; rows: number }>(
      "SELECT status, kind, sum(count) AS rows FROM learning_counts GROUP BY status, kind",
    );
    const counts = { total: 0, by_status: zeroes(STATUSES), by_kind: zeroes(KINDS) };
    for (const { status, kind, rows } of groups) {
      counts.total += rows;
      counts.by_status[status] += rows;
      if (status === "active") counts.by_kind[kind] += rows;
    }
    return counts;
  }

  contradictions(limit: number): Audit["contradictions"] {
    return findContradictions(this.#claims(), limit).map(({ cue, ids }) => ({
      cue,
      rows: ids.map((id) => claimOf(this.#rows.get(id) as Readable)),
    }));
  }

  citedAfter(after: number): Batch {
    return this.#rows.activeAfter(after, "cited");
  }

  scopes(): string[] {
    return scopesOf(this.#db, ["active"]).map(({ scope }) => scope);
  }

  rowsIn(scopes: readonly string[]): NonNullable<Audit["unmatched_scopes"]> {
    const query = "SELECT id FROM learnings WHERE scope = ? AND status = 'active'";
    return scopes.map((scope) => {
      const ids = this.#db.all<{ id: string }>(query, scope).map(({ id }) => id);
      return { scope, rows: ids.length, ids: ids.slice(0, IDS_PER_SCOPE) };
    });
  }

  *#claims(): Generator<Claim> {
    for (const [, learning] of this.#rows.select("WHERE +status = 'active' ORDER BY number DESC")) {
      yield claimOf(learning as Readable);
    }
  }
}

function claimOf({ id, row: { kind, scope, statement } }: Readable): Claim {
  return { id, kind, scope, statement };
}

function zeroes<Key extends string>(keys: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
}
