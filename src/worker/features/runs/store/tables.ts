import type { RunStatus } from "../../../../core/graphs/document.ts";
import type { RunEvent } from "../../../../core/graphs/progress.ts";
import { Problem } from "../../../../core/problem.ts";
import type { EventLog } from "../../../platform/record/event-log.ts";
import type { Database } from "../../../platform/storage/database.ts";
import type { FiledReport, RunAtCheckpoint, RunRow, Stored } from "./row.ts";

const EVENTS_AT_ONCE = 500;

export interface RunFilter {
  status?: RunStatus;
  task?: string;
}

/** A report with its place in the log, and its outcome in place of that outcome's name. */
export type ReadReport = Omit<FiledReport, "stored"> & { seq: number; stored?: Stored };

/** The SQL of runs. Only the projection calls the methods that write. */
export class RunTables {
  readonly #db: Database;
  readonly #log: EventLog;

  constructor(db: Database, log: EventLog) {
    this.#db = db;
    this.#log = log;
  }

  get(id: string): RunRow {
    const [run] = this.#documents<RunRow>("SELECT document FROM runs WHERE id = ?", id);
    if (run) return run;
    throw Problem.notFound(
      "run-not-found",
      "There is no such run. `proofhouse run list` shows them.",
    );
  }

  standing(row: RunRow): RunAtCheckpoint {
    const text =
      row.checkpointSeq === undefined ? undefined : this.#log.erasable(row.checkpointSeq);
    return { row, checkpoint: { name: row.checkpoint, text } };
  }

  dropCheckpoint({ checkpointSeq }: RunRow): void {
    if (checkpointSeq !== undefined) this.#log.erase(checkpointSeq);
  }

  /** Newest first. */
  list({ status, task }: RunFilter, before: number, limit: number): { seq: number; run: RunRow }[] {
    const filters = Object.entries({ status, task_id: task }).filter(([, value]) => value);
    const rows = this.#db.all<{ seq: number; document: string }>(
      `SELECT seq, document FROM runs
       WHERE ${filters.map(([column]) => `${column} = ? AND `).join("")} seq < ?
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
      const { stored: name, ...report }: FiledReport = JSON.parse(document);
      if (name === undefined) return { ...report, seq };
      return { ...report, seq, stored: { name, text: this.#log.erasable(seq) } };
    });
  }

  #documents<T>(query: string, ...bindings: (string | number)[]): T[] {
    return this.#db
      .all<{ document: string }>(query, ...bindings)
      .map((row) => JSON.parse(row.document));
  }
}
