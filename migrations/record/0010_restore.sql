-- Has its row from a restore's first item to its last.
CREATE TABLE restoring (
  id INTEGER PRIMARY KEY CHECK (id = 1)
);
