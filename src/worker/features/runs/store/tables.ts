import { Problem } from "../../../../core/problem.ts";
import type { RunStatus } from "../../../../core/runs/document.ts";
import type { RunEvent } from "../../../../core/runs/progress.ts";
import type { Attachment, AttachmentStore, Content } from "../../../platform/record/attachments.ts";
import type { Database } from "../../../platform/storage/database.ts";
import type { FiledReport, RunAtCheckpoint, RunRow } from "./row.ts";

const EVENTS_AT_ONCE = 500;

const VOUCHED =
  "(document ->> 'origin' IN ('built-in', 'trusted-tip') OR document ->> 'starterId' = ?)";

export interface RunFilter {
  status?: RunStatus;
  task?: string;
  /** Leaves out runs of graphs that this token has no reason to trust. */
  vouchedTo?: string;
}

/** A report with its place in the log, and the content of its outcome. */
export type ReadReport = FiledReport & { seq: number; content?: Content };

/** The SQL of runs. Only the projection calls the methods that write. */
export class RunTables {
  readonly #db: Database;
  readonly #attachments: AttachmentStore;

  constructor(db: Database, attachments: AttachmentStore) {
    this.#db = db;
    this.#attachments = attachments;
  }

  get(id: string): RunRow {
    const [run] = this.#documents<RunRow>("SELECT document FROM runs WHERE id = ?", id);
    if (run) return run;
    throw Problem.notFound(
      "run-not-found",
      "There is no such run. `proofhouse run list` shows them.",
    );
  }

  atCheckpoint(row: RunRow): RunAtCheckpoint {
    return { row, checkpoint: this.#contentOf(row.checkpoint) };
  }

  /** Newest first. */
  list(filter: RunFilter, before: number, limit: number): { seq: number; run: RunRow }[] {
    const filters = Object.entries({
      "status = ?": filter.status,
      "task_id = ?": filter.task,
      [VOUCHED]: filter.vouchedTo,
    }).filter(([, value]) => value);
    const rows = this.#db.all<{ seq: number; document: string }>(
      `SELECT seq, document FROM runs
       WHERE ${filters.map(([condition]) => `${condition} AND `).join("")} seq < ?
       ORDER BY seq DESC LIMIT ?`,
      ...filters.map(([, value = null]) => value),
      before,
      limit,
    );
    return rows.map(({ seq, document }) => ({ seq, run: JSON.parse(document) }));
  }

  unfinished(): RunRow[] {
    return this.#documents("SELECT document FROM runs WHERE status IN ('running', 'interrupted')");
  }

  insert(seq: number, run: RunRow): void {
    const values = [run.id, seq, run.status, run.task_id, JSON.stringify(run)];
    this.#db.run(
      `INSERT INTO runs (id, seq, status, task_id, ended_at, document)
       VALUES (?, ?, ?, ?, NULL, ?)`,
      ...values,
    );
  }

  update(run: RunRow): void {
    const values = [run.status, run.ended_at, JSON.stringify(run), run.id];
    this.#db.run("UPDATE runs SET status = ?, ended_at = ?, document = ? WHERE id = ?", ...values);
  }

  markUncollected(id: string): void {
    this.#db.run("DELETE FROM collected_runs WHERE id = ?", id);
  }

  addLease(id: string, lease: string, attemptId: string): void {
    this.#db.run(
      "INSERT INTO run_leases (lease, run_id, attempt_id) VALUES (?, ?, ?)",
      lease,
      id,
      attemptId,
    );
  }

  attemptOfLease(id: string, lease: string): string | undefined {
    const query = "SELECT attempt_id FROM run_leases WHERE lease = ? AND run_id = ?";
    return this.#db.first<{ attempt_id: string }>(query, lease, id)?.attempt_id;
  }

  addReport(id: string, seq: number, report: FiledReport): void {
    const values = [id, seq, report.attemptId, report.call, JSON.stringify(report)];
    this.#db.run(
      `INSERT INTO run_reports (run_id, seq, attempt_id, call, document)
       VALUES (?, ?, ?, ?, ?)`,
      ...values,
    );
  }

  replaceOutcome(id: string, seq: number, stored: Attachment): void {
    this.#db.run(
      `UPDATE run_reports SET document = json_set(document, '$.stored', json(?))
       WHERE run_id = ? AND seq = ?`,
      JSON.stringify(stored),
      id,
      seq,
    );
  }

  lastReport(id: string, attemptId: string): ReadReport | undefined {
    return this.#reports(
      "run_id = ? AND attempt_id = ? ORDER BY call DESC LIMIT 1",
      id,
      attemptId,
    )[0];
  }

  reportsAfter(id: string, seq: number): ReadReport[] {
    return this.#reports("run_id = ? AND seq > ? ORDER BY seq", id, seq);
  }

  addEvent(id: string, event: RunEvent): void {
    this.#db.run(
      "INSERT INTO run_events (run_id, id, document) VALUES (?, ?, ?)",
      id,
      event.id,
      JSON.stringify(event),
    );
  }

  eventsAfter(id: string, after: number): RunEvent[] {
    const query = "SELECT document FROM run_events WHERE run_id = ? AND id > ? ORDER BY id LIMIT ?";
    return this.#documents(query, id, after, EVENTS_AT_ONCE);
  }

  #reports(where: string, ...bindings: (string | number)[]): ReadReport[] {
    const rows = this.#db.all<{ seq: number; document: string }>(
      `SELECT seq, document FROM run_reports WHERE ${where}`,
      ...bindings,
    );
    return rows.map(({ seq, document }) => {
      const report: FiledReport = JSON.parse(document);
      return {
        ...report,
        seq,
        content: report.stored ? this.#contentOf(report.stored) : undefined,
      };
    });
  }

  #contentOf(attachment: Attachment): Content {
    const content = this.#attachments.content(attachment);
    if (content) return content;
    throw new Error(`A run names event ${attachment[0]}, whose text has been erased.`);
  }

  #documents<T>(query: string, ...bindings: (string | number)[]): T[] {
    return this.#db
      .all<{ document: string }>(query, ...bindings)
      .map((row) => JSON.parse(row.document));
  }
}
