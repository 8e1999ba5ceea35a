//! What the index is asked.

use std::collections::HashMap;

use anyhow::Result;
use inarow_protocol::http::Ban;
use inarow_protocol::{GameId, PlayerId, RoomCode, Seq, Timestamp};
use rusqlite::{Params, Row};

use super::Index;
use crate::league::facts::Game;
use crate::store::ledger::Position;

pub(crate) struct OpenGame {
    pub(crate) game: Game,
    pub(crate) dormant_at: Option<Seq>,
}

/// The player and the name behind each alias that has not been erased.
pub(crate) type People = HashMap<String, (PlayerId, String)>;

/// Rows with their positions.
pub(super) type Rows<T> = Result<Vec<(Position, T)>>;

fn id(row: &Row<'_>) -> Result<GameId> {
    Ok(row.get_ref(1)?.as_str()?.parse()?)
}

fn open_game(row: &Row<'_>) -> Result<OpenGame> {
    let dormant_at = row.get::<_, Option<i64>>(2)?.map(|seq| Seq(seq as u64));
    Ok(OpenGame { game: serde_json::from_str(row.get_ref(1)?.as_str()?)?, dormant_at })
}

/// A position that is after all, unless one is given.
pub(super) fn or_end(before: Option<Position>) -> i64 {
    before.map_or(i64::MAX, |position| position as i64)
}

impl Index {
    /// The first column is a position, and `read` takes the others.
    pub(super) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl Fn(&Row<'_>) -> Result<T>,
    ) -> Rows<T> {
        let read = |row: &Row<'_>| Ok((row.get::<_, i64>(0)? as Position, read(row)?));
        self.0.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    pub(super) fn texts(&self, sql: &str, params: impl Params) -> Result<Vec<String>> {
        let mut select = self.0.prepare_cached(sql)?;
        Ok(select.query_map(params, |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn alias(&self, player: &PlayerId, name: &str) -> Result<Option<String>> {
        let sql = "SELECT alias FROM aliases WHERE player = ? AND name = ? LIMIT 1";
        Ok(self.texts(sql, [player.as_str(), name])?.pop())
    }

    pub(crate) fn is_erased_since(&self, digest: &str, since: Timestamp) -> Result<bool> {
        let mut select =
            self.0.prepare_cached("SELECT 1 FROM erased WHERE digest = ? AND at >= ?")?;
        Ok(select.exists((digest, since.0 as i64))?)
    }

    pub(crate) fn aliases(&self, player: &PlayerId) -> Result<Vec<String>> {
        self.texts("SELECT alias FROM aliases WHERE player = ?", [player.as_str()])
    }

    pub(crate) fn people(&self, aliases: impl IntoIterator<Item: Into<String>>) -> Result<People> {
        let read = |row: &Row<'_>| Ok((row.get_ref(1)?.as_str()?.parse()?, row.get(2)?));
        let mut people = HashMap::new();
        for alias in aliases.into_iter().map(Into::into) {
            let sql = "SELECT position, player, name FROM aliases WHERE alias = ?";
            people.extend(self.rows(sql, [&alias], read)?.pop().map(|(_, person)| (alias, person)));
        }
        Ok(people)
    }

    /// The name in the player's latest game or tournament, if they have had one.
    pub(crate) fn name(&self, player: &PlayerId) -> Result<Option<String>> {
        let sql = "SELECT name FROM aliases WHERE player = ? AND used ORDER BY used DESC LIMIT 1";
        Ok(self.texts(sql, [player.as_str()])?.pop())
    }

    pub(crate) fn records(&self, after: Position, tag: Option<&str>, count: usize) -> Rows<GameId> {
        let (after, count) = (after as i64, count as i64);
        const ALL: &str =
            "SELECT position, id FROM records WHERE position > ? ORDER BY position LIMIT ?";
        const TAGGED: &str = "SELECT position, id FROM records WHERE tag = ? AND position > ? ORDER BY position LIMIT ?";
        match tag {
            Some(tag) => self.rows(TAGGED, (tag, after, count), id),
            None => self.rows(ALL, (after, count), id),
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
                SELECT position FROM played WHERE player = ?1 AND public = 1 AND position < ?3
                UNION ALL
                SELECT position FROM played WHERE ?2 AND player = ?1 AND public = 0 AND position < ?3
                ORDER BY position DESC LIMIT ?4
            ) USING (position) ORDER BY position DESC";
        self.rows(SQL, (player.as_str(), shows_private, or_end(before), count as i64), id)
    }

    /// Newest first.
    pub(crate) fn playing(
        &self,
        player: &PlayerId,
        before: Option<Position>,
        count: usize,
    ) -> Rows<OpenGame> {
        const SQL: &str =
            "SELECT position, game, dormant_at FROM playing JOIN open_games USING (position)
            WHERE player = ? AND playing.position < ? ORDER BY playing.position DESC LIMIT ?";
        self.rows(SQL, (player.as_str(), or_end(before), count as i64), open_game)
    }

    /// Newest first.
    pub(crate) fn open_games(&self, before: Option<Position>, count: usize) -> Rows<OpenGame> {
        const SQL: &str = "SELECT position, game, dormant_at FROM open_games
            WHERE position < ? ORDER BY position DESC LIMIT ?";
        self.rows(SQL, (or_end(before), count as i64), open_game)
    }

    pub(crate) fn is_open(&self, id: GameId) -> Result<bool> {
        Ok(self
            .0
            .prepare_cached("SELECT 1 FROM open_games WHERE id = ?")?
            .exists([id.to_string()])?)
    }

    pub(crate) fn open_in(&self, room: RoomCode) -> Rows<OpenGame> {
        const SQL: &str =
            "SELECT position, game, dormant_at FROM open_games WHERE room = ? ORDER BY position";
        self.rows(SQL, [room.to_bits() as i64], open_game)
    }

    pub(crate) fn note_dormant(&self, id: GameId, at: Seq) -> Result<()> {
        let mut update =
            self.0.prepare_cached("UPDATE open_games SET dormant_at = ? WHERE id = ?")?;
        Ok(update.execute((at.0 as i64, id.to_string())).map(drop)?)
    }

    /// Oldest first.
    pub(crate) fn bans(&self, after: Position, count: usize) -> Rows<Ban> {
        let read = |row: &Row<'_>| Ok(serde_json::from_str(row.get_ref(1)?.as_str()?)?);
        let sql = "SELECT position, ban FROM bans WHERE position > ? ORDER BY position LIMIT ?";
        self.rows(sql, (after as i64, count as i64), read)
    }
}
