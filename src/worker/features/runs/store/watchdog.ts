import { SERVICE } from "../../../../core/actor.ts";
import { NO_USAGE } from "../../../../core/models/usage.ts";
import { MAX_UNCLAIMED_MS } from "../../../../core/runs/limits.ts";
import { nodeTimeout } from "../../../../core/runs/offer.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import type { Timer, Timers } from "../../../platform/record/timers.ts";
import type { RunEvents } from "./projection.ts";
import { needsTurn, type OpenAttempt, type RunRow } from "./row.ts";
import type { RunTables } from "./tables.ts";
import type { Workflows } from "./workflows.ts";

/** The longest that a Workflow which has work to do may be silent before it is woken again. */
const STALL_MS = 5_000;

const MAX_DEATHS = 3;

const KEEPS_DYING = {
  code: "INTERNAL",
  message: "The run's Workflow ends each time that it is started. The run can be resumed.",
};

const UNCLAIMED = {
  code: "UNCLAIMED",
  message: "Nobody claimed a node for a day. Resume the run, and start `proofhouse work`.",
};

/** On a timer, expires leases, ends runs that nobody claims, and takes up stalled ones. */
export class Watchdog {
  readonly #timer: Timer;
  readonly #tables: RunTables;
  readonly #journal: Journal<RunEvents>;
  readonly #workflows: Workflows;

  constructor(
    timers: Timers,
    tables: RunTables,
    journal: Journal<RunEvents>,
    workflows: Workflows,
  ) {
    this.#timer = timers.kind("run", (id) => this.#inspect(id, Date.now()));
    this.#tables = tables;
    this.#journal = journal;
    this.#workflows = workflows;
  }

  arm(run: RunRow): void {
    if (run.status !== "running") {
      this.#timer.clear(run.id);
      return;
    }
    const stalled = hasWork(run) ? Date.now() + STALL_MS : Infinity;
    const leases = run.open.map((held) => expiryOf(run, held));
    this.#timer.setAtLatest(run.id, Math.min(stalled, forgottenAt(run), ...leases));
  }

  async #inspect(id: string, now: number): Promise<void> {
    const run = this.#tables.get(id);
    if (run.status !== "running") return;
    this.arm(run);
    for (const held of run.open) {
      const to = expiryOf(run, held);
      if (to > now) continue;
      const span = { from: to - held.timeoutMs, to };
      const failure = nodeTimeout(held.timeoutMs);
      const report = { attemptId: held.id, call: 1, ...span, usage: NO_USAGE, failure };
      this.#journal.append("run.reported", SERVICE, { id, report });
    }
    if (hasWork(run)) await this.#takeUp(run);
    else if (forgottenAt(run) <= now) {
      this.#journal.append("run.stopped", SERVICE, { id, error: UNCLAIMED });
    }
  }

  async #takeUp(stalled: RunRow): Promise<void> {
    const hasDied = await this.#workflows.hasDied(stalled);
    // A Workflow also ends with its run, which may have happened during that call.
    const run = this.#tables.get(stalled.id);
    const { id, status, generation, deaths = 0 } = run;
    if (status !== "running" || generation !== stalled.generation) return;
    if (!hasDied) return this.#workflows.wake(run);
    this.#workflows.expect(run, undefined);
    if (deaths < MAX_DEATHS) this.#journal.append("run.restarted", SERVICE, { id });
    else this.#journal.append("run.stopped", SERVICE, { id, error: KEEPS_DYING });
  }
}

/** A hosted attempt times its own calls, so that hours of downtime do not count against it. */
export function expiryOf({ executor }: RunRow, { claim, timeoutMs }: OpenAttempt): number {
  return claim && executor === "pull" ? claim.at + timeoutMs : Infinity;
}

function hasWork(run: RunRow): boolean {
  return run.executor === "hosted" || needsTurn(run);
}

function forgottenAt(run: RunRow): number {
  if (hasWork(run) || run.open.some(({ claim }) => claim)) return Infinity;
  return Math.max(run.changedAt, ...run.open.map(({ readyAt }) => readyAt)) + MAX_UNCLAIMED_MS;
}
