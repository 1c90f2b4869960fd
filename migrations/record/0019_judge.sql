-- Calls to the research judge. `cost_usd` is the most that a call could cost until it has ended.
-- Of the calls for one model and case, only the first that gave a ruling has `supported`.
CREATE TABLE judge_calls (
  id TEXT PRIMARY KEY,
  at INTEGER NOT NULL,
  model TEXT NOT NULL,
  case_id TEXT NOT NULL,
  cost_usd REAL NOT NULL,
  supported INTEGER,
  reason TEXT
);

CREATE INDEX judge_calls_by_case ON judge_calls (model, case_id);
CREATE INDEX judge_calls_by_time ON judge_calls (at, cost_usd);
