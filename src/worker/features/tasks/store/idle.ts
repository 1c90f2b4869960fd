import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Timer } from "../../../platform/record/timers.ts";
import { BackupStore } from "../../backup/store/backup.ts";
import { TaskStore } from "./tasks.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** A sweep reads the log for the whole idle time, so there are at most this many in that time. */
const MAX_SWEEPS = 28;

/** Closes as abandoned the tasks that no event has named for `task_idle_days`. */
export class IdleTasks {
  readonly #context: RecordContext;
  readonly #timer: Timer;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#timer = context.timers.kind("idle-tasks", () =>
      context.db.transaction(() => this.sweep()),
    );
    const schedule = (): void => this.#timer.setAtLatest("", Date.now() + this.#idleMs());
    schedule();
    context.log.listen({ "settings.changed": schedule });
  }

  sweep(now = Date.now()): void {
    const { db, store } = this.#context;
    store(BackupStore).requireWhole();
    const idleMs = this.#idleMs();
    const lastEvents = this.#lastEventsSince(new Date(now - idleMs));
    const open = "SELECT id FROM tasks WHERE outcome IN ('active', 'handed_over')";
    let earliest = now;
    for (const { id } of db.all<{ id: string }>(open)) {
      const last = lastEvents.get(id);
      if (last === undefined) store(TaskStore).abandon(id);
      else earliest = Math.min(earliest, last);
    }
    this.#timer.set("", Math.max(earliest + idleMs, now + idleMs / MAX_SWEEPS));
  }

  /** When each task was last named, by an event of any subject. */
  #lastEventsSince(cutoff: Date): Map<string, number> {
    const rows = this.#context.db.all<{ id: string; at: string }>(
      `SELECT coalesce(data ->> 'task_id', data ->> 'id') AS id, max(at) AS at FROM events
       WHERE seq > coalesce((SELECT seq FROM events WHERE at <= ? ORDER BY seq DESC LIMIT 1), 0)
       GROUP BY 1 HAVING id IN (SELECT id FROM tasks)`,
      cutoff.toISOString(),
    );
    return new Map(rows.map(({ id, at }) => [id, Date.parse(at)]));
  }

  #idleMs(): number {
    return this.#context.store(SettingStore).get().task_idle_days * DAY_MS;
  }
}
