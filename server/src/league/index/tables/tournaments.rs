//! Tournaments' rows. A change rewrites a tournament's entrants and its current round, and no earlier one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use inarow_protocol::http::TournamentState;
use inarow_protocol::{GameId, Timestamp, TournamentId};
use rusqlite::Row;

use super::{Rows, Tables, checked_json, json_in, or_end};
use crate::league::model::tournament::{Charter, Head, MAX_UNFINISHED, Pairing, Tournament};
use crate::store::ledger::Position;

/// How many tournaments forget erased players in one go. A player may have any number.
const FORGOTTEN_AT_ONCE: i64 = 16;
const ADD_MEMBER: &str = "INSERT OR IGNORE INTO members VALUES (?, ?)";
const REMOVE_MEMBER: &str = "DELETE FROM members WHERE profile = ? AND position = ?";

fn id(row: &Row<'_>) -> Result<TournamentId> {
    Ok(row.get_ref("id")?.as_str()?.parse()?)
}

struct Changed {
    position: i64,
    tournament: Tournament,
    /// The rounds as the rows have them.
    saved_rounds: Vec<Arc<Pairing>>,
}

/// The tournaments that a batch of facts concerns, so that each is written once.
pub(super) struct TournamentBatch<'a> {
    tables: &'a Tables<'a>,
    in_memory: &'a dyn Fn(TournamentId) -> Option<Arc<Tournament>>,
    changed: HashMap<TournamentId, Changed>,
}

impl<'a> TournamentBatch<'a> {
    pub(super) fn new(
        tables: &'a Tables<'a>,
        in_memory: &'a dyn Fn(TournamentId) -> Option<Arc<Tournament>>,
    ) -> Self {
        Self { tables, in_memory, changed: HashMap::new() }
    }

    pub(super) fn organise(&mut self, position: i64, charter: &Charter) -> Result<()> {
        let organiser = charter.organiser.as_ref().map(|member| member.digest.as_str());
        if let Some(digest) = organiser {
            // Their count must not depend on what has been saved, or forgotten, so far.
            let mut unfinished = 0;
            for id in self.tables.organised_by(digest)? {
                let theirs = self.load(id)?.map(|it| &it.tournament);
                unfinished += usize::from(theirs.is_some_and(|it| {
                    it.is_organised_by(digest) && it.state() != TournamentState::Finished
                }));
            }
            if unfinished >= MAX_UNFINISHED {
                return Ok(());
            }
        }
        let tournament = Tournament::new(charter.clone());
        let new = Changed { position, tournament, saved_rounds: Vec::new() };
        self.tables.save_tournament(&new)?;
        self.changed.insert(charter.id, new);
        self.change(Some(charter.id), organiser, |_| ())
    }

    /// Changes a tournament, in a way that may add or remove the player whose digest is `member`.
    pub(super) fn change(
        &mut self,
        id: Option<TournamentId>,
        member: Option<&str>,
        change: impl FnOnce(&mut Tournament),
    ) -> Result<()> {
        let tables = self.tables;
        let Some(Changed { position, tournament, .. }) = id.map_or(Ok(None), |id| self.load(id))?
        else {
            return Ok(());
        };
        change(tournament);
        let Some(digest) = member else { return Ok(()) };
        let sql = if tournament.involves(digest) { ADD_MEMBER } else { REMOVE_MEMBER };
        tables.run(sql, (tables.profile(digest)?, *position)).map(drop)
    }

    /// The tournament that is waiting for this game to be registered.
    pub(super) fn awaiting(&mut self, game: GameId) -> Result<Option<TournamentId>> {
        let saved =
            self.tables.select("SELECT id FROM tournaments WHERE due_at IS NOT NULL", [], id)?;
        for id in [saved, Vec::from_iter(self.changed.keys().copied())].concat() {
            if self.load(id)?.is_some_and(|it| it.tournament.awaits(game)) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Takes erased players out of a few of their tournaments, the newest first.
    pub(super) fn forget_some(&mut self) -> Result<()> {
        const SOME: &str = "SELECT id FROM members JOIN tournaments USING (position)
            WHERE profile = (SELECT profile FROM unforgotten ORDER BY position DESC LIMIT 1)
            ORDER BY members.position DESC LIMIT ?";
        const DONE: &str = "DELETE FROM unforgotten
            WHERE NOT EXISTS (SELECT 1 FROM members WHERE profile = unforgotten.profile)";
        for id in self.tables.select(SOME, [FORGOTTEN_AT_ONCE], id)? {
            self.load(id)?;
        }
        self.tables.run(DONE, []).map(drop)
    }

    /// A tournament, once it has forgotten all who have been erased. So no later fact can tell how soon
    /// that was done.
    fn load(&mut self, id: TournamentId) -> Result<Option<&mut Changed>> {
        const ERASED: &str = "SELECT digest, profile FROM unforgotten CROSS JOIN members
            USING (profile) WHERE members.position = ? ORDER BY unforgotten.position";
        let changed = match self.changed.entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let found = match (self.in_memory)(id) {
                    Some(tournament) => Some(Arc::unwrap_or_clone(tournament)),
                    None => self.tables.tournament(id)?,
                };
                let Some((position, tournament)) = self.tables.position_of(id)?.zip(found) else {
                    return Ok(None);
                };
                let saved_rounds = tournament.rounds().to_vec();
                entry.insert(Changed { position, tournament, saved_rounds })
            }
        };
        let texts = |row: &Row<'_>| Ok(<(String, String)>::try_from(row)?);
        for (digest, profile) in self.tables.select(ERASED, [changed.position], texts)? {
            changed.tournament.forget(&digest);
            self.tables.run(REMOVE_MEMBER, (profile, changed.position))?;
        }
        Ok(Some(changed))
    }

    /// Writes the changed tournaments, and gives them.
    pub(super) fn save(self) -> Result<Vec<Tournament>> {
        let save = |it: Changed| self.tables.save_tournament(&it).map(|()| it.tournament);
        self.changed.into_values().map(save).collect()
    }
}

impl Tables<'_> {
    fn save_tournament(
        &self,
        Changed { position, tournament, saved_rounds }: &Changed,
    ) -> Result<()> {
        let head = tournament.head();
        let organiser =
            head.charter.organiser.as_ref().filter(|_| head.state != TournamentState::Finished);
        let row = (
            position,
            head.charter.id.to_string(),
            tournament.is_listed(),
            organiser.map(|member| &member.digest),
            tournament.due_at().map(|at| at.0 as i64),
            checked_json(&head)?,
            checked_json(tournament)?,
        );
        self.run("REPLACE INTO tournaments VALUES (?, ?, ?, ?, ?, ?, ?)", row)?;
        for (number, round) in tournament.rounds().iter().enumerate() {
            if saved_rounds.get(number).is_none_or(|saved| !Arc::ptr_eq(saved, round)) {
                let row = (position, number as i64, checked_json(round)?);
                self.run("REPLACE INTO rounds VALUES (?, ?, ?)", row)?;
            }
        }
        let beyond = (position, tournament.rounds().len() as i64);
        self.run("DELETE FROM rounds WHERE tournament = ? AND number >= ?", beyond).map(drop)
    }

    fn organised_by(&self, digest: &str) -> Result<Vec<TournamentId>> {
        self.select("SELECT id FROM tournaments WHERE organiser = ?", [digest], id)
    }

    pub(crate) fn may_organise(&self, digest: &str) -> Result<bool> {
        Ok(self.organised_by(digest)?.len() < MAX_UNFINISHED)
    }

    fn position_of(&self, id: TournamentId) -> Result<Option<i64>> {
        let sql = "SELECT position FROM tournaments WHERE id = ?";
        Ok(self.select(sql, [id.to_string()], |row| Ok(row.get(0)?))?.pop())
    }

    pub(crate) fn tournament(&self, id: TournamentId) -> Result<Option<Tournament>> {
        let sql = "SELECT position, body FROM tournaments WHERE id = ?";
        let found = self.rows(sql, [id.to_string()], |row| json_in::<Tournament>(row, 1))?.pop();
        let Some((position, tournament)) = found else { return Ok(None) };
        let sql = "SELECT pairing FROM rounds WHERE tournament = ? ORDER BY number";
        let rounds = self.select(sql, [position as i64], |row| json_in(row, 0))?;
        Ok(Some(tournament.with_rounds(rounds)))
    }

    /// The tournaments that need the director soonest, and when.
    pub(crate) fn due_tournaments(&self, count: usize) -> Result<Vec<(Timestamp, TournamentId)>> {
        const SQL: &str =
            "SELECT due_at, id FROM tournaments WHERE due_at IS NOT NULL ORDER BY due_at LIMIT ?";
        let read = |row: &Row<'_>| Ok((Timestamp(row.get::<_, i64>(0)? as u64), id(row)?));
        self.select(SQL, [count as i64], read)
    }

    /// The public tournaments, or those of one member, newest first.
    pub(crate) fn tournaments(
        &self,
        member: Option<&str>,
        before: Option<Position>,
        count: usize,
    ) -> Rows<Head> {
        const PUBLIC: &str = "SELECT position, head FROM tournaments
            WHERE public AND position < ? ORDER BY position DESC LIMIT ?";
        const OWN: &str = "SELECT position, head FROM members JOIN tournaments USING (position)
            WHERE profile = ? AND members.position < ? ORDER BY members.position DESC LIMIT ?";
        let head = |row: &Row<'_>| json_in(row, 1);
        match member {
            Some(digest) => {
                self.rows(OWN, (self.profile(digest)?, or_end(before), count as i64), head)
            }
            None => self.rows(PUBLIC, (or_end(before), count as i64), head),
        }
    }
}
