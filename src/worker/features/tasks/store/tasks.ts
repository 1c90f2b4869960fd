import type { Page } from "../../../../api/paging.ts";
import { type Actor, SERVICE } from "../../../../core/actor.ts";
import { newId } from "../../../../core/digest.ts";
import type { FinishRecord, Refusal } from "../../../../core/gates/finish.ts";
import type { Task, TaskOutcome } from "../../../../core/gates/task.ts";
import type { Snapshot } from "../../../../core/git/schemas.ts";
import { Problem } from "../../../../core/problem.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import { HeadStore } from "../../../platform/record/heads.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import { type NewTask, type TaskEvents, taskProjection } from "./projection.ts";

export class TaskStore {
  static readonly calls = {
    name: "tasks",
    reads: ["get", "withFinish", "list", "open"],
    writes: ["start", "sendSnapshot", "rename", "handOver", "resume", "leaveUnverified", "finish"],
    updates: ["follow"],
  } as const;

  readonly #db: Database;
  readonly #journal: Journal<TaskEvents>;
  readonly #heads: HeadStore;

  constructor({ db, log, store }: RecordContext) {
    this.#db = db;
    this.#heads = store(HeadStore);
    this.#journal = log.journal(taskProjection(db));
  }

  start(actor: Actor, task: NewTask, snapshot?: Snapshot): Task {
    const id = newId("task");
    this.#journal.append("task.started", actor, { id, ...task });
    return this.sendSnapshot(actor, id, snapshot);
  }

  get(id: string): Task {
    const row = this.#db.first<{ document: string }>("SELECT document FROM tasks WHERE id = ?", id);
    if (row) return JSON.parse(row.document);
    const detail = `There is no task ${id}. Start one with \`proofhouse task start\`.`;
    throw Problem.notFound("task-not-found", detail);
  }

  withFinish(id: string): Task & { finished_on?: FinishRecord } {
    return { ...this.get(id), finished_on: this.finished(id)?.record };
  }

  /** The task, which must not have finished. */
  open(id: string): Task {
    const task = this.get(id);
    if (!task.finished_at) return task;
    throw Problem.conflict("task-finished", `Task ${id} has finished, as ${task.outcome}.`);
  }

  list({ outcome, cursor, limit }: PageRequest & { outcome?: TaskOutcome }): Page<Task> {
    const rows = this.#db.all<{ seq: number; document: string }>(
      `SELECT seq, document FROM tasks WHERE ${outcome ? "outcome = ?3 AND" : ""} seq < ?1
       ORDER BY seq DESC LIMIT ?2`,
      seqBefore(cursor),
      limit + 1,
      ...(outcome ? [outcome] : []),
    );
    return toPage(rows, limit, ({ document }) => JSON.parse(document));
  }

  /** The working copy as the task last sent it. */
  snapshot(id: string): Snapshot | undefined {
    const query = "SELECT snapshot FROM tasks WHERE id = ? AND snapshot IS NOT NULL";
    const row = this.#db.first<{ snapshot: string }>(query, id);
    return row && JSON.parse(row.snapshot);
  }

  /** Where the open tasks began, and how they last stood. */
  activeObjects(): string[] {
    const rows = this.#db.all<Record<string, string | null>>(
      `SELECT document ->> 'head' AS start, snapshot ->> 'head' AS head, snapshot ->> 'tree' AS tree
       FROM tasks WHERE outcome IN ('active', 'handed_over')`,
    );
    return rows.flatMap((row) => Object.values(row)).filter((id) => id !== null);
  }

  sendSnapshot(actor: Actor, id: string, snapshot: Snapshot | undefined): Task {
    const task = this.open(id);
    const isNew = snapshot && JSON.stringify(snapshot) !== JSON.stringify(this.snapshot(id));
    if (!isNew) return task;
    if (task.outcome === "abandoned") this.resume(actor, id, undefined);
    this.#journal.append("task.snapshot", actor, { id, snapshot, tip: this.#heads.trustedTip() });
    return this.get(id);
  }

  rename(actor: Actor, id: string, task: string): Task {
    if (this.open(id).task !== task) this.#journal.append("task.renamed", actor, { id, task });
    return this.get(id);
  }

  /** Unlike a finish, this can be undone by resuming it. */
  abandon(id: string): void {
    this.#journal.append("task.abandoned", SERVICE, { id });
  }

  /** For work that is worth keeping even though its task has finished meanwhile. */
  follow(actor: Actor, id: string, snapshot: Snapshot | undefined): void {
    if (!this.get(id).finished_at) this.sendSnapshot(actor, id, snapshot);
  }

  handOver(actor: Actor, id: string, note: string | undefined): Task {
    this.open(id);
    this.#journal.append("task.handed_over", actor, { id, note });
    return this.get(id);
  }

  resume(actor: Actor, id: string, branch: string | undefined): Task {
    this.open(id);
    this.#journal.append("task.resumed", actor, { id, branch });
    return this.get(id);
  }

  leaveUnverified(actor: Actor, id: string, why: string): Task {
    this.open(id);
    this.#journal.append("task.left_unverified", actor, { id, why });
    return this.get(id);
  }

  /** Refusals pass through here so that a repeated request gets the first one's answer. */
  finish(
    actor: Actor,
    finish: TaskEvents["task.finished"],
    refusals: Refusal[],
  ): { finished: boolean; task: Task; refusals: Refusal[] } {
    this.open(finish.id);
    const finished = refusals.length === 0;
    if (finished) this.#journal.append("task.finished", actor, finish);
    return { finished, task: this.get(finish.id), refusals };
  }

  /** What the task was finished on, and that event's place in the log. */
  finished(id: string): { task: Task; record: FinishRecord; seq: number } | undefined {
    const task = this.get(id);
    const row = this.#db.first<{ seq: number; record: string }>(
      "SELECT finish_seq AS seq, finish_record AS record FROM tasks WHERE id = ? AND finish_seq > 0",
      id,
    );
    return row && { task, record: JSON.parse(row.record), seq: row.seq };
  }
}
