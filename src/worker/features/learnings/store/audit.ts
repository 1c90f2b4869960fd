import type { Audit, Counts } from "../../../../core/learnings/audit.ts";
import { type Assertion, findContradictions } from "../../../../core/learnings/contradictions.ts";
import { type Readable, STATUSES, type Status } from "../../../../core/learnings/learning.ts";
import { MAX_AUDITED_MEANINGS, MAX_AUDITED_WORDINGS } from "../../../../core/learnings/limits.ts";
import { groupNearDuplicates } from "../../../../core/learnings/near-duplicates.ts";
import { KINDS, type Kind } from "../../../../core/learnings/row.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import type { Batch } from "./rows.ts";
import { LearningRows } from "./rows.ts";
import { scopesOf } from "./scopes.ts";
import { UseStore } from "./uses.ts";
import { VectorStore } from "./vectors.ts";

const ROWS_PER_FINDING = 20;

/** What `stats` and `audit` read. */
export class AuditStore {
  static readonly calls = {
    name: "ledgerAudit",
    reads: [
      "counts",
      "contradictions",
      "nearDuplicates",
      "neverBriefed",
      "citedAfter",
      "scopes",
      "rowsIn",
    ],
  } as const;

  readonly #db: Database;
  readonly #rows: LearningRows;
  readonly #uses: UseStore;
  readonly #vectors: VectorStore;

  constructor({ db, store }: RecordContext) {
    this.#db = db;
    this.#rows = store(LearningRows);
    this.#uses = store(UseStore);
    this.#vectors = store(VectorStore);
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
    const used = `SELECT count(*) AS count FROM learnings
      WHERE number IN (SELECT value FROM json_each(?)) AND +status = 'active'`;
    const numbers = JSON.stringify(this.#uses.used());
    const briefed = this.#db.first<{ count: number }>(used, numbers)?.count ?? 0;
    return { ...counts, never_briefed: counts.by_status.active - briefed };
  }

  contradictions(limit: number): Audit["contradictions"] {
    return findContradictions(this.#assertions(), limit).map(({ cue, ids }) => ({
      cue,
      rows: ids.map((id) => assertionOf(this.#rows.get(id) as Readable)),
    }));
  }

  nearDuplicates(limit: number): Audit["near_duplicates"] {
    const clause = "WHERE +status = 'active' ORDER BY number DESC LIMIT ?";
    const newest = Array.from(
      this.#rows.select(clause, MAX_AUDITED_WORDINGS),
      ([number, learning]) => ({
        number,
        assertion: assertionOf(learning as Readable),
      }),
    );
    const numbers = newest.slice(0, MAX_AUDITED_MEANINGS).map(({ number }) => number);
    const rows = newest.map(({ assertion }) => assertion);
    const groups = groupNearDuplicates(rows, this.#vectors.space()?.alike(numbers));
    return groups
      .slice(0, limit)
      .map((group) => group.slice(0, ROWS_PER_FINDING).map((at) => rows[at] as Assertion));
  }

  neverBriefed(limit: number): Audit["never_briefed"] {
    const query = "SELECT number FROM learnings WHERE +status = 'active' ORDER BY number";
    const active = this.#db.all<{ number: number }>(query).map(({ number }) => number);
    const unused = active.filter((number) => this.#uses.of(number) === 0);
    const oldest = this.#rows.numbered(unused.slice(0, limit)) as Readable[];
    return { count: unused.length, rows: oldest.map(assertionOf) };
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
      return { scope, rows: ids.length, ids: ids.slice(0, ROWS_PER_FINDING) };
    });
  }

  *#assertions(): Generator<Assertion> {
    for (const [, learning] of this.#rows.select("WHERE +status = 'active' ORDER BY number DESC")) {
      yield assertionOf(learning as Readable);
    }
  }
}

function assertionOf({ id, row: { kind, scope, statement } }: Readable): Assertion {
  return { id, kind, scope, statement };
}

function zeroes<Key extends string>(keys: readonly Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;
}
