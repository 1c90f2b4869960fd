-- CI jobs that ran plain `proofhouse gates run` for a commit, with the gates that they left out.
CREATE TABLE ci_runners (
  commit_id TEXT NOT NULL,
  document TEXT NOT NULL,
  PRIMARY KEY (commit_id, document)
) WITHOUT ROWID;
