import type { Page } from "../../../../api/paging.ts";
import type { Actor } from "../../../../core/actor.ts";
import type { CheckOutcome } from "../../../../core/check.ts";
import { Problem } from "../../../../core/problem.ts";
import { hasEnded, type RunSummary, runSummarySchema } from "../../../../core/runs/document.ts";
import { ceilingsFor, type Limits, resolveLimits } from "../../../../core/runs/limits.ts";
import type { RunEvent } from "../../../../core/runs/progress.ts";
import { reviewOutcome } from "../../../../core/runs/review.ts";
import type { Content } from "../../../platform/record/attachments.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import { RunContext } from "./context.ts";
import type { NewGraphRun } from "./projection.ts";
import type { RunAtCheckpoint, RunRow } from "./row.ts";
import type { RunFilter } from "./tables.ts";

const NEWEST = Number.MAX_SAFE_INTEGER;
const ALL = -1;

/** Runs as their users see them. */
export class RunStore {
  static readonly calls = {
    name: "runs",
    reads: ["get", "list", "events", "atCheckpoint", "outcomeOf"],
    writes: ["start", "cancel", "resume"],
  } as const;

  readonly #runs: RunContext;

  constructor(context: RecordContext) {
    this.#runs = context.store(RunContext);
  }

  start(actor: Actor, run: Omit<NewGraphRun, "checkpoint">, content: Content): { id: string } {
    const checkpoint = this.#runs.attachments.add(actor, content);
    this.#runs.journal.append("run.started", actor, { ...run, checkpoint });
    return { id: run.id };
  }

  get(id: string): RunRow {
    return this.#runs.tables.get(id);
  }

  atCheckpoint(id: string): RunAtCheckpoint {
    return this.#runs.tables.atCheckpoint(this.get(id));
  }

  list({ cursor, limit, ...filter }: RunFilter & PageRequest): Page<RunSummary> {
    const rows = this.#runs.tables.list(filter, seqBefore(cursor), limit + 1);
    return toPage(rows, limit, ({ run }) => runSummarySchema.parse(run));
  }

  /** The events after `after`, waiting up to `ms` if there are none yet. `more` until the last. */
  async events(
    id: string,
    after: number,
    ms: number,
  ): Promise<{ events: RunEvent[]; more: boolean }> {
    const { tables, changes } = this.#runs;
    const before = tables.get(id);
    if (before.events <= after && !hasEnded(before.status)) await changes.next(id, ms);
    const run = tables.get(id);
    const events = tables.eventsAfter(id, after);
    return { events, more: !hasEnded(run.status) || after + events.length < run.events };
  }

  outcomeOf(id: string, attemptId: string): Content | undefined {
    return this.#runs.tables.lastReport(id, attemptId)?.content;
  }

  cancel(actor: Actor, id: string): RunSummary {
    const { status } = this.get(id);
    if (!hasEnded(status)) {
      this.#runs.journal.append("run.stopped", actor, { id });
    } else if (status !== "cancelled") {
      throw Problem.conflict("run-ended", `The run has already ${status}.`);
    }
    return runSummarySchema.parse(this.get(id));
  }

  resume(actor: Actor, id: string, changed: Partial<Limits>): RunSummary {
    const { context, journal } = this.#runs;
    const run = this.get(id);
    if (run.status !== "failed" && run.status !== "cancelled") {
      const detail = `Only a failed or cancelled run can be resumed, and this one is ${run.status}.`;
      throw Problem.conflict("run-not-stopped", detail);
    }
    const limits = resolveLimits(
      { ...run.limits, ...changed },
      ceilingsFor(run.executor, context.store(SettingStore).get().ceilings),
    );
    journal.append("run.resumed", actor, { id, limits });
    return runSummarySchema.parse(this.get(id));
  }

  /** Nothing if the task has no run of a graph with a reviewer. */
  proposalOutcome(task: string): CheckOutcome | undefined {
    const { context, tables } = this.#runs;
    const runs = tables.list({ task }, NEWEST, ALL).map(({ run }) => run);
    const reviews = runs.filter(({ hasReviewer }) => hasReviewer);
    return reviewOutcome(reviews, context.store(SettingStore).get().review.threshold);
  }

  /** A replay arms no timer and starts no Workflow. */
  resumeAfterRestore(): void {
    const { tables, watchdog, workflows } = this.#runs;
    for (const run of tables.unfinished()) {
      watchdog.arm(run);
      workflows.soon("wake", run);
    }
  }

  activeObjects(): string[] {
    return this.#runs.tables.unfinished().flatMap(({ commit, tree }) => [commit ?? "", tree ?? ""]);
  }
}
