import type { GateEvidence } from "../../../../core/gates/gate-status.ts";
import { type GateRun, isPass } from "../../../../core/gates/run.ts";
import type { Task } from "../../../../core/gates/task.ts";
import type { Database } from "../../../platform/storage/database.ts";
import { RUNS_PER_EVENT } from "./run-projection.ts";

/** A gate and its inputs' hash. */
export type GateAt = [gate: string, hash: string];

/** Who wants the verdict: a working copy or, failing that, a token's name. */
export interface Viewer {
  checkout?: string;
  session?: string;
}

// Each query makes a fixed number of index seeks for a gate, however many runs it has had.
const WANTED = "wanted AS (SELECT value ->> 0 AS gate, value ->> 1 AS hash FROM json_each(?1))";

const LATEST_RUNS = `
  WITH ${WANTED}, kinds (passed, trust) AS (VALUES (0, 'ci'), (1, 'ci'), (0, 'local'), (1, 'local'))
  SELECT runs.document, erasable_parts.content AS output
  FROM wanted CROSS JOIN kinds CROSS JOIN gate_runs AS runs ON runs.seq = (
    SELECT seq FROM gate_runs INDEXED BY gate_runs_by_hash
    WHERE gate = wanted.gate AND inputs_hash = wanted.hash AND passed = kinds.passed
      AND trust = kinds.trust AND replaced = 0
    ORDER BY recorded_at DESC, seq DESC LIMIT 1)
  LEFT JOIN erasable_parts ON NOT runs.passed AND erasable_parts.seq = runs.seq / ${RUNS_PER_EVENT}`;

const AWAITED = `
  WITH ${WANTED}
  SELECT gate, (
    SELECT awaited FROM ci_outcomes INDEXED BY awaited_by_hash
    WHERE gate = wanted.gate AND inputs_hash = wanted.hash AND awaited IS NOT NULL
    ORDER BY at DESC, awaited LIMIT 1) AS reason
  FROM wanted WHERE reason IS NOT NULL`;

const EARLIER_RUNS = `
  WITH ${WANTED}
  SELECT runs.document FROM wanted CROSS JOIN gate_runs AS runs ON runs.seq = max(
    coalesce((
      SELECT seq FROM gate_runs INDEXED BY gate_runs_by_task
      WHERE task_id = ?2 AND gate = wanted.gate AND inputs_hash != wanted.hash
      ORDER BY seq DESC LIMIT 1), 0),
    coalesce((
      SELECT seq FROM gate_runs INDEXED BY ci_runs_by_branch
      WHERE trust = 'ci' AND branch = ?3 AND gate = wanted.gate AND received_at >= ?4
        AND inputs_hash != wanted.hash AND replaced = 0
      ORDER BY received_at DESC LIMIT 1), 0))`;

const FAILED_IN_CI = `
  WITH ${WANTED}
  SELECT gate FROM wanted WHERE EXISTS (
    SELECT 1 FROM gate_runs INDEXED BY gate_runs_by_hash
    WHERE gate = wanted.gate AND inputs_hash = wanted.hash AND passed = 0 AND trust = 'ci'
      AND replaced = 0)`;

/** One seek a gate, since a large model has hundreds that a change does not select. */
export function failedInCi(db: Database, gates: GateAt[]): Set<string> {
  const rows = db.all<{ gate: string }>(FAILED_IN_CI, JSON.stringify(gates));
  return new Set(rows.map(({ gate }) => gate));
}

/** `standIn` holds the hashes at which a `ci` run counts as well. */
export function gatherEvidence(
  db: Database,
  gates: GateAt[],
  standIn: GateAt[],
  task: Task | undefined,
  viewer: Viewer = {},
): Map<string, GateEvidence> {
  const evidence = new Map(gates.map(([gate]): [string, GateEvidence] => [gate, { runs: [] }]));
  const add = (gate: string, more: Partial<GateEvidence>): void =>
    void Object.assign(evidence.get(gate) ?? {}, more);
  const wanted = JSON.stringify(gates);

  const standInRuns = standIn.length > 0 ? runsOf(db, LATEST_RUNS, JSON.stringify(standIn)) : [];
  const credited = standInRuns.filter(({ trust }) => trust === "ci");
  for (const run of [...runsOf(db, LATEST_RUNS, wanted), ...credited]) {
    evidence.get(run.gate)?.runs.push(run);
  }
  for (const found of evidence.values()) keepOwnPass(db, found, viewer);
  for (const { gate, reason } of db.all<{ gate: string; reason: string }>(AWAITED, wanted)) {
    add(gate, { awaited: reason });
  }
  if (task) {
    const earlier = runsOf(db, EARLIER_RUNS, wanted, task.id, task.branch ?? null, task.started_at);
    for (const run of earlier) add(run.gate, { earlier: run });
  }
  return evidence;
}

/** What fails on another machine may be that machine's fault, so it does not undo the viewer's pass. */
function keepOwnPass(db: Database, evidence: GateEvidence, viewer: Viewer): void {
  const local = evidence.runs.filter(({ trust }) => trust === "local");
  const failure = local.find((run) => !isPass(run));
  const field = viewer.checkout && failure?.checkout ? "checkout" : "session";
  const own = viewer[field];
  if (!failure || !own || failure[field] === own) return;
  evidence.isOthersFailure = field === "checkout";
  if (!local.some(isPass)) return;

  const [latest] = runsOf(
    db,
    `SELECT document FROM gate_runs INDEXED BY gate_runs_by_hash
     WHERE gate = ? AND inputs_hash = ? AND passed IN (0, 1) AND trust = 'local' AND document ->> ? = ?
     ORDER BY seq DESC LIMIT 1`,
    failure.gate,
    failure.inputs_hash,
    field,
    own,
  );
  if (!latest || !isPass(latest) || Number(latest.id) > Number(failure.id)) return;
  evidence.runs = evidence.runs.filter((run) => run !== failure);
  evidence.elsewhere = failure;
}

function runsOf(db: Database, query: string, ...bindings: (string | null)[]): GateRun[] {
  const rows = db.all<{ document: string; output?: string | null }>(query, ...bindings);
  return rows.map(({ document, output }) => ({
    ...JSON.parse(document),
    output: output ?? undefined,
  }));
}
