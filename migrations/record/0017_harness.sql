-- subject is the id of the harness's changed files, as it is for an acceptance in approvals.
CREATE TABLE explanations (
  seq INTEGER PRIMARY KEY,
  subject TEXT NOT NULL,
  document TEXT NOT NULL
);

CREATE INDEX explanations_by_subject ON explanations (subject);

-- The working copies that a task began with or was handed, where their harness was not the base's.
CREATE TABLE given_harnesses (
  task_id TEXT NOT NULL,
  tree TEXT NOT NULL,
  base_tree TEXT NOT NULL,
  PRIMARY KEY (task_id, tree)
);

-- The pull request review that gave an acceptance, whose dismissal takes it back.
ALTER TABLE approvals ADD COLUMN review TEXT AS (document ->> 'review');
CREATE INDEX approvals_by_review ON approvals (review) WHERE review IS NOT NULL;
