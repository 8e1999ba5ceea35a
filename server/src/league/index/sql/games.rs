//! Open games and records, and each player's lists of them.
//!
//! An erased alias has no row, so an `INSERT … SELECT` through it inserts nothing.

use anyhow::Result;
use inarow_protocol::{GameId, PlayerId, RoomCode, Seq, UndoRule};
use rusqlite::Row;

use super::{IndexTransaction, NumberedRows, checked_json, read_id, read_json, upper_bound};
use crate::league::model::facts::{FeedCursor, Game};
use crate::store::ledger::Position;
use crate::table::Outcome;

/// A game that is registered, and has no record yet.
pub(crate) struct OpenGame {
    pub(crate) game: Game,
    /// The room's last event when this node last saw the game running.
    pub(crate) running_at: Option<Seq>,
}

fn read_cursor(row: &Row<'_>) -> Result<FeedCursor> {
    Ok(FeedCursor { position: row.get("position")?, id: read_id(row)?, nonce: row.get("nonce")? })
}

fn read_open_game(row: &Row<'_>) -> Result<OpenGame> {
    Ok(OpenGame { game: read_json(row, 1)?, running_at: row.get::<_, Option<u64>>(2)?.map(Seq) })
}

impl IndexTransaction<'_> {
    pub(super) fn add_open_game(&self, position: Position, game: &Game) -> Result<()> {
        const PLAYING: &str =
            "INSERT OR IGNORE INTO player_games SELECT player_key, ? FROM aliases WHERE alias = ?";
        let row = (position, game.id.to_string(), game.room.to_bits(), checked_json(game)?);
        if self.count_changes("INSERT OR IGNORE INTO open_games VALUES (?, ?, ?, ?, NULL)", row)?
            == 0
        {
            return Ok(());
        }
        for alias in game.aliases() {
            self.mark_alias_used(position, alias)?;
            self.execute(PLAYING, (position, alias))?;
        }
        game.replaces.map_or(Ok(()), |earlier| self.mark_replaced(earlier, game))?;
        self.add_to_counts(0, 1)
    }

    pub(super) fn remove_open_game(&self, id: GameId) -> Result<()> {
        let closed = self.count_changes("DELETE FROM open_games WHERE id = ?", [id.to_string()])?;
        self.add_to_counts(0, -(closed as i64))
    }

    /// Drops a game that never started. If an undo was to reopen an ended game, that result stands.
    pub(super) fn void_game(&self, id: GameId) -> Result<()> {
        if let Some(game) = self.registered(id)?
            && let Some(earlier) = game.replaces
        {
            self.execute("DELETE FROM replacements WHERE id = ?", [id.to_string()])?;
            self.update_earlier_lists(earlier, &game)?;
        }
        self.remove_open_game(id)
    }

    pub(super) fn add_record(
        &self,
        position: Position,
        game: &Game,
        outcome: &Outcome,
        nonce: &str,
    ) -> Result<()> {
        const SAME_START: &str = "SELECT id FROM undoable WHERE room = ? AND started_at = ?
            ORDER BY position DESC LIMIT 1";
        let row = (position, game.id.to_string(), nonce, &game.tag, game.solo_player_alias());
        self.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", row)?;
        if game.rules.undo() != UndoRule::Off {
            // Release 0.2.0 did not store `replaces`, so match its reopened games by room and start
            // time.
            let started_at = game.hosted.is_none().then_some(outcome.started_at.0);
            let room = game.room.to_bits();
            if let Some(earlier) = self.select(SAME_START, (room, started_at), read_id)?.pop() {
                self.mark_replaced(earlier, game)?;
            }
            let row = (game.id.to_string(), position, room, started_at);
            self.execute("REPLACE INTO undoable VALUES (?, ?, ?, ?)", row)?;
        }
        self.update_lists(position, game.id, game)?;
        self.add_to_counts(1, 0)
    }

    /// Records that an undo reopened the ended game `earlier` as `game`.
    fn mark_replaced(&self, earlier: GameId, game: &Game) -> Result<()> {
        let row = [game.id.to_string(), earlier.to_string()];
        self.execute("REPLACE INTO replacements VALUES (?, ?)", row)?;
        self.update_earlier_lists(earlier, game)
    }

    /// Updates the players' lists for `earlier`, a previous ending of `game`, if its record is indexed.
    fn update_earlier_lists(&self, earlier: GameId, game: &Game) -> Result<()> {
        let sql = "SELECT position FROM undoable WHERE id = ?";
        let found = self.select_values(sql, [earlier.to_string()])?.pop();
        found.map_or(Ok(()), |position| self.update_lists(position, earlier, game))
    }

    /// Adds a record to its players' lists, or removes it from them if an undo took it back.
    fn update_lists(&self, position: Position, id: GameId, game: &Game) -> Result<()> {
        const ADD: &str = "INSERT OR IGNORE INTO player_records SELECT player_key, ?, ? FROM aliases WHERE alias = ?";
        const REMOVE: &str = "DELETE FROM player_records WHERE public = ? AND position = ?
            AND player_key = (SELECT player_key FROM aliases WHERE alias = ?)";
        let sql = if self.is_taken_back(id)? { REMOVE } else { ADD };
        game.aliases().try_for_each(|alias| self.execute(sql, (game.is_public(), position, alias)))
    }

    pub(super) fn add_damaged_record(&self, position: Position, id: GameId) -> Result<()> {
        let sql = "INSERT INTO removed_records VALUES (?, ?, NULL, NULL)";
        self.execute(sql, (position, id.to_string()))
    }

    pub(super) fn purge(
        &self,
        alias: &str,
        erasure: Position,
        records: &[FeedCursor],
    ) -> Result<()> {
        // If `migrate` has renumbered the facts, the numbers in `records` are no longer valid.
        let has_same_numbering =
            self.exists("SELECT 1 FROM pending_scrubs WHERE position = ?", [erasure])?;
        for FeedCursor { position, id, nonce } in records {
            // A node that was offline may have seen the registration, but not the record before it was
            // deleted.
            self.remove_open_game(*id)?;
            let id = id.to_string();
            let removed = self.count_changes(
                "DELETE FROM records WHERE position = ? AND id = ?",
                (position, &id),
            )?;
            self.execute("DELETE FROM undoable WHERE id = ?", [&id])?;
            self.execute("DELETE FROM replacements WHERE id = ?", [&id])?;
            if has_same_numbering || removed > 0 {
                let row = (position, id, nonce, alias);
                self.execute("REPLACE INTO removed_records VALUES (?, ?, ?, ?)", row)?;
            }
            self.add_to_counts(-(removed as i64), 0)?;
        }
        Ok(())
    }

    /// Up to `count` records of games that this alias played alone. Erasure deletes them.
    pub(crate) fn solo_records(&self, alias: &str, count: usize) -> Result<Vec<FeedCursor>> {
        self.select("SELECT * FROM records WHERE owner = ? LIMIT ?", (alias, count), read_cursor)
    }

    /// The purged records of games that this alias played alone, oldest first.
    pub(crate) fn purged_records(
        &self,
        alias: &str,
        after: Position,
        count: usize,
    ) -> NumberedRows<GameId> {
        const SQL: &str = "SELECT position, id FROM removed_records
            WHERE owner = ? AND position > ? ORDER BY position LIMIT ?";
        self.select_numbered(SQL, (alias, after, count), read_id)
    }

    pub(crate) fn is_taken_back(&self, id: GameId) -> Result<bool> {
        self.exists("SELECT 1 FROM replacements WHERE replaces = ?", [id.to_string()])
    }

    /// The ended game that an undo reopened as this one.
    pub(crate) fn replaced_by(&self, later: GameId) -> Result<Option<GameId>> {
        let sql = "SELECT replaces AS id FROM replacements WHERE id = ?";
        Ok(self.select(sql, [later.to_string()], read_id)?.pop())
    }

    /// Whether the cursor belongs to this ledger. After a restore it may not.
    pub(crate) fn has_cursor(
        &self,
        FeedCursor { position, id, nonce }: &FeedCursor,
    ) -> Result<bool> {
        const SQL: &str = "SELECT 1 FROM records WHERE position = ?1 AND id = ?2 AND nonce = ?3
            UNION ALL
            SELECT 1 FROM removed_records WHERE position = ?1 AND id = ?2 AND ifnull(nonce, ?3) = ?3";
        self.exists(SQL, (*position, id.to_string(), nonce))
    }

    pub(crate) fn feed(
        &self,
        after: Position,
        tag: Option<&str>,
        count: usize,
    ) -> Result<Vec<FeedCursor>> {
        const ALL: &str = "SELECT * FROM records WHERE position > ? ORDER BY position LIMIT ?";
        const TAGGED: &str =
            "SELECT * FROM records WHERE tag = ? AND position > ? ORDER BY position LIMIT ?";
        match tag {
            Some(tag) => self.select(TAGGED, (tag, after, count), read_cursor),
            None => self.select(ALL, (after, count), read_cursor),
        }
    }

    /// A player's records, newest first. Each half of the union reads only its own first rows.
    pub(crate) fn records_of(
        &self,
        player: &PlayerId,
        shows_private: bool,
        before: Option<Position>,
        count: usize,
    ) -> NumberedRows<GameId> {
        const SQL: &str = "SELECT position, id FROM records JOIN (
                SELECT position FROM player_records WHERE player_key = ?1 AND public = 1 AND position < ?3
                UNION ALL
                SELECT position FROM player_records WHERE ?2 AND player_key = ?1 AND public = 0 AND position < ?3
                ORDER BY position DESC LIMIT ?4
            ) USING (position) ORDER BY position DESC";
        self.select_numbered(
            SQL,
            (self.player_key_of(player)?, shows_private, upper_bound(before), count),
            read_id,
        )
    }

    /// A player's open games, newest first.
    pub(crate) fn open_games_of(
        &self,
        player: &PlayerId,
        before: Option<Position>,
        count: usize,
    ) -> NumberedRows<OpenGame> {
        const SQL: &str =
            "SELECT position, game, running_at FROM player_games JOIN open_games USING (position)
            WHERE player_key = ? AND player_games.position < ? ORDER BY player_games.position DESC LIMIT ?";
        self.select_numbered(
            SQL,
            (self.player_key_of(player)?, upper_bound(before), count),
            read_open_game,
        )
    }

    /// All open games, newest first.
    pub(crate) fn open_games(
        &self,
        before: Option<Position>,
        count: usize,
    ) -> NumberedRows<OpenGame> {
        const SQL: &str = "SELECT position, game, running_at FROM open_games
            WHERE position < ? ORDER BY position DESC LIMIT ?";
        self.select_numbered(SQL, (upper_bound(before), count), read_open_game)
    }

    /// The game with this id, if it is open.
    pub(crate) fn registered(&self, id: GameId) -> Result<Option<Game>> {
        let sql = "SELECT game FROM open_games WHERE id = ?";
        Ok(self.select(sql, [id.to_string()], |row| read_json(row, 0))?.pop())
    }

    pub(crate) fn open_games_in(&self, room: RoomCode) -> Result<Vec<Game>> {
        let sql = "SELECT game FROM open_games WHERE room = ? ORDER BY position";
        self.select(sql, [room.to_bits()], |row| read_json(row, 0))
    }

    pub(crate) fn cache_running_at(&self, id: GameId, at: Seq) -> Result<()> {
        let sql = "UPDATE open_games SET running_at = ? WHERE id = ?";
        self.execute(sql, (at.0, id.to_string()))
    }
}
