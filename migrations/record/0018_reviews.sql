-- One round of a change's review. Its findings and files are an attachment that the document names.
CREATE TABLE reviews (
  id TEXT PRIMARY KEY,
  seq INTEGER NOT NULL UNIQUE,
  run_id TEXT UNIQUE,
  base_tree TEXT NOT NULL,
  document TEXT NOT NULL
);
CREATE INDEX reviews_by_base ON reviews (base_tree, seq);

-- The hashes of a review's content: of the whole change, and of what each review gate selects.
CREATE TABLE review_contents (
  content TEXT NOT NULL,
  seq INTEGER NOT NULL,
  PRIMARY KEY (content, seq)
) WITHOUT ROWID;

-- The reviews that each branch or task has been given, in order. One can be given more than once.
CREATE TABLE review_threads (
  seq INTEGER PRIMARY KEY,
  thread TEXT NOT NULL,
  branch TEXT,
  task_id TEXT,
  chosen_base TEXT,
  review_id TEXT NOT NULL
);
CREATE INDEX review_threads_by_thread ON review_threads (thread, seq);
CREATE INDEX review_threads_by_branch ON review_threads (branch, seq);
CREATE INDEX review_threads_by_task ON review_threads (task_id, seq);
CREATE INDEX review_threads_by_review ON review_threads (review_id, seq);

-- The last review that has each finding, and the event that last declined it.
CREATE TABLE review_findings (
  id TEXT PRIMARY KEY,
  review_id TEXT NOT NULL,
  declined_seq INTEGER,
  declined_by TEXT,
  is_closed INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
