import { SERVICE } from "../../../../core/actor.ts";
import { type Traces, withoutTraces } from "../../../../core/learnings/redaction.ts";
import { hasEnded } from "../../../../core/runs/document.ts";
import type { Attachment } from "../../../platform/record/attachments.ts";
import { Compactor } from "../../../platform/record/compactor.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Timer } from "../../../platform/record/timers.ts";
import { listUnder } from "../../../platform/storage/r2.ts";
import { redactReviews } from "../../reviews/store/redaction.ts";
import { RunContext } from "./context.ts";
import type { RunRow } from "./row.ts";

const RUNS_PER_STEP = 10;

/** Time for the request that redacted a learning to take the steps itself. */
const GRACE_MS = 30_000;

/**
 * Takes redacted learnings out of every run's checkpoint, replies and transcripts. Their words wait
 * in a table of working state until the last run is done, so a crash leaves no copy behind.
 */
export class RunRedaction {
  static readonly calls = { name: "runRedaction", updates: ["step"] } as const;

  readonly #context: RecordContext;
  readonly #runs: RunContext;
  readonly #timer: Timer;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#runs = context.store(RunContext);
    this.#timer = context.timers.kind("redaction", async () => {
      if (await this.step()) this.#timer.set("", Date.now());
    });
  }

  /** Call it in the transaction that erases the learnings. */
  schedule(traces: readonly Traces[]): void {
    if (traces.length === 0) return;
    this.#context.db.run("INSERT INTO run_redactions (traces) VALUES (?)", JSON.stringify(traces));
    this.#timer.setAtLatest("", Date.now() + GRACE_MS);
  }

  /** Goes through a few runs, newest first, and says whether there may be more to do. */
  async step(): Promise<boolean> {
    const { db, store } = this.#context;
    const pending = db.first<{ id: number; traces: string; before_seq: number | null }>(
      "SELECT id, traces, before_seq FROM run_redactions ORDER BY id LIMIT 1",
    );
    if (!pending) return false;
    const before = pending.before_seq ?? Number.MAX_SAFE_INTEGER;
    const batch = this.#runs.tables.list({}, before, RUNS_PER_STEP);
    for (const { run } of batch) await this.#redact(run.id, JSON.parse(pending.traces));

    const last = batch.at(-1);
    if (last) db.run("UPDATE run_redactions SET before_seq = ? WHERE id = ?", last.seq, pending.id);
    else {
      db.transaction(() => redactReviews(this.#context, JSON.parse(pending.traces)));
      db.run("DELETE FROM run_redactions WHERE id = ?", pending.id);
      store(Compactor).schedule();
    }
    return true;
  }

  async #redact(id: string, traces: readonly Traces[]): Promise<void> {
    const { tables } = this.#runs;
    let seen: number;
    // A turn that ends meanwhile may put a new copy in R2.
    do {
      seen = tables.get(id).checkpointSeq;
      await this.#redactInR2(id, traces);
    } while (tables.get(id).checkpointSeq !== seen);
    this.#context.db.transaction(() => this.#redactInRecord(tables.get(id), traces));
  }

  async #redactInR2(id: string, traces: readonly Traces[]): Promise<void> {
    const { env, repo } = this.#context;
    for await (const objects of listUnder(env.RUN_DATA, `${repo.id}/${id}/`)) {
      for (const { key } of objects) {
        const text = await (await env.RUN_DATA.get(key))?.text();
        const redacted = text && withoutTraces(text, traces);
        if (redacted) await env.RUN_DATA.put(key, redacted);
      }
    }
  }

  #redactInRecord(run: RunRow, traces: readonly Traces[]): void {
    const { tables, journal } = this.#runs;
    const outcomes: Record<number, Attachment> = {};
    for (const { seq, stored } of tables.reportsAfter(run.id, 0)) {
      const replaced = stored && this.#replace(stored, traces);
      if (replaced) outcomes[seq] = replaced;
    }
    const checkpoint = this.#replace(run.checkpoint, traces);
    // For an unfinished run the event also voids a turn under way, which may have read the ledger.
    if (!checkpoint && Object.keys(outcomes).length === 0 && hasEnded(run.status)) return;
    const data = { id: run.id, checkpoint: checkpoint ?? run.checkpoint, outcomes };
    journal.append("run.redacted", SERVICE, data);
  }

  /** Nothing if the attachment is in R2, or holds no trace. */
  #replace(attachment: Attachment, traces: readonly Traces[]): Attachment | undefined {
    const { attachments } = this.#runs;
    const text = typeof attachment === "string" ? undefined : attachments.text(attachment);
    const redacted = text && withoutTraces(text, traces);
    if (!redacted) return undefined;
    attachments.erase(attachment);
    return attachments.addText(SERVICE, redacted);
  }
}
