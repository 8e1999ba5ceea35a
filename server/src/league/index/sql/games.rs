//! Indexes open games (registered, but not yet recorded) and game records, and lists both for each player.
//!
//! An erased player has no row in `aliases`, so an `INSERT … SELECT` from that table adds nothing for them.

use anyhow::Result;
use inarow_protocol::{GameId, PlayerId, RoomCode, Seq, Timestamp, UndoRule};
use rusqlite::Row;

use super::{IndexTransaction, Rows, checked_json, read_id, read_json};
use crate::league::model::facts::{FeedCursor, Game};
use crate::store::MAX_APPEND_DELAY;
use crate::store::ledger::FactNumber;
use crate::table::Outcome;

/// A game that is registered in the ledger, but whose result has not been recorded yet.
pub(crate) struct OpenGame {
    pub(crate) game: Game,
    /// The number of the room's latest event at the time when this node last saw the game running.
    pub(crate) running_at: Option<Seq>,
}

fn read_cursor(row: &Row<'_>) -> Result<FeedCursor> {
    Ok(FeedCursor { number: row.get("fact")?, id: read_id(row)?, nonce: row.get("nonce")? })
}

impl IndexTransaction<'_> {
    /// Indexes a game that is about to start, and adds it to each player's unfinished games.
    pub(super) fn add_open_game(&self, number: FactNumber, game: &Game) -> Result<()> {
        const INSERT_GAME_SQL: &str =
            "INSERT OR IGNORE INTO open_games VALUES (?, ?, ?, ?, NULL, ?, ?)";
        const ADD_PLAYER: &str =
            "INSERT OR IGNORE INTO player_games SELECT player_key, ? FROM aliases WHERE alias = ?";
        // A slow game is first checked once it must have started, in case a crash prevented that.
        let due_at = game.rules.is_slow().then_some((game.at + MAX_APPEND_DELAY).0);
        let (id, room) = (game.id.to_string(), game.room.to_bits());
        let row = (number, id, room, checked_json(game)?, due_at, due_at.is_none());
        if self.count_changes(INSERT_GAME_SQL, row)? == 0 {
            return Ok(());
        }
        for alias in game.aliases() {
            self.mark_alias_used(number, alias, game.is_from_0_2_0())?;
            self.execute(ADD_PLAYER, (number, alias))?;
        }
        self.add_opponents(number)?;
        game.replaces.map_or(Ok(()), |earlier| self.mark_replaced(earlier, game))?;
        self.add_to_counts(0, 1)
    }

    pub(super) fn note_ending(&self, id: GameId) -> Result<()> {
        self.execute("UPDATE open_games SET may_end = TRUE WHERE id = ?", [id.to_string()])
    }

    pub(super) fn remove_open_game(&self, id: GameId) -> Result<()> {
        let closed = self.count_changes("DELETE FROM open_games WHERE id = ?", [id.to_string()])?;
        self.add_to_counts(0, -(closed as i64))
    }

    /// Removes a game that never started. If it came from undoing an ended game, restores that game's result.
    pub(super) fn void_game(&self, id: GameId) -> Result<()> {
        if let Some(game) = self.open_game(id)?
            && let Some(earlier) = game.replaces
        {
            self.execute("DELETE FROM replacements WHERE id = ?", [id.to_string()])?;
            self.update_earlier_lists(earlier, &game)?;
        }
        self.remove_open_game(id)
    }

    /// Indexes an ended game, and adds it to each player's list of games.
    pub(super) fn add_record(
        &self,
        number: FactNumber,
        game: &Game,
        outcome: &Outcome,
        nonce: &str,
    ) -> Result<()> {
        const SAME_START_SQL: &str = "SELECT id FROM undoable WHERE room = ? AND started_at = ?
            ORDER BY fact DESC LIMIT 1";
        let row = (number, game.id.to_string(), nonce, &game.tag, game.solo_player_alias());
        self.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", row)?;
        if game.rules.undo() != UndoRule::Off {
            // Release 0.2.0 did not store which game an undo reopened, so match by room and start time.
            let started_at = game.is_from_0_2_0().then_some(outcome.started_at.0);
            let room = game.room.to_bits();
            if let Some(earlier) = self.select(SAME_START_SQL, (room, started_at), read_id)?.pop() {
                self.mark_replaced(earlier, game)?;
            }
            let row = (game.id.to_string(), number, room, started_at);
            self.execute("REPLACE INTO undoable VALUES (?, ?, ?, ?)", row)?;
        }
        self.update_lists(number, game.id, game)?;
        self.add_to_counts(1, 0)
    }

    /// Records that an undo reopened the ended game `earlier` as `game`.
    fn mark_replaced(&self, earlier: GameId, game: &Game) -> Result<()> {
        let row = [game.id.to_string(), earlier.to_string()];
        self.execute("REPLACE INTO replacements VALUES (?, ?)", row)?;
        self.update_earlier_lists(earlier, game)
    }

    /// Updates the players' game lists for `earlier`, the ended game that an undo reopened as `game`.
    fn update_earlier_lists(&self, earlier: GameId, game: &Game) -> Result<()> {
        let sql = "SELECT fact FROM undoable WHERE id = ?";
        let found = self.select_values(sql, [earlier.to_string()])?.pop();
        found.map_or(Ok(()), |number| self.update_lists(number, earlier, game))
    }

    /// Adds a game's record to each player's list of games, or removes the record if an undo reopened the game.
    fn update_lists(&self, number: FactNumber, id: GameId, game: &Game) -> Result<()> {
        const LIST_GAME_SQL: &str = "INSERT OR IGNORE INTO player_records
            SELECT player_key, ?, ? FROM aliases WHERE alias = ?";
        const UNLIST_GAME_SQL: &str = "DELETE FROM player_records WHERE public = ? AND fact = ?
            AND player_key = (SELECT player_key FROM aliases WHERE alias = ?)";
        let sql = if self.is_taken_back(id)? { UNLIST_GAME_SQL } else { LIST_GAME_SQL };
        game.aliases().try_for_each(|alias| self.execute(sql, (game.is_public(), number, alias)))
    }

    /// Remembers the position of an unreadable game record, so that paging cursors that point at it stay valid.
    pub(super) fn add_damaged_record(&self, number: FactNumber, id: GameId) -> Result<()> {
        let sql = "INSERT INTO removed_records VALUES (?, ?, NULL, NULL)";
        self.execute(sql, (number, id.to_string()))
    }

    /// Removes an erased player's one-player games from the index.
    pub(super) fn purge(
        &self,
        alias: &str,
        erasure: FactNumber,
        records: &[FeedCursor],
    ) -> Result<()> {
        // The numbers in `records` are invalid if `inarow migrate` has since renumbered the ledger.
        let has_same_numbering =
            self.exists("SELECT 1 FROM pending_scrubs WHERE fact = ?", [erasure])?;
        for FeedCursor { number, id, nonce } in records {
            // A node that was offline may have missed the deleted record, and still list the game as running.
            self.remove_open_game(*id)?;
            let id = id.to_string();
            let sql = "DELETE FROM records WHERE fact = ? AND id = ?";
            let removed = self.count_changes(sql, (number, &id))?;
            self.execute("DELETE FROM undoable WHERE id = ?", [&id])?;
            self.execute("DELETE FROM replacements WHERE id = ?", [&id])?;
            if has_same_numbering || removed > 0 {
                let row = (number, id, nonce, alias);
                self.execute("REPLACE INTO removed_records VALUES (?, ?, ?, ?)", row)?;
            }
            self.add_to_counts(-(removed as i64), 0)?;
        }
        Ok(())
    }

    /// Returns up to `count` records of one-player games played under the stored player name `alias`.
    pub(crate) fn solo_records(&self, alias: &str, count: usize) -> Result<Vec<FeedCursor>> {
        self.select("SELECT * FROM records WHERE owner = ? LIMIT ?", (alias, count), read_cursor)
    }

    /// Lists an erased player's one-player games that were removed from the index. `alias` is their name's key.
    pub(crate) fn purged_records(
        &self,
        alias: &str,
        after: FactNumber,
        count: usize,
    ) -> Rows<GameId> {
        const SQL: &str = "SELECT fact, id FROM removed_records
            WHERE owner = ? AND fact > ? ORDER BY fact LIMIT ?";
        self.select_rows(SQL, (alias, after, count), read_id)
    }

    /// Whether an undo reopened this game after it had ended.
    pub(crate) fn is_taken_back(&self, id: GameId) -> Result<bool> {
        self.exists("SELECT 1 FROM replacements WHERE replaces = ?", [id.to_string()])
    }

    /// If an undo reopened an ended game and so created the game `later`, returns the ended game's id.
    pub(crate) fn replaced_game(&self, later: GameId) -> Result<Option<GameId>> {
        let sql = "SELECT replaces AS id FROM replacements WHERE id = ?";
        Ok(self.select(sql, [later.to_string()], read_id)?.pop())
    }

    /// Whether the cursor points to a record of this ledger. Restoring a backup can make a cursor invalid.
    pub(crate) fn has_cursor(&self, cursor: &FeedCursor) -> Result<bool> {
        const SQL: &str = "SELECT 1 FROM records WHERE fact = ?1 AND id = ?2 AND nonce = ?3
            UNION ALL
            SELECT 1 FROM removed_records WHERE fact = ?1 AND id = ?2 AND ifnull(nonce, ?3) = ?3";
        self.exists(SQL, (cursor.number, cursor.id.to_string(), &cursor.nonce))
    }

    /// Lists the ended games after ledger position `after`, oldest first, optionally filtered by tag.
    pub(crate) fn feed(
        &self,
        after: FactNumber,
        tag: Option<&str>,
        count: usize,
    ) -> Result<Vec<FeedCursor>> {
        const ALL_GAMES_SQL: &str = "SELECT * FROM records WHERE fact > ? ORDER BY fact LIMIT ?";
        const TAGGED_GAMES_SQL: &str =
            "SELECT * FROM records WHERE tag = ? AND fact > ? ORDER BY fact LIMIT ?";
        match tag {
            Some(tag) => self.select(TAGGED_GAMES_SQL, (tag, after, count), read_cursor),
            None => self.select(ALL_GAMES_SQL, (after, count), read_cursor),
        }
    }

    /// Lists a player's ended games, newest first. The `UNION` lets SQLite stop early in both the public and
    /// private rows.
    pub(crate) fn records_of(
        &self,
        player: &PlayerId,
        shows_private: bool,
        before: FactNumber,
        count: usize,
    ) -> Rows<GameId> {
        const SQL: &str = "SELECT fact, id FROM records JOIN (
                SELECT fact FROM player_records WHERE player_key = ?1 AND public = 1 AND fact < ?3
                UNION ALL
                SELECT fact FROM player_records
                WHERE ?2 AND player_key = ?1 AND public = 0 AND fact < ?3
                ORDER BY fact DESC LIMIT ?4
            ) USING (fact) ORDER BY fact DESC";
        self.select_rows(SQL, (self.player_key_of(player)?, shows_private, before, count), read_id)
    }

    /// Lists a player's games that have no recorded result yet, newest first.
    pub(crate) fn open_games_of(
        &self,
        player: &PlayerId,
        before: FactNumber,
        count: usize,
    ) -> Rows<Game> {
        const SQL: &str = "SELECT fact, game FROM player_games JOIN open_games USING (fact)
            WHERE player_key = ? AND player_games.fact < ?
            ORDER BY player_games.fact DESC LIMIT ?";
        self.select_rows(SQL, (self.player_key_of(player)?, before, count), |row| read_json(row, 1))
    }

    /// Lists the games that have no recorded result yet but may have ended, newest first.
    pub(crate) fn games_that_may_end(&self, before: FactNumber, count: usize) -> Rows<OpenGame> {
        const SQL: &str = "SELECT fact, game, running_at FROM open_games
            WHERE may_end AND fact < ? ORDER BY fact DESC LIMIT ?";
        self.select_rows(SQL, (before, count), |row| {
            let running_at: Option<u64> = row.get(2)?;
            Ok(OpenGame { game: read_json(row, 1)?, running_at: running_at.map(Seq) })
        })
    }

    /// Returns the game with this id, if it is registered and has no recorded result yet.
    pub(crate) fn open_game(&self, id: GameId) -> Result<Option<Game>> {
        let sql = "SELECT game FROM open_games WHERE id = ?";
        Ok(self.select_json(sql, [id.to_string()])?.pop())
    }

    /// Lists the room's games that have no recorded result yet.
    pub(crate) fn open_games_in(&self, room: RoomCode) -> Result<Vec<Game>> {
        let sql = "SELECT game FROM open_games WHERE room = ? ORDER BY fact";
        self.select_json(sql, [room.to_bits()])
    }

    /// Lists the slow games whose check is due by `now`, the most overdue first.
    pub(crate) fn due_games(&self, now: Timestamp, count: usize) -> Result<Vec<Game>> {
        let sql = "SELECT game FROM open_games WHERE due_at <= ? ORDER BY due_at LIMIT ?";
        self.select_json(sql, (now.0, count))
    }

    /// Notes that a slow game need not be checked before `at`.
    pub(crate) fn set_due_at(&self, id: GameId, at: Timestamp) -> Result<()> {
        self.execute("UPDATE open_games SET due_at = ? WHERE id = ?", (at.0, id.to_string()))
    }

    /// Notes that the game was still running at the room's event number `at`.
    pub(crate) fn cache_running_at(&self, id: GameId, at: Seq) -> Result<()> {
        let sql = "UPDATE open_games SET running_at = ? WHERE id = ?";
        self.execute(sql, (at.0, id.to_string()))
    }
}
