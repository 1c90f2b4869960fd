import { type CiOutcome, type GateRun, isPass } from "../../../../core/gates/run.ts";
import type { Logged, Projection } from "../../../platform/record/event-log.ts";
import type { Database } from "../../../platform/storage/database.ts";

/** More than a model has gates, so that each run of one event has a `seq` of its own. */
export const RUNS_PER_EVENT = 1000;

export type NewGateRun = Pick<
  GateRun,
  | "gate"
  | "inputs_hash"
  | "command"
  | "exit"
  | "tree"
  | "branch"
  | "trust"
  | "task_id"
  | "duration_ms"
  | "ran_at"
  | "fault"
> & {
  /** The commit that is credited, if the checkout had one. */
  commit?: string;
};

/** The attachments that hold a run's tests, and the tests that it showed to be flaky. */
export interface KeptTests {
  list: number[];
  failures: number[];
  flaked: string[];
}

export interface GateRunEvents {
  "gate.ran": NewGateRun & Pick<GateRun, "tests"> & { kept?: KeptTests };
  /** Only what differs from the commit's last report. */
  "gate.reported": { commit: string; tree: string; outcomes: CiOutcome[]; withdrawn: string[] };
  "commit.stood_in": { commit: string; merge: string };
}

export function gateRunProjection(db: Database): Projection<GateRunEvents> {
  return {
    "gate.ran": ({ seq, at, actor, data: { commit = "", kept, ...data } }) => {
      const id = String(seq * RUNS_PER_EVENT);
      const run = { id, ...data, head: commit, recorded_at: at, session: actor.name };
      insertRun(db, run, at);
      if (kept) insertTests(db, run, kept);
    },
    "gate.reported": (event) => {
      const { commit, outcomes, withdrawn } = event.data;
      for (const gate of [...withdrawn, ...outcomes.map((outcome) => outcome.gate)]) {
        withdraw(db, commit, gate);
      }
      for (const [place, outcome] of outcomes.entries()) insertOutcome(db, event, outcome, place);
    },
    "commit.stood_in": ({ seq, data: { commit, merge } }) => {
      db.run(
        "INSERT OR REPLACE INTO stand_ins (merge_id, commit_id, seq) VALUES (?, ?, ?)",
        merge,
        commit,
        seq,
      );
    },
  };
}

/** The run stays in the history, and no longer counts. */
function withdraw(db: Database, commit: string, gate: string): void {
  const outcome = db.first<{ run_seq: number | null }>(
    "DELETE FROM ci_outcomes WHERE commit_id = ? AND gate = ? RETURNING run_seq",
    commit,
    gate,
  );
  if (outcome?.run_seq) db.run("UPDATE gate_runs SET replaced = 1 WHERE seq = ?", outcome.run_seq);
}

function insertOutcome(
  db: Database,
  { seq, data: { commit, tree } }: Logged<GateRunEvents["gate.reported"]>,
  outcome: CiOutcome,
  place: number,
): void {
  const { gate, inputs_hash, command, branch, url, flaky } = outcome;
  // Times are compared as text, so they must all be spelled alike.
  const at = new Date(outcome.at).toISOString();
  const awaited = outcome.status === "awaiting" ? outcome.reason : null;
  const runSeq = awaited === null ? seq * RUNS_PER_EVENT + place : null;
  db.run(
    `INSERT INTO ci_outcomes (commit_id, gate, inputs_hash, at, run_seq, awaited, document)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
    commit,
    gate,
    inputs_hash,
    at,
    runSeq,
    awaited,
    JSON.stringify(outcome),
  );
  if (runSeq === null) return;

  const run: GateRun = {
    id: String(runSeq),
    gate,
    inputs_hash,
    command,
    branch,
    url,
    tree,
    flaky,
    head: commit,
    recorded_at: at,
    trust: "ci",
    session: "webhook",
    exit: outcome.status === "pass" ? 0 : 1,
  };
  insertRun(db, run, new Date(outcome.received_at ?? at).toISOString());
}

function insertTests(db: Database, run: GateRun, { list, failures, flaked }: KeptTests): void {
  db.run(
    "INSERT INTO run_tests (seq, gate, inputs_hash, list, failures) VALUES (?, ?, ?, ?, ?)",
    Number(run.id),
    run.gate,
    run.inputs_hash,
    JSON.stringify(list),
    JSON.stringify(failures),
  );
  db.run(
    `INSERT INTO flaky_tests (gate, id, flakes, last_at, last_run)
       SELECT ?1, value, 1, ?2, ?3 FROM json_each(?4) WHERE true
     ON CONFLICT DO UPDATE SET flakes = flakes + 1, last_at = ?2, last_run = ?3`,
    run.gate,
    run.recorded_at,
    run.id,
    JSON.stringify(flaked),
  );
}

function insertRun(db: Database, run: GateRun, receivedAt: string): void {
  const passed = Number(isPass(run));
  const hasSeen = (result: number): boolean =>
    db.first(
      "SELECT 1 FROM gate_runs WHERE gate = ? AND inputs_hash = ? AND passed = ? LIMIT 1",
      run.gate,
      run.inputs_hash,
      result,
    ) !== undefined;
  const turnsFlaky = !hasSeen(passed) && hasSeen(1 - passed);

  db.run(
    `INSERT INTO gate_runs (seq, gate, inputs_hash, passed, trust, replaced, recorded_at, received_at, head, branch, task_id, document)
       VALUES (?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?)`,
    Number(run.id),
    run.gate,
    run.inputs_hash,
    passed,
    run.trust,
    run.recorded_at,
    receivedAt,
    run.head,
    run.branch,
    run.task_id ?? null,
    JSON.stringify(run),
  );
  db.run(
    `INSERT INTO gate_totals (gate, runs, failures, flaky, last_run_at) VALUES (?1, 1, ?2, ?3, ?4)
     ON CONFLICT DO UPDATE SET runs = runs + 1, failures = failures + ?2, flaky = flaky + ?3,
       last_run_at = max(coalesce(last_run_at, ?4), ?4)`,
    run.gate,
    1 - passed,
    Number(turnsFlaky),
    run.recorded_at,
  );
}
