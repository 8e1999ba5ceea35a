//! Open games and records, and each player's lists of them.
//!
//! An alias that has been erased is in no row, so whatever is selected through it adds nothing.

use anyhow::Result;
use inarow_protocol::{GameId, PlayerId, RoomCode, Seq, UndoRule};
use rusqlite::Row;

use super::{Rows, Tables, checked_json, json_in, or_end};
use crate::league::model::facts::{Cursor, Game};
use crate::store::ledger::Position;
use crate::table::Outcome;

pub(crate) struct OpenGame {
    pub(crate) game: Game,
    /// An event after which this node saw that the game was running.
    pub(crate) running_at: Option<Seq>,
}

fn id(row: &Row<'_>) -> Result<GameId> {
    Ok(row.get_ref("id")?.as_str()?.parse()?)
}

fn cursor(row: &Row<'_>) -> Result<Cursor> {
    let position = row.get::<_, i64>("position")? as Position;
    Ok(Cursor { position, id: id(row)?, nonce: row.get("nonce")? })
}

fn open_game(row: &Row<'_>) -> Result<OpenGame> {
    let running_at = row.get::<_, Option<i64>>(2)?.map(|seq| Seq(seq as u64));
    Ok(OpenGame { game: json_in(row, 1)?, running_at })
}

impl Tables<'_> {
    pub(super) fn open_game(&self, position: i64, game: &Game) -> Result<()> {
        const PLAYING: &str =
            "INSERT OR IGNORE INTO playing SELECT profile, ? FROM aliases WHERE alias = ?";
        let (id, room) = (game.id.to_string(), game.room.to_bits() as i64);
        let row = (position, id, room, checked_json(game)?);
        if self.run("INSERT OR IGNORE INTO open_games VALUES (?, ?, ?, ?, NULL)", row)? == 0 {
            return Ok(());
        }
        for alias in game.aliases() {
            self.note_use(position, alias)?;
            self.run(PLAYING, (position, alias))?;
        }
        game.replaces.map_or(Ok(()), |earlier| self.replace(earlier, game))?;
        self.add_to_counts(0, 1)
    }

    pub(super) fn close_game(&self, id: GameId) -> Result<()> {
        let closed = self.run("DELETE FROM open_games WHERE id = ?", [id.to_string()])?;
        self.add_to_counts(0, -(closed as i64))
    }

    /// If the game was to reopen an ended one, that one stands after all.
    pub(super) fn void_game(&self, id: GameId) -> Result<()> {
        if let Some(game) = self.registered(id)?
            && let Some(earlier) = game.replaces
        {
            self.run("DELETE FROM replacements WHERE id = ?", [id.to_string()])?;
            self.relist(earlier, &game)?;
        }
        self.close_game(id)
    }

    pub(super) fn add_record(
        &self,
        position: i64,
        game: &Game,
        outcome: &Outcome,
        nonce: &str,
    ) -> Result<()> {
        const SAME_START: &str = "SELECT id FROM undoable WHERE room = ? AND started_at = ?
            ORDER BY position DESC LIMIT 1";
        let row = (position, game.id.to_string(), nonce, &game.tag, game.sole_owner());
        self.run("INSERT INTO records VALUES (?, ?, ?, ?, ?)", row)?;
        if game.rules.undo() != UndoRule::Off {
            // Release 0.2.0 did not say which game replaces which, but a reopened one keeps its start.
            let started_at = game.hosted.is_none().then_some(outcome.started_at.0 as i64);
            let room = game.room.to_bits() as i64;
            if let Some(earlier) = self.select(SAME_START, (room, started_at), id)?.pop() {
                self.replace(earlier, game)?;
            }
            let row = (game.id.to_string(), position, room, started_at);
            self.run("REPLACE INTO undoable VALUES (?, ?, ?, ?)", row)?;
        }
        self.list(position, game.id, game)?;
        self.add_to_counts(1, 0)
    }

    fn replace(&self, earlier: GameId, game: &Game) -> Result<()> {
        let row = [game.id.to_string(), earlier.to_string()];
        self.run("REPLACE INTO replacements VALUES (?, ?)", row)?;
        self.relist(earlier, game)
    }

    /// Lists an earlier ending of `game` afresh, if its record has come.
    fn relist(&self, earlier: GameId, game: &Game) -> Result<()> {
        let sql = "SELECT position FROM undoable WHERE id = ?";
        let found = self.select(sql, [earlier.to_string()], |row| Ok(row.get(0)?))?.pop();
        found.map_or(Ok(()), |position| self.list(position, earlier, game))
    }

    /// Puts a record in the lists of `game`'s players, or takes it out if it is taken back.
    fn list(&self, position: i64, id: GameId, game: &Game) -> Result<()> {
        const ADD: &str =
            "INSERT OR IGNORE INTO played SELECT profile, ?, ? FROM aliases WHERE alias = ?";
        const REMOVE: &str = "DELETE FROM played WHERE public = ? AND position = ?
            AND profile = (SELECT profile FROM aliases WHERE alias = ?)";
        let sql = if self.is_taken_back(id)? { REMOVE } else { ADD };
        game.aliases()
            .try_for_each(|alias| self.run(sql, (game.is_public(), position, alias)).map(drop))
    }

    pub(super) fn add_damaged_record(&self, position: i64, id: GameId) -> Result<()> {
        let sql = "INSERT INTO gone_records VALUES (?, ?, NULL, NULL)";
        self.run(sql, (position, id.to_string())).map(drop)
    }

    pub(super) fn purge(&self, alias: &str, erasure: Position, records: &[Cursor]) -> Result<()> {
        // If `migrate` has moved the erasure, the positions are another ledger's.
        let is_in_place =
            self.exists("SELECT 1 FROM unscrubbed WHERE position = ?", [erasure as i64])?;
        for Cursor { position, id, nonce } in records {
            // A node that was away may have seen the game start, and never its record.
            self.close_game(*id)?;
            let (position, id) = (*position as i64, id.to_string());
            let removed =
                self.run("DELETE FROM records WHERE position = ? AND id = ?", (position, &id))?;
            self.run("DELETE FROM undoable WHERE id = ?", [&id])?;
            self.run("DELETE FROM replacements WHERE id = ?", [&id])?;
            if is_in_place || removed > 0 {
                let row = (position, id, nonce, alias);
                self.run("REPLACE INTO gone_records VALUES (?, ?, ?, ?)", row)?;
            }
            self.add_to_counts(-(removed as i64), 0)?;
        }
        Ok(())
    }

    /// Some of the records that go when this alias is erased.
    pub(crate) fn owned_by(&self, alias: &str, count: usize) -> Result<Vec<Cursor>> {
        self.select("SELECT * FROM records WHERE owner = ? LIMIT ?", (alias, count as i64), cursor)
    }

    /// Those of them that are purged, oldest first.
    pub(crate) fn purged(&self, alias: &str, after: Position, count: usize) -> Rows<GameId> {
        const SQL: &str = "SELECT position, id FROM gone_records
            WHERE owner = ? AND position > ? ORDER BY position LIMIT ?";
        self.rows(SQL, (alias, after as i64, count as i64), id)
    }

    pub(crate) fn is_taken_back(&self, id: GameId) -> Result<bool> {
        self.exists("SELECT 1 FROM replacements WHERE replaces = ?", [id.to_string()])
    }

    /// The ended game that an undo reopened as this one.
    pub(crate) fn replaced_by(&self, later: GameId) -> Result<Option<GameId>> {
        let sql = "SELECT replaces AS id FROM replacements WHERE id = ?";
        Ok(self.select(sql, [later.to_string()], id)?.pop())
    }

    /// Whether this ledger gave out `cursor`.
    pub(crate) fn has_cursor(&self, Cursor { position, id, nonce }: &Cursor) -> Result<bool> {
        const SQL: &str = "SELECT 1 FROM records WHERE position = ?1 AND id = ?2 AND nonce = ?3
            UNION ALL
            SELECT 1 FROM gone_records WHERE position = ?1 AND id = ?2 AND ifnull(nonce, ?3) = ?3";
        self.exists(SQL, (*position as i64, id.to_string(), nonce))
    }

    pub(crate) fn feed(
        &self,
        after: Position,
        tag: Option<&str>,
        count: usize,
    ) -> Result<Vec<Cursor>> {
        const ALL: &str = "SELECT * FROM records WHERE position > ? ORDER BY position LIMIT ?";
        const TAGGED: &str =
            "SELECT * FROM records WHERE tag = ? AND position > ? ORDER BY position LIMIT ?";
        let (after, count) = (after as i64, count as i64);
        match tag {
            Some(tag) => self.select(TAGGED, (tag, after, count), cursor),
            None => self.select(ALL, (after, count), cursor),
        }
    }

    /// A player's records, newest first. Each half of the union reads only its own first rows.
    pub(crate) fn played(
        &self,
        player: &PlayerId,
        shows_private: bool,
        before: Option<Position>,
        count: usize,
    ) -> Rows<GameId> {
        const SQL: &str = "SELECT position, id FROM records JOIN (
                SELECT position FROM played WHERE profile = ?1 AND public = 1 AND position < ?3
                UNION ALL
                SELECT position FROM played WHERE ?2 AND profile = ?1 AND public = 0 AND position < ?3
                ORDER BY position DESC LIMIT ?4
            ) USING (position) ORDER BY position DESC";
        self.rows(SQL, (self.profile_of(player)?, shows_private, or_end(before), count as i64), id)
    }

    /// Newest first.
    pub(crate) fn playing(
        &self,
        player: &PlayerId,
        before: Option<Position>,
        count: usize,
    ) -> Rows<OpenGame> {
        const SQL: &str =
            "SELECT position, game, running_at FROM playing JOIN open_games USING (position)
            WHERE profile = ? AND playing.position < ? ORDER BY playing.position DESC LIMIT ?";
        self.rows(SQL, (self.profile_of(player)?, or_end(before), count as i64), open_game)
    }

    /// Newest first.
    pub(crate) fn open_games(&self, before: Option<Position>, count: usize) -> Rows<OpenGame> {
        const SQL: &str = "SELECT position, game, running_at FROM open_games
            WHERE position < ? ORDER BY position DESC LIMIT ?";
        self.rows(SQL, (or_end(before), count as i64), open_game)
    }

    /// The game with this id, if it is open.
    pub(crate) fn registered(&self, id: GameId) -> Result<Option<Game>> {
        let sql = "SELECT game FROM open_games WHERE id = ?";
        Ok(self.select(sql, [id.to_string()], |row| json_in(row, 0))?.pop())
    }

    pub(crate) fn open_in(&self, room: RoomCode) -> Result<Vec<Game>> {
        let sql = "SELECT game FROM open_games WHERE room = ? ORDER BY position";
        self.select(sql, [room.to_bits() as i64], |row| json_in(row, 0))
    }

    pub(crate) fn note_running(&self, id: GameId, at: Seq) -> Result<()> {
        let sql = "UPDATE open_games SET running_at = ? WHERE id = ?";
        self.run(sql, (at.0 as i64, id.to_string())).map(drop)
    }
}
