-- "inix" in ASCII marks the file as ours.
PRAGMA application_id = 1768843640;

-- A `fact` column holds a fact's number in the ledger. Every JSON value is preceded by its checksum.

-- One row: the last fact applied, which identifies the ledger; two row counts that would be slow to
-- compute; and when the latest rebuild ran.
CREATE TABLE progress (
    fact        INTEGER NOT NULL,
    key         TEXT NOT NULL,
    checksum    INTEGER NOT NULL,
    records     INTEGER NOT NULL,
    open_games  INTEGER NOT NULL,
    built_from  INTEGER NOT NULL,
    built_until INTEGER
) STRICT;

-- The only place with players' ids and names; other rows use a `player_key`. Rows are only appended,
-- or overwritten in place, so SQLite never moves one and leaves a copy behind.
CREATE TABLE people (
    fact   INTEGER PRIMARY KEY,
    person BLOB NOT NULL -- an id and a name as JSON, or zeros once they are erased
) STRICT;

CREATE TABLE aliases (
    alias      TEXT PRIMARY KEY,
    player_key TEXT NOT NULL,
    fact       INTEGER NOT NULL,
    assigned   INTEGER NOT NULL, -- whether a tournament gave the player this name
    typed      INTEGER NOT NULL, -- whether the name is the player's own, and not a default
    used       INTEGER NOT NULL  -- the fact of the latest game or entry that used this alias, or 0; at most 1 if assigned
) STRICT, WITHOUT ROWID;
CREATE INDEX aliases_by_use ON aliases (player_key, used, assigned);

-- The public name of each player who has a profile.
CREATE TABLE public_names (
    player_key TEXT PRIMARY KEY,
    fact       INTEGER NOT NULL, -- the name's row in `people`
    typed      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Each two players who have been in one game, as 64-bit hashes of their keys.
CREATE TABLE opponents (
    lower  INTEGER NOT NULL,
    higher INTEGER NOT NULL,
    PRIMARY KEY (lower, higher)
) STRICT, WITHOUT ROWID;

CREATE TABLE blocks (
    fact       INTEGER PRIMARY KEY,
    player_key TEXT NOT NULL,
    other_key  TEXT NOT NULL,
    UNIQUE (other_key, player_key)
) STRICT;
CREATE INDEX blocks_by_player ON blocks (player_key);

-- Open challenges, and who is left in each.
CREATE TABLE challenges (
    fact      INTEGER PRIMARY KEY,
    room      INTEGER NOT NULL UNIQUE,
    challenge TEXT NOT NULL
) STRICT;

CREATE TABLE challenge_seats (
    player_key TEXT NOT NULL,
    fact       INTEGER NOT NULL,
    seat       INTEGER NOT NULL,
    invited    INTEGER NOT NULL,
    PRIMARY KEY (player_key, fact)
) STRICT, WITHOUT ROWID;
CREATE INDEX challenge_seats_by_challenge ON challenge_seats (fact);

-- Who has yet to answer whose challenge.
CREATE VIEW invitations AS SELECT fact, sender.player_key AS sender_key, other.player_key
    FROM challenge_seats AS sender CROSS JOIN challenge_seats AS other USING (fact)
    WHERE sender.seat = 1 AND other.invited;

-- A player's key starts as the hash of their id. An erasure assigns a new key, which orphans all their
-- rows in constant time.
CREATE TABLE erased (
    digest     TEXT PRIMARY KEY,
    until      INTEGER NOT NULL,
    player_key TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Erased players whose old key is still a member of some tournament.
CREATE TABLE pending_cleanups (
    fact       INTEGER PRIMARY KEY,
    digest     TEXT NOT NULL,
    player_key TEXT NOT NULL
) STRICT;

-- Erasures whose text may still be in the store, with their aliases as JSON.
CREATE TABLE pending_scrubs (
    fact    INTEGER PRIMARY KEY,
    key     TEXT NOT NULL UNIQUE,
    aliases TEXT NOT NULL
) STRICT;

-- Each subscription to a player's push messages. An ended one stays, so that an erasure can find its fact.
CREATE TABLE push_subscriptions (
    fact       INTEGER PRIMARY KEY,
    key        TEXT NOT NULL UNIQUE,
    player_key TEXT NOT NULL,
    at         INTEGER NOT NULL,
    browser    TEXT UNIQUE -- a hash of the endpoint, or null once the subscription has ended
) STRICT;
CREATE INDEX push_subscriptions_by_player ON push_subscriptions (player_key);

-- Games that are registered and not yet recorded.
CREATE TABLE open_games (
    fact       INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    room       INTEGER NOT NULL,
    game       TEXT NOT NULL,
    running_at INTEGER, -- the room's last event when this node last saw the game running
    due_at     INTEGER, -- when to check a slow game next, in steady time; never after it runs out
    may_end    INTEGER NOT NULL -- whether its log may hold an ending: always, unless it is slow
) STRICT;
CREATE INDEX games_that_may_end ON open_games (fact) WHERE may_end;
CREATE INDEX due_games ON open_games (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX open_games_by_room ON open_games (room);

CREATE TABLE player_games (
    player_key TEXT NOT NULL,
    fact       INTEGER NOT NULL REFERENCES open_games ON DELETE CASCADE,
    PRIMARY KEY (player_key, fact)
) STRICT, WITHOUT ROWID;
CREATE INDEX player_games_by_game ON player_games (fact);

-- The records themselves stay in the ledger.
CREATE TABLE records (
    fact  INTEGER PRIMARY KEY,
    id    TEXT NOT NULL,
    nonce TEXT NOT NULL,
    tag   TEXT,
    owner TEXT -- for a game played alone, the player's alias
) STRICT;
CREATE INDEX records_by_tag ON records (tag) WHERE tag IS NOT NULL;
CREATE INDEX records_by_owner ON records (owner) WHERE owner IS NOT NULL;

-- Purged or damaged records, kept so that their feed cursors stay valid. A null nonce matches any.
CREATE TABLE removed_records (
    fact  INTEGER PRIMARY KEY,
    id    TEXT NOT NULL,
    nonce TEXT,
    owner TEXT
) STRICT;
CREATE INDEX removed_records_by_owner ON removed_records (owner);

-- One row: the last record that the webhook has been sent.
CREATE TABLE webhook (
    fact INTEGER NOT NULL
) STRICT;
INSERT INTO webhook VALUES (0);

-- The records that an undo could take back.
CREATE TABLE undoable (
    id         TEXT PRIMARY KEY,
    fact       INTEGER NOT NULL,
    room       INTEGER NOT NULL,
    started_at INTEGER -- only for records from release 0.2.0, which lack `replaces`
) STRICT, WITHOUT ROWID;
CREATE INDEX undoable_by_start ON undoable (room, started_at, fact) WHERE started_at IS NOT NULL;

CREATE TABLE replacements (id TEXT PRIMARY KEY, replaces TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX replaced ON replacements (replaces);

CREATE TABLE player_records (
    player_key TEXT NOT NULL,
    public     INTEGER NOT NULL,
    fact       INTEGER NOT NULL,
    PRIMARY KEY (player_key, public, fact)
) STRICT, WITHOUT ROWID;

CREATE TABLE pools (pool TEXT PRIMARY KEY, rules TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    player_key TEXT NOT NULL,
    pool       TEXT NOT NULL,
    rating     REAL NOT NULL,
    deviation  REAL NOT NULL,
    games      INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    exact      TEXT NOT NULL, -- the full rating as JSON; the four columns above are only for searching
    PRIMARY KEY (player_key, pool)
) STRICT, WITHOUT ROWID;
CREATE INDEX latest_ratings ON ratings (player_key, at);
CREATE INDEX leaders ON ratings (pool, rating DESC) WHERE deviation < 110.5 OR games >= 20;

-- Each rated game's pool, and what the game did to each seat's rating, as JSON. Ids are random,
-- so the table has rowids: a commit then scatters its writes only over the small index of ids.
CREATE TABLE rating_changes (id TEXT PRIMARY KEY, changes TEXT NOT NULL) STRICT;

-- The date at which each counted game between two guests ended.
CREATE TABLE guest_games (pair TEXT NOT NULL, at INTEGER NOT NULL) STRICT;
CREATE INDEX guest_games_by_pair ON guest_games (pair, at);

-- The steady time at which each rated match that a player walked out of ended.
CREATE TABLE walkouts (player_key TEXT NOT NULL, at INTEGER NOT NULL) STRICT;
CREATE INDEX walkouts_by_player ON walkouts (player_key, at);

CREATE TABLE tournaments (
    fact      INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    public    INTEGER NOT NULL,
    finished  INTEGER NOT NULL,
    organiser TEXT,          -- the organiser's id hash, until the tournament has finished
    series    TEXT NOT NULL, -- the id of the first tournament of its series
    starts_at INTEGER,       -- the date at which the director is to start it
    due_at    INTEGER,       -- when it next needs the director, once it has started
    summary   TEXT NOT NULL, -- all that a list needs, as JSON
    body      TEXT NOT NULL  -- all but its rounds, as JSON
) STRICT;
CREATE INDEX public_tournaments ON tournaments (fact) WHERE public;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser) WHERE organiser IS NOT NULL;
CREATE INDEX tournaments_by_series ON tournaments (series);
CREATE INDEX scheduled_tournaments ON tournaments (starts_at) WHERE starts_at IS NOT NULL;
CREATE INDEX due_tournaments ON tournaments (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE rounds (
    tournament INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    pairing    TEXT NOT NULL,
    PRIMARY KEY (tournament, round)
) STRICT;

-- The names that organisers have given to entrants.
CREATE TABLE renames (
    fact       INTEGER PRIMARY KEY,
    tournament TEXT NOT NULL,
    digest     TEXT NOT NULL,
    alias      TEXT NOT NULL,
    UNIQUE (tournament, digest)
) STRICT;

-- Who organises or has entered which tournament.
CREATE TABLE members (
    player_key TEXT NOT NULL,
    fact       INTEGER NOT NULL,
    PRIMARY KEY (player_key, fact)
) STRICT, WITHOUT ROWID;

-- The players whose lists the current transaction has changed. It is emptied before each commit.
CREATE TABLE changed_players (player_key TEXT NOT NULL) STRICT;
CREATE TRIGGER player_games_added AFTER INSERT ON player_games
    BEGIN INSERT INTO changed_players VALUES (NEW.player_key); END;
CREATE TRIGGER player_games_removed AFTER DELETE ON player_games
    BEGIN INSERT INTO changed_players VALUES (OLD.player_key); END;
CREATE TRIGGER challenge_seats_added AFTER INSERT ON challenge_seats
    BEGIN INSERT INTO changed_players VALUES (NEW.player_key); END;
CREATE TRIGGER challenge_seats_removed AFTER DELETE ON challenge_seats
    BEGIN INSERT INTO changed_players VALUES (OLD.player_key); END;
CREATE TRIGGER members_added AFTER INSERT ON members
    BEGIN INSERT INTO changed_players VALUES (NEW.player_key); END;
CREATE TRIGGER members_removed AFTER DELETE ON members
    BEGIN INSERT INTO changed_players VALUES (OLD.player_key); END;
