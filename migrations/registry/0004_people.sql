-- A subject is whose rights something borrows: a token's hash, or `github:` and a user's id.
ALTER TABLE sessions RENAME COLUMN token_hash TO subject;

-- The subject that made this token for its own agent. The token never outranks or outlives it.
ALTER TABLE tokens ADD COLUMN grantor TEXT;

-- Whether it began as an invitation, and so is a person's own and not an agent's.
ALTER TABLE tokens ADD COLUMN invited INTEGER NOT NULL DEFAULT 0;

-- A maintainer's operation that an agent token has asked for. Its input and outcome are sealed.
CREATE TABLE confirmations (
  id TEXT PRIMARY KEY,
  repo_id TEXT NOT NULL REFERENCES repos (id) ON DELETE CASCADE,
  asker_id TEXT NOT NULL,
  asker_name TEXT NOT NULL,
  request TEXT NOT NULL,
  state TEXT NOT NULL,
  outcome TEXT,
  expires INTEGER NOT NULL
);

CREATE INDEX confirmations_by_expiry ON confirmations (expires);

CREATE TABLE github_app (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  sealed TEXT NOT NULL
);

-- The accounts that may install the App. A login can pass to someone else, so the first
-- installation fixes the id.
CREATE TABLE github_accounts (
  login TEXT PRIMARY KEY COLLATE NOCASE,
  github_id INTEGER UNIQUE
);

-- A row outlasts its installation, so that a later repository of the same name gets no old record.
CREATE TABLE github_repos (
  repo_id TEXT PRIMARY KEY REFERENCES repos (id) ON DELETE CASCADE,
  github_id INTEGER NOT NULL UNIQUE,
  full_name TEXT NOT NULL,
  default_branch TEXT NOT NULL,
  installation_id INTEGER
);

CREATE TABLE github_users (
  github_id INTEGER PRIMARY KEY,
  login TEXT NOT NULL
);

-- What GitHub last said of a user's access to a repository. A null role is none.
CREATE TABLE github_members (
  user_id INTEGER NOT NULL REFERENCES github_users (github_id) ON DELETE CASCADE,
  repo_id TEXT NOT NULL REFERENCES github_repos (repo_id) ON DELETE CASCADE,
  role TEXT,
  checked_at INTEGER NOT NULL,
  PRIMARY KEY (user_id, repo_id)
);
