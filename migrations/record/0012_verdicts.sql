ALTER TABLE approvals ADD COLUMN inputs_hash TEXT AS (document ->> 'inputs_hash');
CREATE INDEX waivers_by_hash ON approvals (inputs_hash);
