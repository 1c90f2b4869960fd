-- A run's status and where its checkpoint is. Its state and texts are beside the log or in R2.
CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  seq INTEGER NOT NULL UNIQUE,
  status TEXT NOT NULL,
  task_id TEXT,
  ended_at TEXT,
  document TEXT NOT NULL
);
CREATE INDEX runs_by_status ON runs (status, seq);
CREATE INDEX runs_by_task ON runs (task_id, seq);

-- A lease outlives its attempt, so that a repeated answer can be told from a late one.
CREATE TABLE run_leases (
  lease TEXT PRIMARY KEY,
  run_id TEXT NOT NULL,
  attempt_id TEXT NOT NULL
) WITHOUT ROWID;

-- What executors have told a run. `call` counts a hosted attempt's model calls.
CREATE TABLE run_reports (
  run_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  attempt_id TEXT NOT NULL,
  call INTEGER NOT NULL,
  document TEXT NOT NULL,
  PRIMARY KEY (run_id, seq),
  UNIQUE (run_id, attempt_id, call)
) WITHOUT ROWID;

CREATE TABLE run_events (
  run_id TEXT NOT NULL,
  id INTEGER NOT NULL,
  document TEXT NOT NULL,
  PRIMARY KEY (run_id, id)
) WITHOUT ROWID;

-- Working state, which a replay does not rebuild: the event that each Workflow is waiting for.
CREATE TABLE run_waits (
  instance TEXT PRIMARY KEY,
  event_type TEXT NOT NULL
) WITHOUT ROWID;
