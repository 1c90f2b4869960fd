-- Where a gate run's tests are kept: attachments, which are erased in time. seq is the run's.
CREATE TABLE run_tests (
  seq INTEGER PRIMARY KEY,
  gate TEXT NOT NULL,
  inputs_hash TEXT NOT NULL,
  list TEXT NOT NULL,
  failures TEXT NOT NULL
);

CREATE INDEX run_tests_by_hash ON run_tests (gate, inputs_hash);

CREATE TABLE flaky_tests (
  gate TEXT NOT NULL,
  id TEXT NOT NULL,
  flakes INTEGER NOT NULL,
  last_at TEXT NOT NULL,
  last_run TEXT NOT NULL,
  PRIMARY KEY (gate, id)
);
