//! Saves and loads tournaments. Each round has its own row, so that a change does not rewrite earlier rounds.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use inarow_protocol::http::TournamentState;
use inarow_protocol::{GameId, PlayerId, Timestamp, TournamentId};
use rusqlite::Row;

use super::{IndexTransaction, Rows, checked_json, read_id, read_json};
use crate::league::Viewer;
use crate::league::model::facts::digest;
use crate::league::model::tournament::{
    MAX_UNFINISHED, Member, Pairing, Summary, Tournament, TournamentSpec,
};
use crate::store::ledger::FactNumber;
use crate::table::NewNames;

/// The most tournaments to remove an erased player from in one step. A player can be in any number of them.
const CLEANUP_BATCH_SIZE: usize = 16;
const ADD_MEMBER_SQL: &str = "INSERT OR IGNORE INTO members VALUES (?, ?)";
const REMOVE_MEMBER_SQL: &str = "DELETE FROM members WHERE player_key = ? AND fact = ?";

pub(super) type CacheLookup<'a> = &'a dyn Fn(TournamentId) -> Option<Arc<Tournament>>;

fn read_time_and_id(row: &Row<'_>) -> Result<(Timestamp, TournamentId)> {
    Ok((Timestamp(row.get(0)?), read_id(row)?))
}

struct TournamentBeingEdited {
    number: FactNumber,
    tournament: Tournament,
    /// The rounds as last saved, so that unchanged ones are not written again.
    saved_rounds: Vec<Arc<Pairing>>,
}

/// Collects the tournaments that a batch of ledger entries changes, so that each tournament is written once.
pub(super) struct TournamentBatch<'a> {
    tx: &'a IndexTransaction<'a>,
    cached: CacheLookup<'a>,
    changed: HashMap<TournamentId, TournamentBeingEdited>,
}

impl<'a> TournamentBatch<'a> {
    pub(super) fn new(tx: &'a IndexTransaction<'a>, cached: CacheLookup<'a>) -> Self {
        Self { tx, cached, changed: HashMap::new() }
    }

    /// Creates a tournament, unless its organiser already has too many unfinished ones.
    pub(super) fn organise(&mut self, number: FactNumber, spec: &TournamentSpec) -> Result<()> {
        let organiser = spec.organiser.as_ref().map(|member| member.digest.as_str());
        if let Some(digest) = organiser {
            // Count unfinished tournaments in memory, because the database lacks this batch's changes.
            let mut unfinished = 0;
            for id in self.tx.organised_by(digest)? {
                let theirs = self.load(id)?.map(|it| &it.tournament);
                unfinished += usize::from(theirs.is_some_and(|it| {
                    it.is_organised_by(digest) && it.state != TournamentState::Finished
                }));
            }
            if unfinished >= MAX_UNFINISHED {
                return Ok(());
            }
        }
        let tournament = Tournament::new(spec.clone());
        let new = TournamentBeingEdited { number, tournament, saved_rounds: Vec::new() };
        self.tx.save_tournament(&new)?;
        self.changed.insert(spec.id, new);
        self.change(Some(spec.id), organiser, |_| ())
    }

    /// Applies `change` to a tournament. `member` is the id hash of a player whom the change may add or remove.
    pub(super) fn change(
        &mut self,
        id: Option<TournamentId>,
        member: Option<&str>,
        change: impl FnOnce(&mut Tournament),
    ) -> Result<()> {
        let tx = self.tx;
        let Some(TournamentBeingEdited { number, tournament, .. }) =
            id.map_or(Ok(None), |id| self.load(id))?
        else {
            return Ok(());
        };
        change(tournament);
        let Some(digest) = member else { return Ok(()) };
        let sql = if tournament.involves(digest) { ADD_MEMBER_SQL } else { REMOVE_MEMBER_SQL };
        tx.execute(sql, (tx.player_key(digest)?, *number))
    }

    /// Removes a player from each unfinished tournament that they have entered.
    pub(super) fn remove_banned_player(&mut self, player: &PlayerId) -> Result<()> {
        const SQL: &str = "SELECT id FROM members JOIN tournaments USING (fact)
            WHERE player_key = ? AND NOT finished";
        let digest = digest(player);
        for id in self.tx.select(SQL, [self.tx.player_key(&digest)?], read_id)? {
            self.change(Some(id), Some(&digest), |it| it.ban_player(&digest))?;
        }
        Ok(())
    }

    /// Finds the tournament that is waiting for `game`, for use when the game's registration is unavailable.
    pub(super) fn waiting_for(&mut self, game: GameId) -> Result<Option<TournamentId>> {
        let saved =
            self.tx.select("SELECT id FROM tournaments WHERE due_at IS NOT NULL", [], read_id)?;
        for id in [saved, Vec::from_iter(self.changed.keys().copied())].concat() {
            if self.load(id)?.is_some_and(|it| it.tournament.is_waiting_for(game)) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Removes the most recently erased player from a few tournaments, the newest first. Later calls do the rest.
    pub(super) fn clean_up_erased_players(&mut self) -> Result<()> {
        const NEXT_TO_CLEAN_SQL: &str = "SELECT id FROM members JOIN tournaments USING (fact)
            WHERE player_key = (SELECT player_key FROM pending_cleanups ORDER BY fact DESC LIMIT 1)
            ORDER BY members.fact DESC LIMIT ?";
        const DELETE_FINISHED_CLEANUPS_SQL: &str = "DELETE FROM pending_cleanups
            WHERE NOT EXISTS (SELECT 1 FROM members WHERE player_key = pending_cleanups.player_key)";
        for id in self.tx.select(NEXT_TO_CLEAN_SQL, [CLEANUP_BATCH_SIZE], read_id)? {
            self.load(id)?;
        }
        self.tx.execute(DELETE_FINISHED_CLEANUPS_SQL, [])
    }

    /// Loads a tournament, and removes any erased players from it. Later ledger entries then have the same
    /// effect whether or not the background removal of erased players has reached this tournament.
    fn load(&mut self, id: TournamentId) -> Result<Option<&mut TournamentBeingEdited>> {
        const LEDGER_POSITION_SQL: &str = "SELECT fact FROM tournaments WHERE id = ?";
        const ERASED_MEMBERS: &str =
            "SELECT digest, player_key FROM pending_cleanups CROSS JOIN members
            USING (player_key) WHERE members.fact = ? ORDER BY pending_cleanups.fact";
        let changed = match self.changed.entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let found = match (self.cached)(id) {
                    Some(tournament) => Some(Arc::unwrap_or_clone(tournament)),
                    None => self.tx.tournament(id)?,
                };
                let number = self.tx.select_values(LEDGER_POSITION_SQL, [id.to_string()])?.pop();
                let Some((number, tournament)) = number.zip(found) else { return Ok(None) };
                let saved_rounds = tournament.rounds.clone();
                entry.insert(TournamentBeingEdited { number, tournament, saved_rounds })
            }
        };
        let texts = |row: &Row<'_>| Ok(<(String, String)>::try_from(row)?);
        for (digest, player_key) in self.tx.select(ERASED_MEMBERS, [changed.number], texts)? {
            changed.tournament.erase_player(&digest);
            self.tx.execute(REMOVE_MEMBER_SQL, (player_key, changed.number))?;
        }
        Ok(Some(changed))
    }

    /// Writes the changed tournaments, and returns them.
    pub(super) fn save(self) -> Result<Vec<Tournament>> {
        let save = |it: TournamentBeingEdited| self.tx.save_tournament(&it).map(|()| it.tournament);
        self.changed.into_values().map(save).collect()
    }
}

impl IndexTransaction<'_> {
    fn save_tournament(&self, changed: &TournamentBeingEdited) -> Result<()> {
        let TournamentBeingEdited { number, tournament, saved_rounds } = changed;
        let TournamentSpec { id, organiser, series, .. } = &tournament.spec;
        let is_finished = tournament.state == TournamentState::Finished;
        let row = (
            number,
            id.to_string(),
            tournament.is_listed,
            is_finished,
            organiser.as_ref().filter(|_| !is_finished).map(|member| &member.digest),
            series.unwrap_or(*id).to_string(),
            tournament.scheduled_start().map(|at| at.0),
            tournament.due_at().map(|at| at.0),
            checked_json(&tournament.summary())?,
            checked_json(tournament)?,
        );
        self.execute("REPLACE INTO tournaments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        for (index, round) in tournament.rounds.iter().enumerate() {
            if saved_rounds.get(index).is_none_or(|saved| !Arc::ptr_eq(saved, round)) {
                let row = (number, index, checked_json(round)?);
                self.execute("REPLACE INTO rounds VALUES (?, ?, ?)", row)?;
            }
        }
        let beyond = (number, tournament.rounds.len());
        self.execute("DELETE FROM rounds WHERE tournament = ? AND round >= ?", beyond)
    }

    pub(super) fn add_rename(
        &self,
        number: FactNumber,
        id: TournamentId,
        member: &Member,
    ) -> Result<()> {
        let row = (number, id.to_string(), &member.digest, &member.alias);
        self.execute("REPLACE INTO renames VALUES (?, ?, ?, ?)", row)
    }

    /// Returns the names that a tournament's organiser has given to its entrants.
    pub(crate) fn new_names(&self, id: TournamentId) -> Result<NewNames> {
        const SQL: &str = "SELECT person FROM renames JOIN aliases USING (alias)
            JOIN people ON people.fact = aliases.fact WHERE tournament = ?";
        Ok(self.select_json(SQL, [id.to_string()])?.into_iter().collect())
    }

    /// Lists up to `count` tournaments of the series that tournament `id` belongs to, oldest first.
    pub(crate) fn series_of(&self, id: TournamentId, count: usize) -> Result<Vec<TournamentId>> {
        const SQL: &str = "SELECT id FROM tournaments
            WHERE series = (SELECT series FROM tournaments WHERE id = ?) ORDER BY fact LIMIT ?";
        self.select(SQL, (id.to_string(), count), read_id)
    }

    /// The unfinished tournaments that a player organises.
    pub(crate) fn organised_by(&self, digest: &str) -> Result<Vec<TournamentId>> {
        self.select("SELECT id FROM tournaments WHERE organiser = ?", [digest], read_id)
    }

    pub(crate) fn tournament(&self, id: TournamentId) -> Result<Option<Tournament>> {
        const SELECT_ROUNDS_SQL: &str = "SELECT pairing FROM rounds
            WHERE tournament = (SELECT fact FROM tournaments WHERE id = ?) ORDER BY round";
        let sql = "SELECT body FROM tournaments WHERE id = ?";
        let mut found: Option<Tournament> = self.select_json(sql, [id.to_string()])?.pop();
        if let Some(tournament) = &mut found {
            tournament.rounds = self.select_json(SELECT_ROUNDS_SQL, [id.to_string()])?;
        }
        Ok(found)
    }

    /// Returns the tournaments that are next to start by themselves, each with the date of its start.
    pub(crate) fn scheduled_tournaments(
        &self,
        count: usize,
    ) -> Result<Vec<(Timestamp, TournamentId)>> {
        const SQL: &str = "SELECT starts_at, id FROM tournaments
            WHERE starts_at IS NOT NULL ORDER BY starts_at LIMIT ?";
        self.select(SQL, [count], read_time_and_id)
    }

    /// Returns the tournaments that are next due to pair a round or open rooms, each with its due time.
    pub(crate) fn due_tournaments(&self, count: usize) -> Result<Vec<(Timestamp, TournamentId)>> {
        const SQL: &str =
            "SELECT due_at, id FROM tournaments WHERE due_at IS NOT NULL ORDER BY due_at LIMIT ?";
        self.select(SQL, [count], read_time_and_id)
    }

    /// Lists tournaments, newest first: the public ones for anyone, their own for a player, and all for the host.
    pub(crate) fn tournaments(
        &self,
        viewer: &Viewer,
        before: FactNumber,
        count: usize,
    ) -> Rows<Summary> {
        const PUBLIC_TOURNAMENTS_SQL: &str = "SELECT fact, summary FROM tournaments
            WHERE public AND fact < ? ORDER BY fact DESC LIMIT ?";
        const BY_PLAYER_SQL: &str =
            "SELECT fact, summary FROM members JOIN tournaments USING (fact)
            WHERE player_key = ? AND members.fact < ? ORDER BY members.fact DESC LIMIT ?";
        const ALL_SQL: &str =
            "SELECT fact, summary FROM tournaments WHERE fact < ? ORDER BY fact DESC LIMIT ?";
        let summary = |row: &Row<'_>| read_json(row, 1);
        match viewer {
            Viewer::Anyone => self.select_rows(PUBLIC_TOURNAMENTS_SQL, (before, count), summary),
            Viewer::Player(player) => {
                let player_key = self.player_key(&digest(player))?;
                self.select_rows(BY_PLAYER_SQL, (player_key, before, count), summary)
            }
            Viewer::Host => self.select_rows(ALL_SQL, (before, count), summary),
        }
    }
}
