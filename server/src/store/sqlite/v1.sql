-- "inar" in ASCII marks the file as ours.
PRAGMA application_id = 1768841586;

-- Every room's appends, in the order committed. With no index to keep up, a commit touches only
-- the last pages of the file, however many rooms it serves.
CREATE TABLE entries (
    id       INTEGER PRIMARY KEY,
    room     INTEGER NOT NULL, -- the number that the room's code spells in base 32
    previous INTEGER,          -- the room's entry before this one
    last_seq INTEGER NOT NULL, -- of the last record in `lines`
    at       INTEGER NOT NULL, -- Unix milliseconds
    played   INTEGER NOT NULL, -- whether a game has started in the room
    checksum INTEGER NOT NULL, -- CRC-32 of `room`, `previous`, `last_seq` and `lines`
    lines    TEXT NOT NULL     -- one record a line
) STRICT;

-- Each room's newest entry, among those up to `progress.indexed_through`.
CREATE TABLE rooms (
    room     INTEGER PRIMARY KEY,
    head     INTEGER NOT NULL,
    last_seq INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    played   INTEGER NOT NULL
) STRICT;
CREATE INDEX rooms_by_age ON rooms (played, at);

-- The newest remaining entry of each expired room. Entries are deleted a few at a time.
CREATE TABLE expired (head INTEGER PRIMARY KEY, room INTEGER NOT NULL) STRICT;

CREATE TABLE progress (
    indexed_through INTEGER NOT NULL,
    probe           BLOB -- written to find out whether a full disk has space again
) STRICT;
INSERT INTO progress (indexed_through) VALUES (0);
