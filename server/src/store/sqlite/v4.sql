-- This format's rooms may have redacted events, and its ledger has new kinds of fact.
-- Earlier formats were written without `secure_delete`, so a file that was used holds stale text
-- until it has been rebuilt.
ALTER TABLE progress ADD COLUMN needs_vacuum INTEGER NOT NULL DEFAULT 0;
UPDATE progress SET needs_vacuum =
    indexed_through > 0 OR EXISTS (SELECT 1 FROM entries) OR EXISTS (SELECT 1 FROM ledger);
-- How many milliseconds the date was ahead of `serving_at`.
ALTER TABLE uptime ADD COLUMN date_offset INTEGER NOT NULL DEFAULT 0;
