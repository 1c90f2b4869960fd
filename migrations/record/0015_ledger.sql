-- When and to whom a row is briefed, if its rule file says.
ALTER TABLE learnings ADD COLUMN loading TEXT;
ALTER TABLE learnings ADD COLUMN audience TEXT;

CREATE INDEX learnings_always_on ON learnings (number) WHERE status = 'active' AND loading = 'always';

-- The rows that each rule file held when it was last imported, as a JSON list.
CREATE TABLE rule_files (
  file TEXT PRIMARY KEY,
  ids TEXT NOT NULL
) WITHOUT ROWID;

-- The tree of the task's first snapshot, which holds whatever edits were there before it.
ALTER TABLE tasks ADD COLUMN start_tree TEXT;

-- An unfinished task's last snapshot on each branch, and the trusted tip when it was sent.
CREATE TABLE task_changes (
  seq INTEGER NOT NULL,
  task_id TEXT NOT NULL,
  branch TEXT NOT NULL,
  snapshot TEXT NOT NULL,
  tip TEXT,
  PRIMARY KEY (task_id, branch)
) WITHOUT ROWID;

-- The tables below are working state, which the log does not hold and a restore starts afresh.

-- The model that made the vectors, and the number of the last row that it was given.
CREATE TABLE learning_embedder (
  only INTEGER PRIMARY KEY CHECK (only = 1),
  model TEXT NOT NULL,
  floor REAL NOT NULL,
  through INTEGER NOT NULL
);

CREATE TABLE learning_vectors (
  number INTEGER PRIMARY KEY,
  vector BLOB NOT NULL
);

-- How often each row was briefed. A page holds thousands of 32-bit counts, so a save is one write.
CREATE TABLE learning_uses (
  page INTEGER PRIMARY KEY,
  counts BLOB NOT NULL,
  saved_at INTEGER NOT NULL
);
