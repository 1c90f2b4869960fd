import type { Page } from "../../../../api/paging.ts";
import type { Actor } from "../../../../core/actor.ts";
import type { CheckOutcome } from "../../../../core/check.ts";
import { hasEnded, type RunSummary, runSummarySchema } from "../../../../core/graphs/document.ts";
import { type Limits, resolveLimits } from "../../../../core/graphs/limits.ts";
import type { RunEvent } from "../../../../core/graphs/progress.ts";
import { reviewOutcome } from "../../../../core/graphs/review.ts";
import { Problem } from "../../../../core/problem.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import type { RunParts } from "./parts.ts";
import type { NewRun } from "./projection.ts";
import type { RunRow, Standing, Stored } from "./row.ts";
import type { RunFilter } from "./tables.ts";

const NEWEST = Number.MAX_SAFE_INTEGER;
const ALL = -1;

/** Runs as their users see them. */
export class RunStore {
  readonly #parts: RunParts;

  constructor(parts: RunParts) {
    this.#parts = parts;
  }

  start(actor: Actor, run: Omit<NewRun, "checkpoint">, { name, text }: Stored): { id: string } {
    this.#parts.journal.append("run.started", actor, { ...run, checkpoint: name }, text);
    return { id: run.id };
  }

  get(id: string): RunRow {
    return this.#parts.tables.get(id);
  }

  standing(id: string): Standing {
    return this.#parts.tables.standing(this.get(id));
  }

  list({ cursor, limit, ...filter }: RunFilter & PageRequest): Page<RunSummary> {
    const rows = this.#parts.tables.list(filter, seqBefore(cursor), limit + 1);
    return toPage(rows, limit, ({ run }) => runSummarySchema.parse(run));
  }

  /** The events after `after`, waiting up to `ms` if there are none yet. `more` until the last. */
  async events(
    id: string,
    after: number,
    ms: number,
  ): Promise<{ events: RunEvent[]; more: boolean }> {
    const { tables, changes } = this.#parts;
    const before = tables.get(id);
    if (before.events <= after && !hasEnded(before.status)) await changes.next(id, ms);
    const run = tables.get(id);
    const events = tables.eventsAfter(id, after);
    return { events, more: !hasEnded(run.status) || after + events.length < run.events };
  }

  storedOutcome(id: string, attemptId: string): Stored | undefined {
    return this.#parts.tables.lastReport(id, attemptId)?.stored;
  }

  cancel(actor: Actor, id: string): RunSummary {
    const { status } = this.get(id);
    if (!hasEnded(status)) {
      this.#parts.journal.append("run.stopped", actor, { id });
    } else if (status !== "cancelled") {
      throw Problem.conflict("run-ended", `The run has already ${status}.`);
    }
    return runSummarySchema.parse(this.get(id));
  }

  resume(actor: Actor, id: string, changed: Partial<Limits>): RunSummary {
    const { context, journal } = this.#parts;
    const run = this.get(id);
    if (run.status !== "failed" && run.status !== "cancelled") {
      const detail = `Only a failed or cancelled run can be resumed, and this one is ${run.status}.`;
      throw Problem.conflict("run-not-stopped", detail);
    }
    const limits = resolveLimits(
      { ...run.limits, ...changed },
      context.stores.settings.get().ceilings,
    );
    journal.append("run.resumed", actor, { id, limits });
    return runSummarySchema.parse(this.get(id));
  }

  /** Nothing if the task has no run of a graph with a reviewer. */
  reviewOutcome(task: string): CheckOutcome | undefined {
    const { context, tables } = this.#parts;
    const runs = tables.list({ task }, NEWEST, ALL).map(({ run }) => run);
    const reviews = runs.filter(({ hasReviewer }) => hasReviewer);
    return reviewOutcome(reviews, context.stores.settings.get().review.threshold);
  }

  /** A replay arms no timer and starts no Workflow. */
  resumeAfterRestore(): void {
    const { tables, watchdog, workflows } = this.#parts;
    for (const run of tables.unfinished()) {
      watchdog.arm(run);
      workflows.soon("wake", run);
    }
  }

  activeCommits(): string[] {
    return this.#parts.tables.unfinished().flatMap(({ commit }) => commit ?? []);
  }
}
