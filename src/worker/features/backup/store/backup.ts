import type { Page } from "../../../../api/paging.ts";
import { brokenLink, type LogHead, type StoredEvent } from "../../../../core/chain.ts";
import { Problem } from "../../../../core/problem.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { takeBounded } from "../../../platform/storage/page.ts";
import { CreditStore } from "../../ci/store/credits.ts";
import { LedgerStore } from "../../learnings/store/ledger.ts";
import { RunStore } from "../../runs/store/runs.ts";

/** The event log as a whole: out to a backup or an audit, and back in. */
export class BackupStore {
  static readonly calls = {
    name: "backup",
    reads: ["events", "head"],
    updates: ["restore", "finishRestore"],
  } as const;

  readonly #context: RecordContext;

  constructor(context: RecordContext) {
    this.#context = context;
  }

  head(): LogHead {
    return this.#context.log.head();
  }

  events(after: number): Page<StoredEvent> {
    const sizeOf = ({ data, erasable }: StoredEvent): number =>
      data.length + (erasable?.length ?? 0);
    const { rows, more } = takeBounded(this.#context.log.after(after), sizeOf);
    return { items: rows.map(withoutSecret), next_cursor: more ? String(rows.at(-1)?.seq) : null };
  }

  /**
   * Replays the events among a request's `items`. Those that the log holds are passed over, so that
   * a restore which was cut short can be run again. Only an empty log starts one: these events are
   * taken on the caller's word, and must never follow any that the service wrote itself.
   */
  restore(events: readonly StoredEvent[], items: number): { log: LogHead; isUnderWay: boolean } {
    const { db, log } = this.#context;
    if (items > 0 && log.head().seq === 0)
      db.run("INSERT OR IGNORE INTO restoring (id) VALUES (1)");
    const isUnderWay = this.#isUnderWay();
    for (const event of events) {
      const held = log.hashAt(event.seq);
      if (held === event.hash) continue;
      if (held || !isUnderWay) {
        const detail = `This repository already has a record of its own, without this event ${event.seq}. Restore into an empty one.`;
        throw Problem.conflict("not-empty", detail);
      }
      const fault = brokenLink(log.head(), event);
      if (fault) throw Problem.invalid("chain-broken", fault);
      this.#replay(event);
    }
    return { log: log.head(), isUnderWay };
  }

  /** Timers and the outbox are not in the log, so a restore ends by making them again. */
  finishRestore(): void {
    const { db, store } = this.#context;
    if (!db.run("DELETE FROM restoring")) return;
    store(CreditStore).replay();
    store(RunStore).resumeAfterRestore();
    store(LedgerStore).redactRunsAfterRestore();
  }

  /** Half a log could show a pass without the failure that followed it. */
  requireWhole(): void {
    if (!this.#isUnderWay()) return;
    const detail =
      "This repository is half restored. If the restore was cut short, run `proofhouse restore` again.";
    throw Problem.conflict("restoring", detail);
  }

  #isUnderWay(): boolean {
    return this.#context.db.first("SELECT 1 FROM restoring") !== undefined;
  }

  #replay(event: StoredEvent): void {
    try {
      this.#context.log.replay(event);
    } catch (error) {
      if (error instanceof Problem) throw error;
      throw Problem.invalid("event-malformed", `Event ${event.seq} is not a ${event.type} event.`);
    }
  }
}

function withoutSecret(event: StoredEvent): StoredEvent {
  return event.type === "secret.set" ? { ...event, salt: null, erasable: null } : event;
}
