import type { FinishRecord } from "../../../../core/gates/finish.ts";
import type { FinishedOutcome, Task } from "../../../../core/gates/task.ts";
import type { Snapshot } from "../../../../core/git/schemas.ts";
import type { Projection } from "../../../platform/record/event-log.ts";
import type { Database } from "../../../platform/storage/database.ts";

export type NewTask = Pick<
  Task,
  "task" | "profile" | "scope" | "requires" | "head" | "branch" | "issue"
>;

export interface TaskEvents {
  "task.started": NewTask & { id: string };
  /** `tip` is the trusted tip at the time. The first release did not log it. */
  "task.snapshot": { id: string; snapshot: Snapshot; tip?: string | null };
  "task.renamed": { id: string; task: string };
  "task.abandoned": { id: string };
  "task.handed_over": { id: string; note?: string };
  "task.resumed": { id: string; branch?: string };
  "task.left_unverified": { id: string; why: string };
  "task.finished": { id: string; outcome: FinishedOutcome; note?: string; record: FinishRecord };
}

export function taskProjection(db: Database): Projection<TaskEvents> {
  /** A merge patch: what is `undefined` stays as it is, and what is `null` goes. */
  function patch(id: string, fields: { [Key in keyof Task]?: Task[Key] | null }): void {
    // Naming `outcome` rewrites its index, which is billed as a row even if the value is the same.
    const outcome = fields.outcome ? ", outcome = ?1 ->> 'outcome'" : "";
    const update = `UPDATE tasks SET document = json_patch(document, ?1)${outcome} WHERE id = ?2`;
    db.run(update, JSON.stringify(fields), id);
  }

  return {
    "task.started": ({ seq, at, actor, data }) => {
      const task: Task = { ...data, outcome: "active", started_at: at, started_by: actor.name };
      db.run(
        "INSERT INTO tasks (seq, id, outcome, document) VALUES (?, ?, ?, ?)",
        seq,
        task.id,
        task.outcome,
        JSON.stringify(task),
      );
    },
    "task.snapshot": ({ seq, data: { id, snapshot, tip } }) => {
      const text = JSON.stringify(snapshot);
      if (tip === undefined) {
        db.run("UPDATE tasks SET snapshot = ? WHERE id = ?", text, id);
        return;
      }
      db.run(
        `UPDATE tasks SET snapshot = ?1, document = json_patch(document, ?2),
           start_tree = iif(snapshot IS NULL, ?1 ->> 'tree', start_tree)
         WHERE id = ?3`,
        text,
        JSON.stringify({ branch: snapshot.branch ?? undefined }),
        id,
      );
      const replace = `INSERT OR REPLACE INTO task_changes (seq, task_id, branch, snapshot, tip)
        VALUES (?, ?, ?, ?, ?)`;
      db.run(replace, seq, id, snapshot.branch ?? "", text, tip);
    },
    "task.renamed": ({ data: { id, task } }) => patch(id, { task }),
    "task.abandoned": ({ data: { id } }) => patch(id, { outcome: "abandoned" }),
    "task.handed_over": ({ data: { id, note } }) => patch(id, { outcome: "handed_over", note }),
    "task.resumed": ({ data: { id, branch } }) => patch(id, { outcome: "active", branch }),
    "task.left_unverified": ({ data: { id, why } }) => patch(id, { left_unverified: why }),
    "task.finished": ({ seq, at, data: { id, outcome, note, record } }) => {
      const verified = outcome === "completed" && record.verified;
      patch(id, { outcome, note, verified, finished_at: at, left_unverified: null });
      db.run(
        "UPDATE tasks SET finish_seq = ?, finish_record = ? WHERE id = ?",
        seq,
        JSON.stringify(record),
        id,
      );
      db.run("DELETE FROM task_changes WHERE task_id = ?", id);
    },
  };
}
