-- "inix" in ASCII marks the file as ours.
PRAGMA application_id = 1768843640;

-- All JSON here follows its checksum.

-- The last fact that is folded in, by which the index knows its ledger again; the number of rows in
-- two tables, which would be slow to count; and when the index was being built.
CREATE TABLE progress (
    position    INTEGER NOT NULL,
    key         TEXT NOT NULL,
    checksum    INTEGER NOT NULL,
    records     INTEGER NOT NULL,
    open_games  INTEGER NOT NULL,
    built_from  INTEGER NOT NULL,
    built_until INTEGER
) STRICT;

-- The only table with players' ids and names; the others have profiles. Its rows are only appended,
-- and overwritten in place, so SQLite never moves one and leaves a copy behind.
CREATE TABLE people (
    position INTEGER PRIMARY KEY,
    person   BLOB NOT NULL -- an id and a name as JSON, or zeros once they are erased
) STRICT;

CREATE TABLE aliases (
    alias    TEXT PRIMARY KEY,
    profile  TEXT NOT NULL,
    position INTEGER NOT NULL,
    used     INTEGER NOT NULL -- the position of the latest game or entry under it, or 0
) STRICT, WITHOUT ROWID;
CREATE INDEX aliases_by_use ON aliases (profile, used);

-- A player's rows are under their profile, which at first is their digest. An erasure gives them a new
-- one, so it takes the same time however many rows they had.
CREATE TABLE erased (
    digest  TEXT PRIMARY KEY,
    until   INTEGER NOT NULL,
    profile TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Erasures whose old profile is still a member of some tournament.
CREATE TABLE unforgotten (
    position INTEGER PRIMARY KEY,
    digest   TEXT NOT NULL,
    profile  TEXT NOT NULL
) STRICT;

-- Erasures whose text may still be in the store, with their aliases as JSON.
CREATE TABLE unscrubbed (
    position INTEGER PRIMARY KEY,
    key      TEXT NOT NULL UNIQUE,
    aliases  TEXT NOT NULL
) STRICT;

-- Games that are registered and not yet recorded.
CREATE TABLE open_games (
    position   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    room       INTEGER NOT NULL,
    game       TEXT NOT NULL,
    running_at INTEGER -- an event after which this node saw that the game was running
) STRICT;
CREATE INDEX open_games_by_room ON open_games (room);

CREATE TABLE playing (
    profile  TEXT NOT NULL,
    position INTEGER NOT NULL REFERENCES open_games ON DELETE CASCADE,
    PRIMARY KEY (profile, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX playing_by_game ON playing (position);

-- The records themselves stay in the ledger.
CREATE TABLE records (
    position INTEGER PRIMARY KEY,
    id       TEXT NOT NULL,
    nonce    TEXT NOT NULL,
    tag      TEXT,
    owner    TEXT -- the alias of its only player, if it goes when they are erased
) STRICT;
CREATE INDEX records_by_tag ON records (tag) WHERE tag IS NOT NULL;
CREATE INDEX records_by_owner ON records (owner) WHERE owner IS NOT NULL;

-- Records that are purged or damaged, whose cursors stay good. A null stands for any value.
CREATE TABLE gone_records (
    position INTEGER PRIMARY KEY,
    id       TEXT NOT NULL,
    nonce    TEXT,
    owner    TEXT
) STRICT;
CREATE INDEX gone_records_by_owner ON gone_records (owner);

-- The records that an undo could take back.
CREATE TABLE undoable (
    id         TEXT PRIMARY KEY,
    position   INTEGER NOT NULL,
    room       INTEGER NOT NULL,
    started_at INTEGER -- only if the release that wrote it did not say which game replaces which
) STRICT, WITHOUT ROWID;
CREATE INDEX undoable_by_start ON undoable (room, started_at, position) WHERE started_at IS NOT NULL;

CREATE TABLE replacements (id TEXT PRIMARY KEY, replaces TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX replaced ON replacements (replaces);

CREATE TABLE played (
    profile  TEXT NOT NULL,
    public   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (profile, public, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE pools (pool TEXT PRIMARY KEY, rules TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    profile   TEXT NOT NULL,
    pool      TEXT NOT NULL,
    rating    REAL NOT NULL,
    deviation REAL NOT NULL,
    at        INTEGER NOT NULL,
    exact     TEXT NOT NULL, -- the whole rating, as JSON; the three above are only for searching
    PRIMARY KEY (profile, pool)
) STRICT, WITHOUT ROWID;
CREATE INDEX latest_ratings ON ratings (profile, at);
CREATE INDEX leaders ON ratings (pool, rating DESC) WHERE deviation < 110.5;

-- Each seat's whole rating before and after a rated game, as JSON.
CREATE TABLE rating_changes (id TEXT PRIMARY KEY, seats TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE tournaments (
    position  INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    public    INTEGER NOT NULL,
    organiser TEXT,          -- a digest, until the tournament has finished
    due_at    INTEGER,       -- when it next needs the director
    head      TEXT NOT NULL, -- all that a list needs, as JSON
    body      TEXT NOT NULL  -- all but its rounds, as JSON
) STRICT;
CREATE INDEX public_tournaments ON tournaments (position) WHERE public;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser) WHERE organiser IS NOT NULL;
CREATE INDEX due_tournaments ON tournaments (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE rounds (
    tournament INTEGER NOT NULL,
    number     INTEGER NOT NULL,
    pairing    TEXT NOT NULL,
    PRIMARY KEY (tournament, number)
) STRICT;

-- Who organises or has entered which tournament.
CREATE TABLE members (
    profile  TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (profile, position)
) STRICT, WITHOUT ROWID;
