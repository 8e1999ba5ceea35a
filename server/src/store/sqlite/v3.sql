-- The facts that outlive rooms. This format's rooms may also be hosted, and have players.
CREATE TABLE ledger (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    key      TEXT NOT NULL UNIQUE,
    checksum INTEGER NOT NULL, -- CRC-32 of `key` and `body`
    body     TEXT NOT NULL     -- JSON
) STRICT;
