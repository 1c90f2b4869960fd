-- The merge bases that took long to find. It is derived, and may be emptied at any time.
CREATE TABLE merge_bases (
  pair TEXT PRIMARY KEY,
  search TEXT NOT NULL
) WITHOUT ROWID;

-- The last object that the collection under way has swept.
CREATE TABLE sweep (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  swept_to TEXT NOT NULL
);
