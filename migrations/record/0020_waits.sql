CREATE INDEX verdicts_awaiting ON verdicts (seq)
WHERE summary ->> 'awaits_approval' OR summary ->> 'awaits_acceptance';

CREATE INDEX learnings_by_successor ON learnings (superseded_by) WHERE superseded_by IS NOT NULL;
