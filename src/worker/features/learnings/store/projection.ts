import { isMaintainer } from "../../../../core/actor.ts";
import { duplicateKey } from "../../../../core/learnings/duplicate-key.ts";
import { standingOf } from "../../../../core/learnings/rank.ts";
import { confidenceOf, type Kind, timeOf } from "../../../../core/learnings/row.ts";
import { canonicalScope, scopeBase } from "../../../../core/learnings/scope.ts";
import { statusWhenLive } from "../../../../core/learnings/transitions.ts";
import type { Logged, Projection } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Binding } from "../../../platform/storage/database.ts";
import { LearningRows, type Text, witnessOf } from "./rows.ts";
import { TermIndex } from "./term-index.ts";
import { VectorStore } from "./vectors.ts";

/** Nothing that a writer typed is in an event's data. Each comment names the erasable part. */
export interface LearningEvents {
  /** The row, its citations and its origin. `unread` if the actor only caused it to be written. */
  "learning.added": { id: string; kind: Kind; unread?: true };
  /** The task that repeated it, if any. */
  "learning.confirmed": { id: string };
  "learning.approved": { id: string };
  "learning.superseded": { id: string; by: string; by_import?: true };
  /** The reason, if any. */
  "learning.retracted": { id: string; by_import?: true };
  "learning.restored": { id: string };
  /** The duplicate key, without which the next import of an old file would bring the text back. */
  "learning.redacted": { id: string };
}

type Change = Logged<{ id: string }>;

export function learningProjection({ db, log, store }: RecordContext): Projection<LearningEvents> {
  const rows = store(LearningRows);
  const index = store(TermIndex);

  function add({ seq, actor, data, erasable }: Logged<LearningEvents["learning.added"]>): void {
    const { id, kind, unread } = data;
    const approved = isMaintainer(actor) && !unread;
    const columns = {
      id,
      kind,
      seq,
      status: statusWhenLive(kind, approved),
      approved: Number(approved),
      author: actor.name,
      ...(erasable === undefined ? {} : columnsOf(JSON.parse(erasable))),
    };
    const names = Object.keys(columns);
    const insert = `INSERT INTO learnings (${names}) VALUES (${names.map(() => "?")})`;
    db.run(insert, ...Object.values(columns));
    index.noteAddition();
  }

  function change({ seq, data }: Change, assignments: string, ...values: Binding[]): void {
    db.run(`UPDATE learnings SET ${assignments} WHERE id = ?`, ...values, data.id);
    db.run("INSERT INTO learning_history (id, seq) VALUES (?, ?)", data.id, seq);
  }

  function confirm(event: Change): void {
    const { id, row, confirmations } = rows.get(event.data.id);
    const standing = row ? standingOf(confidenceOf(row), confirmations + 1) : 0;
    change(event, "confirmations = confirmations + 1, standing = ?", standing);
    const witnesses = [witnessOf.author(event.actor.id)];
    if (event.erasable) witnesses.push(witnessOf.task(event.erasable));
    for (const witness of witnesses) {
      db.run("INSERT OR IGNORE INTO learning_witnesses (id, witness) VALUES (?, ?)", id, witness);
    }
  }

  function restore(event: Change): void {
    // Only a maintainer restores, and that is not an approval: the row returns as it stood.
    const query = "SELECT kind, approved FROM learnings WHERE id = ?";
    const was = db.first(query, event.data.id) as { kind: Kind; approved: number };
    change(event, "status = ?", statusWhenLive(was.kind, was.approved === 1));
  }

  function redact(event: Change): void {
    const { id } = event.data;
    const parts = db.all<{ seq: number }>(
      "SELECT seq FROM learnings WHERE id = ?1 UNION ALL SELECT seq FROM learning_history WHERE id = ?1",
      id,
    );
    for (const { seq } of parts) log.erase(seq);
    db.run("DELETE FROM learning_witnesses WHERE id = ?", id);
    index.erase(id);
    store(VectorStore).erase(id);
    change(
      event,
      `status = 'redacted', duplicate_key = ?, scope = '', base = '', source_task = NULL,
       confidence = NULL, cited = 0, standing = 0, time = 0, loading = NULL, audience = NULL`,
      event.erasable ?? null,
    );
  }

  return {
    "learning.added": add,
    "learning.confirmed": confirm,
    "learning.approved": (event) => change(event, "status = 'active', approved = 1"),
    "learning.superseded": (event) =>
      change(
        event,
        "status = iif(status = 'redacted', status, 'superseded'), superseded_by = ?",
        event.data.by,
      ),
    "learning.retracted": (event) => change(event, "status = 'retracted'"),
    "learning.restored": restore,
    "learning.redacted": redact,
  };
}

function columnsOf({ row, citations, loading, audience }: Text): Record<string, Binding> {
  return {
    duplicate_key: duplicateKey(row),
    scope: canonicalScope(row.scope),
    base: scopeBase(row.scope),
    source_task: row.source_task ?? null,
    confidence: confidenceOf(row),
    cited: Number(citations.length > 0),
    standing: standingOf(confidenceOf(row), 0),
    time: timeOf(row),
    loading: loading ?? null,
    audience: audience ?? null,
  };
}
