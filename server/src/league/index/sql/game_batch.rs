//! Applies games' starts and ends to the index. A game that starts and ends in one batch is never written as open.

use std::rc::Rc;

use anyhow::Result;
use foldhash::HashMap;
use inarow_protocol::{GameId, UndoRule};

use super::alias_batch::AliasBatch;
use super::{IndexTransaction, checked_json, read_id};
use crate::league::model::facts::{FeedCursor, Game};
use crate::store::MAX_APPEND_DELAY;
use crate::store::ledger::FactNumber;
use crate::table::Outcome;

/// A game that this batch has registered.
struct NewGame {
    number: FactNumber,
    game: Game,
    player_keys: Vec<Rc<str>>,
    may_end: bool,
}

/// A row of `player_records`: a player's key, whether the game is public, and the number of its record.
type ListRow = (Rc<str>, bool, FactNumber);

pub(super) struct GameBatch<'a> {
    tx: &'a IndexTransaction<'a>,
    open: HashMap<GameId, NewGame>,
    opponents: Vec<(i64, i64)>,
    /// Changes to the players' lists in the order made, each with whether it adds the row or removes it.
    list_changes: Vec<(ListRow, bool)>,
    added_records: i64,
    added_open_games: i64,
}

impl<'a> GameBatch<'a> {
    pub(super) fn new(tx: &'a IndexTransaction<'a>) -> Self {
        Self {
            tx,
            open: HashMap::default(),
            opponents: Vec::new(),
            list_changes: Vec::new(),
            added_records: 0,
            added_open_games: 0,
        }
    }

    /// Adds a game that is about to start to each player's unfinished games, and notes that the players have met.
    pub(super) fn register(
        &mut self,
        number: FactNumber,
        game: &Game,
        aliases: &mut AliasBatch<'_>,
    ) -> Result<()> {
        if self.open_game(game.id)?.is_some() {
            return Ok(());
        }
        let mut players = Vec::new();
        for alias in game.aliases() {
            players.extend(aliases.mark_used(number, alias, game.is_from_0_2_0())?);
        }
        players.sort_unstable_by_key(|player| player.short_key);
        players.dedup_by(|one, other| one.player_key == other.player_key);
        for (index, higher) in players.iter().enumerate() {
            let pairs = players[..index].iter().map(|lower| (lower.short_key, higher.short_key));
            self.opponents.extend(pairs);
        }
        let player_keys = players.into_iter().map(|player| player.player_key).collect();
        let may_end = !game.rules.is_slow();
        self.open.insert(game.id, NewGame { number, game: game.clone(), player_keys, may_end });
        self.added_open_games += 1;
        game.replaces.map_or(Ok(()), |earlier| self.mark_replaced(earlier, game, aliases))
    }

    pub(super) fn open_game(&self, id: GameId) -> Result<Option<Game>> {
        self.open.get(&id).map_or_else(|| self.tx.open_game(id), |new| Ok(Some(new.game.clone())))
    }

    pub(super) fn note_ending(&mut self, id: GameId) -> Result<()> {
        if let Some(new) = self.open.get_mut(&id) {
            new.may_end = true;
            return Ok(());
        }
        self.tx.execute("UPDATE open_games SET may_end = TRUE WHERE id = ?", [id.to_string()])
    }

    fn close(&mut self, id: GameId) -> Result<()> {
        const SQL: &str = "DELETE FROM open_games WHERE id = ?";
        if self.open.remove(&id).is_some() || self.tx.count_changes(SQL, [id.to_string()])? > 0 {
            self.added_open_games -= 1;
        }
        Ok(())
    }

    /// Removes a game that never started. If it came from undoing an ended game, restores that game's result.
    pub(super) fn void(&mut self, id: GameId, aliases: &mut AliasBatch<'_>) -> Result<()> {
        if let Some(game) = self.open_game(id)?
            && let Some(earlier) = game.replaces
        {
            self.tx.execute("DELETE FROM replacements WHERE id = ?", [id.to_string()])?;
            self.update_earlier_lists(earlier, &game, aliases)?;
        }
        self.close(id)
    }

    /// Indexes an ended game, and adds it to each player's list of games.
    pub(super) fn record(
        &mut self,
        number: FactNumber,
        game: &Game,
        outcome: &Outcome,
        nonce: &str,
        aliases: &mut AliasBatch<'_>,
    ) -> Result<()> {
        const SAME_START_SQL: &str = "SELECT id FROM undoable WHERE room = ? AND started_at = ?
            ORDER BY fact DESC LIMIT 1";
        self.close(game.id)?;
        let id = game.id.to_string();
        let row = (number, &id, nonce, &game.tag, game.solo_player_alias());
        self.tx.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", row)?;
        self.added_records += 1;
        if game.rules.undo() != UndoRule::Off {
            // Release 0.2.0 did not store which game an undo reopened, so match by room and start time.
            let started_at = game.is_from_0_2_0().then_some(outcome.started_at.0);
            let room = game.room.to_bits();
            let earlier = self.tx.select(SAME_START_SQL, (room, started_at), read_id)?.pop();
            earlier.map_or(Ok(()), |earlier| self.mark_replaced(earlier, game, aliases))?;
            let row = (id, number, room, started_at);
            self.tx.execute("REPLACE INTO undoable VALUES (?, ?, ?, ?)", row)?;
        }
        self.update_lists(number, game.id, game, aliases)
    }

    /// Records that an undo reopened the ended game `earlier` as `game`.
    fn mark_replaced(
        &mut self,
        earlier: GameId,
        game: &Game,
        aliases: &mut AliasBatch<'_>,
    ) -> Result<()> {
        let row = [game.id.to_string(), earlier.to_string()];
        self.tx.execute("REPLACE INTO replacements VALUES (?, ?)", row)?;
        self.update_earlier_lists(earlier, game, aliases)
    }

    /// Updates the players' game lists for `earlier`, the ended game that an undo reopened as `game`.
    fn update_earlier_lists(
        &mut self,
        earlier: GameId,
        game: &Game,
        aliases: &mut AliasBatch<'_>,
    ) -> Result<()> {
        let sql = "SELECT fact FROM undoable WHERE id = ?";
        let found = self.tx.select_values(sql, [earlier.to_string()])?.pop();
        found.map_or(Ok(()), |number| self.update_lists(number, earlier, game, aliases))
    }

    /// Adds a game's record to each player's list of games, or removes the record if an undo reopened the game.
    fn update_lists(
        &mut self,
        number: FactNumber,
        id: GameId,
        game: &Game,
        aliases: &mut AliasBatch<'_>,
    ) -> Result<()> {
        let is_listed = game.rules.undo() == UndoRule::Off || !self.tx.is_taken_back(id)?;
        for alias in game.aliases() {
            let Some(owner) = aliases.owner(alias)? else { continue };
            self.list_changes.push(((owner.player_key, game.is_public(), number), is_listed));
        }
        Ok(())
    }

    /// Remembers the position of an unreadable game record, so that paging cursors that point at it stay valid.
    pub(super) fn skip_damaged_record(&mut self, number: FactNumber, id: GameId) -> Result<()> {
        self.close(id)?;
        let sql = "INSERT INTO removed_records VALUES (?, ?, NULL, NULL)";
        self.tx.execute(sql, (number, id.to_string()))
    }

    /// Removes an erased player's one-player games from the index.
    pub(super) fn purge(
        &mut self,
        alias: &str,
        erasure: FactNumber,
        records: &[FeedCursor],
    ) -> Result<()> {
        let tx = self.tx;
        // The numbers in `records` are invalid if `inarow migrate` has since renumbered the ledger.
        let has_same_numbering =
            tx.exists("SELECT 1 FROM pending_scrubs WHERE fact = ?", [erasure])?;
        for FeedCursor { number, id, nonce } in records {
            // A node that was offline may have missed the deleted record, and still list the game as running.
            self.close(*id)?;
            let id = id.to_string();
            let sql = "DELETE FROM records WHERE fact = ? AND id = ?";
            let removed = tx.count_changes(sql, (number, &id))?;
            tx.execute("DELETE FROM undoable WHERE id = ?", [&id])?;
            tx.execute("DELETE FROM replacements WHERE id = ?", [&id])?;
            if has_same_numbering || removed > 0 {
                let row = (number, id, nonce, alias);
                tx.execute("REPLACE INTO removed_records VALUES (?, ?, ?, ?)", row)?;
            }
            self.added_records -= removed as i64;
        }
        Ok(())
    }

    pub(super) fn rows_held(&self) -> usize {
        self.open.len() + self.opponents.len() + self.list_changes.len()
    }

    pub(super) fn save(mut self) -> Result<()> {
        const LIST_SQL: &str = "INSERT OR IGNORE INTO player_records VALUES (?, ?, ?)";
        const UNLIST_SQL: &str =
            "DELETE FROM player_records WHERE player_key = ? AND public = ? AND fact = ?";
        let tx = self.tx;
        for NewGame { number, game, player_keys, may_end } in self.open.into_values() {
            // A slow game is first checked once it must have started, in case a crash prevented that.
            let due_at = game.rules.is_slow().then_some((game.at + MAX_APPEND_DELAY).0);
            let (id, room) = (game.id.to_string(), game.room.to_bits());
            let row = (number, id, room, checked_json(&game)?, due_at, may_end);
            tx.execute("INSERT INTO open_games VALUES (?, ?, ?, ?, NULL, ?, ?)", row)?;
            let rows = player_keys.into_iter().map(|player_key| (player_key, number));
            tx.execute_each("INSERT INTO player_games VALUES (?, ?)", rows)?;
        }
        self.opponents.sort_unstable();
        self.opponents.dedup();
        tx.execute_each("INSERT OR IGNORE INTO opponents VALUES (?, ?)", self.opponents)?;
        // The sort is stable, so the changes to one row keep their order.
        self.list_changes.sort_by(|(one, _), (other, _)| one.cmp(other));
        for changes in self.list_changes.chunk_by(|(_, one), (_, other)| one == other) {
            let sql = if changes[0].1 { LIST_SQL } else { UNLIST_SQL };
            tx.execute_each(sql, changes.iter().map(|(row, _)| row.clone()))?;
        }
        tx.add_to_counts(self.added_records, self.added_open_games)
    }
}
