import {
  type CiAttempt,
  type CiOutcome,
  type GateRun,
  isPass,
  MAX_OTHER_FAILURES,
} from "../../../../core/gates/run.ts";
import type { Projection } from "../../../platform/record/event-log.ts";
import type { Database } from "../../../platform/storage/database.ts";

/** Each run of one event has a `seq` of its own, counted from this many times the event's. */
export const RUNS_PER_EVENT = 1000;
export const OUTCOMES_PER_EVENT = RUNS_PER_EVENT / (1 + MAX_OTHER_FAILURES);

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
  | "url"
  | "checkout"
  | "trial"
  | "platform"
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
      const places = { next: event.seq * RUNS_PER_EVENT };
      for (const outcome of outcomes) insertOutcome(db, event.data, outcome, places);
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

/** `places` gives out the `seq`s of the event's runs. */
function insertOutcome(
  db: Database,
  { commit, tree }: GateRunEvents["gate.reported"],
  outcome: CiOutcome,
  places: { next: number },
): void {
  const { gate, inputs_hash, command, branch, flaky, otherFailures = [] } = outcome;
  const runOf = ({ attempt, at, url }: CiAttempt, exit: number): GateRun => ({
    id: String(places.next++),
    gate,
    inputs_hash,
    command,
    branch,
    url,
    attempt,
    tree,
    flaky,
    head: commit,
    // Times are compared as text, so they must all be spelled alike.
    recorded_at: new Date(at).toISOString(),
    trust: "ci",
    session: "webhook",
    exit,
  });
  for (const failure of otherFailures.toReversed()) {
    const seq = keepOnce(db, runOf(failure, 1), failure);
    db.run("UPDATE gate_runs SET replaced = 1 WHERE seq = ?", seq);
  }

  const run = runOf(outcome, outcome.status === "pass" ? 0 : 1);
  const awaited = outcome.status === "awaiting" ? outcome.reason : null;
  db.run(
    `INSERT INTO ci_outcomes (commit_id, gate, inputs_hash, at, run_seq, awaited, document)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
    commit,
    gate,
    inputs_hash,
    run.recorded_at,
    awaited === null ? keepOnce(db, run, outcome) : null,
    awaited,
    JSON.stringify(outcome),
  );
}

/** One attempt is one run in the history, however many deliveries touch it. Gives that run's `seq`. */
function keepOnce(db: Database, run: GateRun, { received_at, at }: CiAttempt): number {
  const known =
    run.attempt &&
    db.first<{ seq: number }>(
      `SELECT seq FROM gate_runs INDEXED BY gate_runs_by_hash
       WHERE gate = ?1 AND inputs_hash = ?2 AND passed = ?3 AND trust = 'ci' AND head = ?4
         AND coalesce(document ->> 'attempt' = ?5, recorded_at = ?6)`,
      run.gate,
      run.inputs_hash,
      Number(isPass(run)),
      run.head,
      run.attempt,
      run.recorded_at,
    );
  if (!known) {
    insertRun(db, run, new Date(received_at ?? at).toISOString());
    return Number(run.id);
  }
  db.run(
    "UPDATE gate_runs SET replaced = 0, recorded_at = ?, document = ? WHERE seq = ?",
    run.recorded_at,
    JSON.stringify({ ...run, id: String(known.seq) }),
    known.seq,
  );
  return known.seq;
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
  // A proof is meant to fail, and a cross-check says nothing of how the gate is doing.
  if (run.trial) return;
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
