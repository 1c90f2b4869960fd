-- A run's values become attachments: the events that hold one, or its key in R2.
UPDATE runs SET document = json_remove(
  json_set(
    document,
    '$.checkpoint', iif(
      EXISTS (SELECT 1 FROM erasable_parts WHERE seq = runs.document ->> 'checkpointSeq'),
      json_array(document ->> 'checkpointSeq'),
      json_quote(id || '/' || (document ->> 'checkpoint'))
    ) -> '$',
    '$.takenSeq', document ->> 'taken',
    '$.neededSeq', document ->> 'urgent',
    '$.starterId', (SELECT actor ->> 'id' FROM events WHERE events.seq = runs.seq)
  ),
  '$.taken', '$.urgent'
);

UPDATE run_reports SET document = json_set(
  document,
  '$.stored', iif(
    EXISTS (SELECT 1 FROM erasable_parts WHERE erasable_parts.seq = run_reports.seq),
    json_array(seq),
    json_quote(run_id || '/' || (document ->> 'stored'))
  ) -> '$'
)
WHERE document ->> 'stored' IS NOT NULL;

UPDATE timers SET kind = 'attachment' WHERE kind = 'checkpoint';

-- Working state: redacted learnings that runs before `before_seq` may still hold.
CREATE TABLE run_redactions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  traces TEXT NOT NULL,
  before_seq INTEGER
);

-- Earlier redactions left their brief lines in runs.
INSERT INTO run_redactions (traces)
SELECT json_group_array(json_object('id', id, 'wordings', json_array()))
FROM learnings WHERE status = 'redacted' HAVING count(*) > 0;

INSERT INTO timers (kind, key, due) SELECT 'redaction', '', 0 FROM run_redactions;
