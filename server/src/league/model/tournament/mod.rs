//! A tournament's state and rules, with no I/O, no clock and no randomness.
//!
//! A [`Tournament`] is built by applying ledger entries in order: the tournament's [`Action`]s, and the
//! registrations and results of its games. An action that is no longer valid is refused when it is applied, so
//! all nodes reach the same state without coordinating.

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
use inarow_protocol::{ErrorCode, GameId, Phase, Refusal, RetireReason, Seat, Timestamp, Why};
use serde::{Deserialize, Serialize};

pub(crate) use self::stored::{
    Action, GameRoom, Member, Pairing, Settings, System, TournamentSpec,
};
use self::stored::{GameProgress, Newcomers, PairedGame};
use crate::league::refusals::not_found;
use crate::table::Outcome;

/// How many unfinished tournaments one player may organise.
pub(crate) const MAX_UNFINISHED: usize = 5;
const MAX_SWISS_ENTRANTS: usize = 256;
const MAX_ROUND_ROBIN_ENTRANTS: usize = 64;
/// An entrant who misses this many games in a row is withdrawn.
const MAX_ABSENCES: u8 = 2;
/// The score of a win. Scores are kept in half points, so that they are integers.
const WIN: u32 = 2;
const HALF_POINTS_FOR_DRAW: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entrant {
    member: Member,
    status: Status,
    /// How many consecutive games the entrant has missed, counting back from their latest game.
    absences: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Status {
    Active,
    Withdrawn,
    Removed,
    /// Withdrawn automatically, for missing games.
    Absent,
    /// The player's data was erased. If the player enters again, they become a new entrant.
    Erased,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tournament {
    pub(crate) spec: TournamentSpec,
    pub(crate) state: TournamentState,
    pub(crate) is_listed: bool,
    pub(crate) version: u64,
    entrants: Vec<Entrant>,
    /// How many entrants have been recorded in the [`Newcomers`] lists of the rounds paired so far.
    listed_entrants: usize,
    /// Not serialised, because the index stores each round in its own row. `Arc` makes clones cheap.
    #[serde(skip)]
    pub(crate) rounds: Vec<Arc<Pairing>>,
    /// When the tournament last advanced: by starting, pairing a round, or receiving a game's result.
    last_activity: Timestamp,
}

/// The fields that are shown for each tournament in a list of tournaments.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) spec: TournamentSpec,
    state: TournamentState,
    version: u64,
    entrant_count: usize,
    round_count: usize,
    next_round_at: Option<Timestamp>,
}

fn conflict_error<T>(why: Why, message: impl Into<String>) -> Result<T, Refusal> {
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
    pub(crate) fn new(spec: TournamentSpec) -> Self {
        Self {
            is_listed: spec.settings.public,
            spec,
            state: TournamentState::Open,
            version: 1,
            entrants: Vec::new(),
            listed_entrants: 0,
            rounds: Vec::new(),
            last_activity: Timestamp(0),
        }
    }

    pub(crate) fn is_organised_by(&self, digest: &str) -> bool {
        self.spec.organiser.as_ref().is_some_and(|member| member.digest == digest)
    }

    /// Whether the player whose id hash is `digest` organises or has entered the tournament.
    pub(crate) fn involves(&self, digest: &str) -> bool {
        self.is_organised_by(digest) || self.find_entrant(digest).is_some()
    }

    fn find_entrant(&self, digest: &str) -> Option<usize> {
        self.entrants
            .iter()
            .position(|it| it.member.digest == digest && it.status != Status::Erased)
    }

    fn is_swiss(&self) -> bool {
        self.spec.settings.system == System::Swiss
    }

    /// Whether the tournament is already in the state that `action` asks for.
    pub(crate) fn is_applied(&self, action: &Action) -> bool {
        let is_active = |digest| {
            self.find_entrant(digest).is_some_and(|index| self.entrants[index].is_active())
        };
        match action {
            Action::Enter { member, .. } => is_active(&member.digest),
            Action::Withdraw { digest, .. } => !is_active(digest),
            Action::Start { .. } => self.last_activity > Timestamp(0),
            Action::Pair { index, .. } => *index < self.rounds.len(),
            Action::End | Action::TakeDown => self.state == TournamentState::Finished,
        }
    }

    /// Applies an action, and returns whether it changed anything. A refused action changes nothing.
    pub(crate) fn apply(&mut self, action: &Action) -> Result<bool, Refusal> {
        if self.state == TournamentState::Finished && *action != Action::TakeDown {
            return conflict_error(Why::TournamentFinished, "the tournament has finished");
        }
        let has_changed = match action {
            Action::Enter { member, by_host } => self.add_entrant(member, *by_host)?,
            Action::Withdraw { digest, is_removal } => {
                let index = self.find_entrant(digest).ok_or_else(|| not_found("entrant"))?;
                self.withdraw(index, if *is_removal { Status::Removed } else { Status::Withdrawn })
            }
            Action::Start { at } => self.start(*at).map(|()| true)?,
            Action::Pair { index, pairing, at, newcomers } => {
                if !self.reconcile_entrants(pairing, newcomers.as_ref(), *index) {
                    return self.apply(&Action::End);
                }
                let is_next = *index == self.rounds.len() && self.next_round_at().is_some();
                if is_next {
                    self.rounds.push(Arc::new(pairing.clone()));
                    self.last_activity = *at;
                }
                is_next
            }
            Action::End | Action::TakeDown => {
                // Remove the tournament from the public list if it was taken down, or if it never started.
                self.is_listed &= *action == Action::End && self.state != TournamentState::Open;
                self.rounds.pop_if(|round| !round.is_visible());
                self.state = TournamentState::Finished;
                true
            }
        };
        if has_changed {
            self.bump_version();
        }
        Ok(has_changed)
    }

    fn add_entrant(&mut self, member: &Member, by_host: bool) -> Result<bool, Refusal> {
        let is_open = self.state == TournamentState::Open;
        let capacity = if self.is_swiss() { MAX_SWISS_ENTRANTS } else { MAX_ROUND_ROBIN_ENTRANTS };
        let entrant = Entrant::new(member);
        match self.find_entrant(&member.digest).map(|index| (index, &self.entrants[index])) {
            // Entering again changes nothing, except that an entrant may change their name before the start.
            Some((_, known)) if known.is_active() && (known.member == *member || !is_open) => {
                return Ok(false);
            }
            _ if !is_open && !self.is_swiss() => {
                let message = "nobody can enter a round robin that has started";
                return conflict_error(Why::TournamentStarted, message);
            }
            Some((_, known)) if known.status == Status::Removed && !by_host => {
                return conflict_error(Why::Removed, "the organiser has removed this player");
            }
            Some((index, _)) if is_open => self.entrants[index] = entrant,
            Some((index, known)) => {
                self.entrants[index] = Entrant { member: known.member.clone(), ..entrant }
            }
            None if self.entrants.len() >= capacity => {
                let message = format!("the tournament has its {capacity} entrants");
                return conflict_error(Why::TournamentFull, message);
            }
            None => self.entrants.push(entrant),
        }
        Ok(true)
    }

    /// Withdraws an entrant, and returns whether anything changed. Before the start, deletes the entrant instead.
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
            return conflict_error(Why::TournamentStarted, "the tournament has started");
        }
        if self.entrants.len() < 2 {
            return conflict_error(Why::TooFewEntrants, "a tournament needs two entrants to start");
        }
        self.state = TournamentState::Running;
        self.last_activity = at;
        Ok(())
    }

    /// Withdraws a player whose data was erased. Erasing the organiser also ends an unstarted tournament.
    pub(crate) fn erase_player(&mut self, digest: &str) {
        if let Some(index) = self.find_entrant(digest) {
            self.withdraw(index, Status::Erased);
        }
        if self.is_organised_by(digest) {
            self.spec.organiser = None;
            self.is_listed = false;
            if self.state == TournamentState::Open {
                self.state = TournamentState::Finished;
            }
        }
        self.bump_version();
    }

    /// Finds `game` in the current round. Returns `None` if the game or the tournament has ended.
    fn running_game(&mut self, game: GameId) -> Option<&mut PairedGame> {
        let round = self.rounds.last_mut().filter(|_| self.state == TournamentState::Running)?;
        let mut games = Arc::make_mut(round).games.iter_mut();
        let paired = games.find(|paired| paired.game_room.is_some_and(|it| it.game == game));
        paired.filter(|paired| paired.points().is_none())
    }

    /// Marks a game's room as open for its players to join. Called when the game is registered in the ledger.
    pub(crate) fn mark_room_open(&mut self, game: GameId) {
        if let Some(paired) = self.running_game(game) {
            paired.progress = GameProgress::Open;
            if self.rounds.last().is_some_and(|round| round.is_visible()) {
                self.bump_version();
            }
        }
    }

    pub(crate) fn record_result(&mut self, game: GameId, outcome: &Outcome) {
        let seats = [Seat(1), Seat(2)];
        let points = seats.map(|seat| match outcome.status.phase {
            Phase::Won { winner, .. }
                if outcome.side_of(seat, &self.spec.settings.rules) == Some(winner) =>
            {
                WIN
            }
            Phase::Drawn { .. } if !outcome.is_aborted() => HALF_POINTS_FOR_DRAW,
            _ => 0,
        });
        let Some(paired) = self.running_game(game) else { return };
        paired.progress = GameProgress::Ended(points);
        for (seat, index) in seats.into_iter().zip(paired.entrants) {
            let entrant = &mut self.entrants[index];
            let was_absent = outcome.retirement(seat) == Some(RetireReason::Abandoned)
                && outcome.unplayed.contains(&seat);
            entrant.absences = if was_absent { entrant.absences + 1 } else { 0 };
            if entrant.absences >= MAX_ABSENCES && entrant.is_active() {
                entrant.status = Status::Absent;
            }
        }
        self.last_activity = self.last_activity.max(outcome.steady_end());
        self.bump_version();
    }

    /// Increments the version, and finishes the tournament if no round is left to play.
    fn bump_version(&mut self) {
        self.version += 1;
        if self.is_between_rounds() && !self.has_another_round() {
            self.state = TournamentState::Finished;
        }
    }
}
