//! Lists open games (registered, but not yet recorded) and game records, for the host and for each player.

use anyhow::Result;
use inarow_protocol::{GameId, PlayerId, RoomCode, Seq, Timestamp};
use rusqlite::Row;

use super::{IndexTransaction, Rows, read_id, read_json};
use crate::league::model::facts::{FeedCursor, Game};
use crate::store::ledger::FactNumber;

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
