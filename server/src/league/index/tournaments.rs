//! Tournaments in the index: taking facts to them, and reading them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Result;
use inarow_protocol::http::TournamentState;
use inarow_protocol::{Timestamp, TournamentId};
use rusqlite::Row;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::queries::{Rows, or_end};
use super::{Index, run};
use crate::league::facts::Fact;
use crate::league::tournament::{Charter, Head, MAX_UNFINISHED, Tournament};
use crate::store::ledger::Position;

fn parsed<T: DeserializeOwned>(row: &Row<'_>) -> Result<T> {
    Ok(serde_json::from_str(row.get_ref(1)?.as_str()?)?)
}

fn id(row: &Row<'_>) -> Result<TournamentId> {
    Ok(row.get_ref(1)?.as_str()?.parse()?)
}

/// The tournaments that a batch of facts concerns, so that each is read and written once.
pub(super) struct Desk<'a> {
    index: &'a Index,
    open: HashMap<TournamentId, (Position, Tournament)>,
    changed: Vec<TournamentId>,
}

impl<'a> Desk<'a> {
    pub(super) fn new(index: &'a Index) -> Self {
        Self { index, open: HashMap::new(), changed: Vec::new() }
    }

    pub(super) fn apply(&mut self, position: i64, fact: &Fact) -> Result<()> {
        match fact {
            Fact::Organised { charter } => self.organise(position, charter),
            // Whoever asked for a step that can no longer be taken finds that out from the tournament.
            Fact::Tournament { id, step } => {
                self.change(Some(*id), step.digest(), |it| drop(it.take(step)))
            }
            Fact::Registered { game } => {
                self.change(game.tournament, None, |it| it.note_room(game.id))
            }
            Fact::Recorded { game, outcome } => {
                self.change(game.tournament, None, |it| it.note_result(game.id, outcome))
            }
            Fact::Erased { digest, .. } => {
                const SQL: &str = "SELECT position, id FROM members JOIN tournaments USING (position) WHERE digest = ?";
                let mut theirs = self.index.rows(SQL, [digest], id)?.into_iter();
                theirs.try_for_each(|(_, id)| {
                    self.change(Some(id), Some(digest), |it| it.forget(digest))
                })
            }
            _ => Ok(()),
        }
    }

    fn organise(&mut self, position: i64, charter: &Charter) -> Result<()> {
        let organiser = charter.organiser.as_ref().map(|member| member.digest.as_str());
        // The count must not depend on where a batch happens to end.
        self.write_back()?;
        if organiser.map_or(Ok(true), |digest| self.index.may_organise(digest))? {
            self.open.insert(charter.id, (position as Position, Tournament::new(charter.clone())));
            self.change(Some(charter.id), organiser, |_| ())?;
        }
        // Later facts look for its row.
        self.write_back()
    }

    /// Changes a tournament, in a way that may add or remove `member`.
    fn change(
        &mut self,
        id: Option<TournamentId>,
        member: Option<&str>,
        change: impl FnOnce(&mut Tournament),
    ) -> Result<()> {
        let (position, tournament) = match id.map(|id| self.open.entry(id)) {
            None => return Ok(()),
            Some(Entry::Occupied(entry)) => entry.into_mut(),
            Some(Entry::Vacant(entry)) => match self.index.placed_tournament(*entry.key())? {
                Some(found) => entry.insert(found),
                None => return Ok(()),
            },
        };
        change(tournament);
        let Some(digest) = member else { return Ok(()) };
        let sql = match tournament.involves(digest) {
            true => "INSERT OR IGNORE INTO members VALUES (?, ?)",
            false => "DELETE FROM members WHERE digest = ? AND position = ?",
        };
        run(&self.index.0, sql, (digest, *position as i64))
    }

    fn write_back(&mut self) -> Result<()> {
        for (id, (position, tournament)) in self.open.drain() {
            let head = tournament.head();
            let organiser =
                head.charter.organiser.as_ref().filter(|_| head.state != TournamentState::Finished);
            let row = (
                position as i64,
                id.to_string(),
                tournament.is_listed(),
                organiser.map(|member| &member.digest),
                tournament.due_at().map(|at| at.0 as i64),
                head.version as i64,
                json!(head).to_string(),
                serde_json::to_string(&tournament)?,
            );
            run(&self.index.0, "REPLACE INTO tournaments VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
            self.changed.push(id);
        }
        Ok(())
    }

    /// Gives the tournaments that were taken out.
    pub(super) fn put_away(mut self) -> Result<Vec<TournamentId>> {
        self.write_back().map(|()| self.changed)
    }
}

impl Index {
    pub(crate) fn may_organise(&self, digest: &str) -> Result<bool> {
        Ok(self.texts("SELECT id FROM tournaments WHERE organiser = ?", [digest])?.len()
            < MAX_UNFINISHED)
    }

    fn placed_tournament(&self, id: TournamentId) -> Result<Option<(Position, Tournament)>> {
        Ok(self
            .rows("SELECT position, whole FROM tournaments WHERE id = ?", [id.to_string()], parsed)?
            .pop())
    }

    pub(crate) fn tournament(&self, id: TournamentId) -> Result<Option<Tournament>> {
        Ok(self.placed_tournament(id)?.map(|(_, tournament)| tournament))
    }

    /// How many bytes it takes to read a tournament.
    pub(crate) fn tournament_size(&self, id: TournamentId) -> Result<u64> {
        const SQL: &str = "SELECT octet_length(whole) FROM tournaments WHERE id = ?";
        Ok(self.rows(SQL, [id.to_string()], |_| Ok(()))?.first().map_or(0, |(bytes, ())| *bytes))
    }

    pub(crate) fn tournament_version(&self, id: TournamentId) -> Result<Option<u64>> {
        let rows = self.rows(
            "SELECT version FROM tournaments WHERE id = ?",
            [id.to_string()],
            |_| Ok(()),
        )?;
        Ok(rows.first().map(|(version, ())| *version))
    }

    /// The tournaments that need the director soonest, and when.
    pub(crate) fn due_tournaments(&self, count: usize) -> Result<Vec<(Timestamp, TournamentId)>> {
        const SQL: &str =
            "SELECT due_at, id FROM tournaments WHERE due_at IS NOT NULL ORDER BY due_at LIMIT ?";
        Ok(self
            .rows(SQL, [count as i64], id)?
            .into_iter()
            .map(|(at, id)| (Timestamp(at), id))
            .collect())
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
            WHERE digest = ? AND members.position < ? ORDER BY members.position DESC LIMIT ?";
        match member {
            Some(digest) => self.rows(OWN, (digest, or_end(before), count as i64), parsed),
            None => self.rows(PUBLIC, (or_end(before), count as i64), parsed),
        }
    }
}
