import type { Page } from "../../../../api/paging.ts";
import { type Actor, SERVICE } from "../../../../core/actor.ts";
import type { GateTotals } from "../../../../core/gates/history.ts";
import type { GateRun } from "../../../../core/gates/run.ts";
import { MAX_RECENT_STAND_INS, type StandIns } from "../../../../core/gates/stand-in.ts";
import type { Snapshot } from "../../../../core/git/schemas.ts";
import { Problem } from "../../../../core/problem.ts";
import type { TestReport } from "../../../../core/tests/results.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import { TaskStore } from "../../tasks/store/tasks.ts";
import {
  type GateRunEvents,
  gateRunProjection,
  type NewGateRun,
  OUTCOMES_PER_EVENT,
  RUNS_PER_EVENT,
} from "./run-projection.ts";
import { RunTestStore } from "./run-tests.ts";

/** Enough to find one from the same platform among the legs of a matrix. */
const COMPARED_RUNS = 12;

interface RunRow {
  seq: number;
  replaced: number;
  document: string;
}

/** Every run of every gate, whoever reported it. */
export class GateRunStore {
  static readonly calls = {
    name: "gateRuns",
    reads: ["get", "list", "totals"],
    writes: ["record"],
    updates: ["standIn"],
  } as const;

  readonly #context: RecordContext;
  readonly #db: Database;
  readonly #journal: Journal<GateRunEvents>;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#db = context.db;
    this.#journal = context.log.journal(gateRunProjection(context.db));
  }

  /** `snapshot` is the working copy as the run left it. */
  record(
    actor: Actor,
    run: NewGateRun,
    snapshot?: Snapshot,
    output?: string,
    report?: TestReport | null,
  ): GateRun {
    if (run.task_id) this.#context.store(TaskStore).follow(actor, run.task_id, snapshot);
    const commit = (run.trust === "ci" && this.#creditedFor(run.commit)) || run.commit;
    const tests = report
      ? this.#context.store(RunTestStore).keep(actor, run, report)
      : { tests: null };
    // Always with an output, since that is how the collector finds a run that it has not cleared.
    const { seq } = this.#journal.append(
      "gate.ran",
      actor,
      { ...run, ...tests, commit },
      output ?? "",
    );
    // The caller has the output and the tests already, and what a write answers cannot be erased.
    return toRun(this.#row(String(seq * RUNS_PER_EVENT)));
  }

  /** Replaces all that webhooks said of a commit. A gate that is left out has no outcome. */
  report({ commit, tree, outcomes }: Omit<GateRunEvents["gate.reported"], "withdrawn">): void {
    const rows = this.#db.all<{ gate: string; document: string }>(
      "SELECT gate, document FROM ci_outcomes WHERE commit_id = ?",
      commit,
    );
    const held = new Map(rows.map(({ gate, document }) => [gate, document]));
    const changed = outcomes.filter(
      (outcome) => held.get(outcome.gate) !== JSON.stringify(outcome),
    );
    const reported = new Set(outcomes.map(({ gate }) => gate));
    const withdrawn = [...held.keys()].filter((gate) => !reported.has(gate));
    while (changed.length + withdrawn.length > 0) {
      const some = {
        outcomes: changed.splice(0, OUTCOMES_PER_EVENT),
        withdrawn: withdrawn.splice(0),
      };
      this.#journal.append("gate.reported", SERVICE, { commit, tree, ...some });
    }
  }

  /** Notes that CI checked out `merge` to test the pull request whose head is `commit`. */
  standIn(actor: Actor, commit: string, merge: string): void {
    if (this.standIns(commit).get(commit) === merge) return;
    this.#journal.append("commit.stood_in", actor, { commit, merge });
  }

  /** The last merge of `head`, and those of the commits that CI tested lately. */
  standIns(head: string): StandIns {
    const rows = this.#db.all<{ commit_id: string; merge_id: string }>(
      `SELECT * FROM stand_ins WHERE commit_id = ?
       UNION ALL SELECT * FROM (SELECT * FROM stand_ins ORDER BY rowid DESC LIMIT ?) ORDER BY seq`,
      head,
      MAX_RECENT_STAND_INS,
    );
    return new Map(rows.map(({ commit_id, merge_id }) => [commit_id, merge_id]));
  }

  /** The latest few of each kind, `ci` first and then the newest. A webhook's report is none. */
  commandRunsAt(gate: string, hash: string): GateRun[] {
    const rows = this.#db.all<RunRow>(
      `WITH kinds (passed, trust) AS (VALUES (0, 'ci'), (1, 'ci'), (0, 'local'), (1, 'local'))
       SELECT seq, replaced, document FROM kinds CROSS JOIN gate_runs AS runs ON runs.seq IN (
         SELECT seq FROM gate_runs INDEXED BY gate_runs_by_hash
         WHERE gate = ? AND inputs_hash = ? AND passed = kinds.passed AND trust = kinds.trust
           AND replaced = 0
         ORDER BY recorded_at DESC LIMIT ${COMPARED_RUNS})
       ORDER BY runs.trust, seq DESC`,
      gate,
      hash,
    );
    return rows
      .map(toRun)
      .filter(({ session, tests }) => session !== "webhook" || tests !== undefined);
  }

  /** With what is needed to see why it failed. */
  withFailures(run: GateRun): GateRun {
    const output = this.#context.log.erasable(Math.floor(Number(run.id) / RUNS_PER_EVENT));
    return { ...this.#context.store(RunTestStore).withFailures(run), output: output || undefined };
  }

  ranInCi(commit: string): boolean {
    const query = "SELECT 1 FROM gate_runs WHERE trust = 'ci' AND head = ? LIMIT 1";
    return this.#db.first(query, commit) !== undefined;
  }

  get(id: string): GateRun {
    const row = this.#row(id);
    const output = this.#context.log.erasable(Math.floor(row.seq / RUNS_PER_EVENT));
    const store = this.#context.store(RunTestStore);
    const run = store.withFailures(toRun(row));
    return {
      ...run,
      tests: run.tests && { ...run.tests, tests: store.of(id) },
      output: output ?? undefined,
    };
  }

  list(request: PageRequest & { gate?: string; task?: string }): Page<GateRun> {
    const { gate, task, cursor, limit } = request;
    const filters = Object.entries({ gate, task_id: task }).filter(([, value]) => value);
    const rows = this.#db.all<RunRow>(
      `SELECT seq, replaced, document FROM gate_runs
       WHERE ${filters.map(([column]) => `${column} = ? AND `).join("")} seq < ?
       ORDER BY seq DESC LIMIT ?`,
      ...filters.map(([, value]) => value as string),
      seqBefore(cursor),
      limit + 1,
    );
    return toPage(rows, limit, toRun);
  }

  totals({ cursor = "", limit, recent }: PageRequest & { recent: number }): Page<GateTotals> {
    const query = "SELECT * FROM gate_totals WHERE gate > ? ORDER BY gate LIMIT ?";
    const rows = this.#db.all<Omit<GateTotals, "recent">>(query, cursor, limit + 1);
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    const items = rows.slice(0, limit).map((totals) => ({
      ...totals,
      recent: this.list({ gate: totals.gate, limit: recent })
        .items.filter(({ trial }) => !trial)
        .map(({ id, exit, fault, trust, recorded_at, branch, duration_ms }) => ({
          id,
          exit,
          fault,
          trust,
          recorded_at,
          branch,
          duration_ms,
        })),
    }));
    return { items, next_cursor: last?.gate ?? null };
  }

  #creditedFor(merge = ""): string | undefined {
    const query = "SELECT commit_id FROM stand_ins WHERE merge_id = ?";
    return this.#db.first<{ commit_id: string }>(query, merge)?.commit_id;
  }

  #row(id: string): RunRow {
    const row = this.#db.first<RunRow>(
      "SELECT seq, replaced, document FROM gate_runs WHERE seq = ?",
      id,
    );
    if (row) return row;
    throw Problem.notFound("gate-run-not-found", `There is no gate run ${id}.`);
  }
}

function toRun({ document, replaced }: RunRow): GateRun {
  return { ...JSON.parse(document), replaced: replaced ? true : undefined };
}
