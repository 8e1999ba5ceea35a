-- "inix" in ASCII marks the file as ours.
PRAGMA application_id = 1768843640;

-- The last fact that is folded in, and the last that can never be erased, by which the index knows
-- its ledger again. Then the number of rows in two tables, which would be slow to count.
CREATE TABLE progress (
    position   INTEGER NOT NULL,
    anchor     INTEGER NOT NULL,
    anchor_key TEXT,
    records    INTEGER NOT NULL,
    open_games INTEGER NOT NULL
) STRICT;
INSERT INTO progress VALUES (0, 0, NULL, 0, 0);

CREATE TABLE aliases (
    alias    TEXT PRIMARY KEY,
    player   TEXT NOT NULL,
    name     TEXT NOT NULL,
    position INTEGER NOT NULL,
    used     INTEGER -- the position of the latest game or entry under it
) STRICT, WITHOUT ROWID;
CREATE INDEX aliases_by_player ON aliases (player, name);

-- Games that are registered and not yet recorded.
CREATE TABLE open_games (
    position   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    room       INTEGER NOT NULL,
    game       TEXT NOT NULL,
    dormant_at INTEGER -- an event after which this node saw that nothing would happen by itself
) STRICT;
CREATE INDEX open_games_by_room ON open_games (room);

CREATE TABLE playing (
    player   TEXT NOT NULL,
    position INTEGER NOT NULL REFERENCES open_games ON DELETE CASCADE,
    PRIMARY KEY (player, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX playing_by_game ON playing (position);

-- The records themselves stay in the ledger.
CREATE TABLE records (position INTEGER PRIMARY KEY, id TEXT NOT NULL, tag TEXT) STRICT;
CREATE INDEX records_by_tag ON records (tag) WHERE tag IS NOT NULL;

CREATE TABLE played (
    player   TEXT NOT NULL,
    public   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (player, public, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE erased (digest TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE bans (position INTEGER PRIMARY KEY, ban TEXT NOT NULL UNIQUE) STRICT;

CREATE TABLE pools (pool TEXT PRIMARY KEY, rules TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    digest     TEXT NOT NULL,
    pool       TEXT NOT NULL,
    rating     REAL NOT NULL,
    deviation  REAL NOT NULL,
    volatility REAL NOT NULL,
    games      INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    alias      TEXT NOT NULL, -- one of the player's, by which a leaderboard finds them
    PRIMARY KEY (digest, pool)
) STRICT, WITHOUT ROWID;
CREATE INDEX leaders ON ratings (pool, rating DESC) WHERE deviation < 110.5;

-- Each seat's whole rating before and after a rated game, as JSON.
CREATE TABLE rating_changes (id TEXT PRIMARY KEY, seats TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE tournaments (
    position  INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    public    INTEGER NOT NULL,
    organiser TEXT,    -- a digest, until the tournament has finished
    due_at    INTEGER, -- when it next needs the director
    version   INTEGER NOT NULL,
    head      TEXT NOT NULL, -- all that a list needs, as JSON
    whole     TEXT NOT NULL
) STRICT;
CREATE INDEX public_tournaments ON tournaments (position) WHERE public;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser) WHERE organiser IS NOT NULL;
CREATE INDEX due_tournaments ON tournaments (due_at) WHERE due_at IS NOT NULL;

-- Who organises or has entered which tournament.
CREATE TABLE members (
    digest   TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (digest, position)
) STRICT, WITHOUT ROWID;
