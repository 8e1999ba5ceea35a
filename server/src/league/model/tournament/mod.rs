//! A tournament's state and rules, with no I/O, no clock and no randomness.
//!
//! A [`Tournament`] is a fold of the ledger: of its own [`Step`]s, and of its games' registrations and
//! records. The fold itself refuses a step that comes too late, so nodes need no other agreement.

mod damage;
mod round_robin;
mod schedule;
mod stored;
mod swiss;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

use inarow_protocol::http::TournamentState;
use inarow_protocol::{
    ErrorCode, GameId, Phase, Refusal, RetireReason, Seat, Timestamp, TournamentId, Why,
};
use serde::{Deserialize, Serialize};

pub(crate) use self::schedule::Duty;
use self::stored::{Board, Newcomers, Progress};
pub(crate) use self::stored::{Charter, Member, Pairing, Settings, Step, System, Venue};
use crate::league::refusals::not_found;
use crate::table::Outcome;

/// How many unfinished tournaments one player may organise.
pub(crate) const MAX_UNFINISHED: usize = 5;
const MAX_SWISS_ENTRANTS: usize = 256;
const MAX_ROUND_ROBIN_ENTRANTS: usize = 64;
/// Someone who misses this many of their games running is withdrawn.
const MAX_ABSENCES: u8 = 2;
/// Points are counted in halves.
const WIN: u32 = 2;
const DRAW: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entrant {
    member: Member,
    status: Status,
    /// How many of their latest games they have missed.
    absences: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Status {
    Active,
    Withdrawn,
    Removed,
    /// Withdrawn automatically, for missing games.
    Absent,
    /// If the same player enters again, that is someone new.
    Erased,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tournament {
    charter: Charter,
    state: TournamentState,
    is_listed: bool,
    version: u64,
    entrants: Vec<Entrant>,
    /// How many of them the pairings have named.
    named: usize,
    /// Copies of a tournament share its rounds, and the index keeps each in a row of its own.
    #[serde(skip)]
    rounds: Vec<Arc<Pairing>>,
    /// The time of the latest start, pairing or result.
    at: Timestamp,
}

/// What a list needs of a tournament.
#[derive(Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) charter: Charter,
    pub(crate) state: TournamentState,
    pub(crate) version: u64,
    entrant_count: usize,
    round_count: usize,
    next_round_at: Option<Timestamp>,
}

fn conflict<T>(why: Why, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::new(ErrorCode::Conflict, message).because(why))
}

impl Entrant {
    fn new(member: &Member) -> Self {
        Self { member: member.clone(), status: Status::Active, absences: 0 }
    }

    fn is_active(&self) -> bool {
        self.status == Status::Active
    }
}

impl Tournament {
    pub(crate) fn new(charter: Charter) -> Self {
        let (entrants, named, rounds, at) = Default::default();
        let is_listed = charter.settings.public;
        let state = TournamentState::Open;
        Self { charter, state, is_listed, version: 1, entrants, named, rounds, at }
    }

    pub(crate) fn id(&self) -> TournamentId {
        self.charter.id
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.charter.settings
    }

    pub(crate) fn with_rounds(self, rounds: Vec<Arc<Pairing>>) -> Self {
        Self { rounds, ..self }
    }

    pub(crate) fn rounds(&self) -> &[Arc<Pairing>] {
        &self.rounds
    }

    pub(crate) fn state(&self) -> TournamentState {
        self.state
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.is_listed
    }

    /// The step by which the host ends it.
    pub(crate) fn hosts_ending(&self) -> Step {
        if self.is_listed && self.charter.organiser.is_some() { Step::TakeDown } else { Step::End }
    }

    pub(crate) fn is_organised_by(&self, digest: &str) -> bool {
        self.charter.organiser.as_ref().is_some_and(|member| member.digest == digest)
    }

    pub(crate) fn involves(&self, digest: &str) -> bool {
        self.is_organised_by(digest) || self.find(digest).is_some()
    }

    fn find(&self, digest: &str) -> Option<usize> {
        self.entrants
            .iter()
            .position(|it| it.member.digest == digest && it.status != Status::Erased)
    }

    fn is_swiss(&self) -> bool {
        self.settings().system == System::Swiss
    }

    /// Whether things are as `step` would leave them, whoever has made them so.
    pub(crate) fn has_taken(&self, step: &Step) -> bool {
        let is_active =
            |digest| self.find(digest).is_some_and(|index| self.entrants[index].is_active());
        match step {
            Step::Enter { member, .. } => is_active(&member.digest),
            Step::Withdraw { digest, .. } => !is_active(digest),
            Step::Start { .. } => self.at > Timestamp(0),
            Step::Pair { index, .. } => *index < self.rounds.len(),
            Step::End | Step::TakeDown => self.state == TournamentState::Finished,
        }
    }

    /// Takes a step, and says whether it changed anything. A refusal changes nothing.
    pub(crate) fn take(&mut self, step: &Step) -> Result<bool, Refusal> {
        if self.state == TournamentState::Finished && *step != Step::TakeDown {
            return conflict(Why::TournamentFinished, "the tournament has finished");
        }
        let has_changed = match step {
            Step::Enter { member, by_host } => self.enter(member, *by_host)?,
            Step::Withdraw { digest, is_removal } => {
                let index = self.find(digest).ok_or_else(|| not_found("entrant"))?;
                self.withdraw(index, if *is_removal { Status::Removed } else { Status::Withdrawn })
            }
            Step::Start { at } => self.start(*at).map(|()| true)?,
            Step::Pair { index, pairing, at, newcomers } => {
                if !self.agree_with(pairing, newcomers.as_ref(), *index) {
                    return self.take(&Step::End);
                }
                let is_next = *index == self.rounds.len() && self.next_round_at().is_some();
                if is_next {
                    self.rounds.push(Arc::new(pairing.clone()));
                    self.at = *at;
                }
                is_next
            }
            Step::End | Step::TakeDown => {
                // One that never started has nothing to show.
                self.is_listed &= *step == Step::End && self.state != TournamentState::Open;
                self.rounds.pop_if(|round| !round.is_shown());
                self.state = TournamentState::Finished;
                true
            }
        };
        if has_changed {
            self.note_change();
        }
        Ok(has_changed)
    }

    fn enter(&mut self, member: &Member, by_host: bool) -> Result<bool, Refusal> {
        let is_open = self.state == TournamentState::Open;
        let most = if self.is_swiss() { MAX_SWISS_ENTRANTS } else { MAX_ROUND_ROBIN_ENTRANTS };
        let entrant = Entrant::new(member);
        match self.find(&member.digest).map(|index| (index, &self.entrants[index])) {
            // A name can change only before the start.
            Some((_, known)) if known.is_active() && (known.member == *member || !is_open) => {
                return Ok(false);
            }
            _ if !is_open && !self.is_swiss() => {
                return conflict(
                    Why::TournamentStarted,
                    "nobody can enter a round robin that has started",
                );
            }
            Some((_, known)) if known.status == Status::Removed && !by_host => {
                return conflict(Why::Removed, "the organiser has removed this player");
            }
            Some((index, _)) if is_open => self.entrants[index] = entrant,
            Some((index, known)) => {
                self.entrants[index] = Entrant { member: known.member.clone(), ..entrant }
            }
            None if self.entrants.len() >= most => {
                return conflict(
                    Why::TournamentFull,
                    format!("the tournament has its {most} entrants"),
                );
            }
            None => self.entrants.push(entrant),
        }
        Ok(true)
    }

    /// Before the start, someone who goes leaves no trace.
    fn withdraw(&mut self, index: usize, status: Status) -> bool {
        match (self.entrants[index].status, status) {
            _ if self.state == TournamentState::Open => drop(self.entrants.remove(index)),
            (Status::Withdrawn | Status::Absent, Status::Withdrawn)
            | (Status::Removed, Status::Withdrawn | Status::Removed) => return false,
            _ => self.entrants[index].status = status,
        }
        true
    }

    fn start(&mut self, at: Timestamp) -> Result<(), Refusal> {
        if self.state != TournamentState::Open {
            return conflict(Why::TournamentStarted, "the tournament has started");
        }
        if self.entrants.len() < 2 {
            return conflict(Why::TooFewEntrants, "a tournament needs two entrants to start");
        }
        (self.state, self.at) = (TournamentState::Running, at);
        Ok(())
    }

    /// A player has been erased. A tournament that they would have had to start is over.
    pub(crate) fn forget(&mut self, digest: &str) {
        if let Some(index) = self.find(digest) {
            self.withdraw(index, Status::Erased);
        }
        if self.is_organised_by(digest) {
            (self.charter.organiser, self.is_listed) = (None, false);
            if self.state == TournamentState::Open {
                self.state = TournamentState::Finished;
            }
        }
        self.note_change();
    }

    /// The board of a game that has not ended, unless the tournament has.
    fn running_board(&mut self, game: GameId) -> Option<&mut Board> {
        let round = self.rounds.last_mut().filter(|_| self.state == TournamentState::Running)?;
        let mut boards = Arc::make_mut(round).boards.iter_mut();
        let board = boards.find(|board| board.venue.is_some_and(|it| it.game == game));
        board.filter(|board| board.points().is_none())
    }

    /// A game is registered, so its room can be joined.
    pub(crate) fn note_room(&mut self, game: GameId) {
        if let Some(board) = self.running_board(game) {
            board.progress = Progress::Open;
            if self.rounds.last().is_some_and(|round| round.is_shown()) {
                self.note_change();
            }
        }
    }

    pub(crate) fn note_result(&mut self, game: GameId, outcome: &Outcome) {
        let seats = [Seat(1), Seat(2)];
        let points = seats.map(|seat| match outcome.status.phase {
            Phase::Won { winner, .. }
                if outcome.side_of(seat, &self.settings().rules) == Some(winner) =>
            {
                WIN
            }
            Phase::Drawn { .. } if !outcome.is_aborted() => DRAW,
            _ => 0,
        });
        let Some(board) = self.running_board(game) else { return };
        board.progress = Progress::Ended(points);
        for (seat, index) in seats.into_iter().zip(board.entrants) {
            let entrant = &mut self.entrants[index];
            let was_absent = outcome.retirement(seat) == Some(RetireReason::Abandoned)
                && outcome.unplayed.contains(&seat);
            entrant.absences = if was_absent { entrant.absences + 1 } else { 0 };
            if entrant.absences >= MAX_ABSENCES && entrant.is_active() {
                entrant.status = Status::Absent;
            }
        }
        self.at = self.at.max(outcome.steady_end());
        self.note_change();
    }

    fn note_change(&mut self) {
        self.version += 1;
        if self.is_between_rounds() && !self.has_another_round() {
            self.state = TournamentState::Finished;
        }
    }
}
