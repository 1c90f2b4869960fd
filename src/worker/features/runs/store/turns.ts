import { SERVICE } from "../../../../core/actor.ts";
import { newId } from "../../../../core/digest.ts";
import type { RoundResult } from "../../../../core/reviews/review.ts";
import { overspend } from "../../../../core/runs/budget.ts";
import { hasEnded } from "../../../../core/runs/document.ts";
import type { RunError } from "../../../../core/runs/failure.ts";
import type { Offer } from "../../../../core/runs/offer.ts";
import { type Content, isAttached } from "../../../platform/record/attachments.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { ReviewStore } from "../../reviews/store/reviews.ts";
import { RunContext } from "./context.ts";
import type { Advance } from "./projection.ts";
import { type FiledReport, needsTurn, type RunAtCheckpoint, type RunRow } from "./row.ts";
import type { ReadReport } from "./tables.ts";

/** A backup reads the log first and R2 last, and needs the checkpoint that the log then named. */
const REPLACED_KEPT_MS = 6 * 60 * 60 * 1000;

/** One Workflow: a run, in one of its generations. */
export type Driver = Pick<RunRow, "id" | "generation">;

/** What a Workflow does after a turn. `hosted` are the attempts that it must work on itself. */
export interface Next {
  action: "turn" | "wait" | "end";
  hosted: Offer[];
}

/** What the engine has yet to take in. */
export interface TurnWork extends RunAtCheckpoint {
  reports: ReadReport[];
}

/** Where the engine got to from the checkpoint that event `fromSeq` brought. */
export interface Turn {
  fromSeq: number;
  checkpoint: Content;
  advance: Omit<Advance, "checkpoint">;
  /** What a change's review came to, if this turn completed one. */
  round?: RoundResult;
}

/** The record's side of a run's turns. Every method can be repeated safely, as a step may be. */
export class TurnStore {
  static readonly calls = {
    name: "turns",
    updates: ["begin", "finish", "beginCall", "reportCall", "fail"],
  } as const;

  readonly #runs: RunContext;

  constructor(context: RecordContext) {
    this.#runs = context.store(RunContext);
  }

  begin(id: string): TurnWork | undefined {
    const { tables } = this.#runs;
    const run = tables.get(id);
    if (hasEnded(run.status) || !needsTurn(run)) return undefined;
    return { ...tables.atCheckpoint(run), reports: tables.reportsAfter(run.id, run.takenSeq) };
  }

  /** Ends a Workflow's turn, after which it waits for `eventType`. */
  finish(driver: Driver, eventType: string, turn?: Turn): Next & { isRecorded: boolean } {
    const isRecorded = turn !== undefined && this.#record(driver, turn);
    const run = this.#live(driver);
    this.#runs.workflows.expect(driver, run && eventType);
    if (!run) return { action: "end", hosted: [], isRecorded };
    const hosted = run.executor === "hosted" ? run.open.filter(({ kind }) => kind === "agent") : [];
    return { action: needsTurn(run) ? "turn" : "wait", hosted, isRecorded };
  }

  /** The run, if a hosted attempt may call its model again. */
  beginCall(driver: Driver, attemptId: string): RunAtCheckpoint | undefined {
    const run = this.#live(driver);
    const held = run?.open.find(({ id }) => id === attemptId);
    if (!run || !held || overspend(run.usage, run.limits, "run")) return undefined;
    if (!held.claim) {
      this.#runs.journal.append("run.claimed", SERVICE, {
        id: run.id,
        attemptId,
        lease: newId("lease"),
      });
    }
    return this.#runs.tables.atCheckpoint(run);
  }

  /** A call that ends after its run has stopped was still paid for, so it is still recorded. */
  reportCall({ id }: Driver, call: FiledReport, outcome?: Content): void {
    const { tables, journal, attachments } = this.#runs;
    if (call.call <= (tables.lastReport(id, call.attemptId)?.call ?? 0)) return;
    const report = { ...call, stored: outcome && attachments.add(SERVICE, outcome) };
    journal.append("run.reported", SERVICE, { id, report });
  }

  fail(driver: Driver, error: RunError): void {
    if (this.#live(driver)) {
      this.#runs.journal.append("run.stopped", SERVICE, { id: driver.id, error });
    }
  }

  /** Unless the run was stopped, or its checkpoint replaced, meanwhile. */
  #record(driver: Driver, { fromSeq, checkpoint, advance, round }: Turn): boolean {
    const { tables, journal, attachments } = this.#runs;
    // The call is being retried, and its first attempt took effect.
    if (isAttached(checkpoint, tables.get(driver.id).checkpoint)) return true;
    const run = this.#live(driver);
    if (fromSeq !== run?.checkpointSeq) return false;
    attachments.erase(run.checkpoint, REPLACED_KEPT_MS);
    const data = { ...advance, checkpoint: attachments.add(SERVICE, checkpoint) };
    journal.append("run.advanced", SERVICE, data);
    if (advance.status === "completed") {
      this.#runs.context.store(ReviewStore).concludeRun(run.id, round, run.trust);
    }
    return true;
  }

  #live({ id, generation }: Driver): RunRow | undefined {
    const run = this.#runs.tables.get(id);
    return run.generation === generation && !hasEnded(run.status) ? run : undefined;
  }
}
