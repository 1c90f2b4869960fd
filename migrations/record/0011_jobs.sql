ALTER TABLE outbox RENAME COLUMN commit_id TO key;
