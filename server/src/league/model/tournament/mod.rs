//! A tournament's state and rules, with no I/O, no clock and no randomness of its own.
//!
//! A [`Tournament`] is built by applying ledger entries in order: the tournament's [`Action`]s, and the
//! registrations and results of its games. An action that is no longer valid is refused when it is applied, so
//! all nodes reach the same state without coordinating.

mod damage;
mod entrants;
mod matching;
mod results;
mod round_robin;
mod schedule;
mod standings;
mod stored;
mod swiss;
#[cfg(test)]
mod tests;
mod view;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use inarow_protocol::http::TournamentState;
use inarow_protocol::{ErrorCode, Refusal, Timestamp, Why};
use serde::{Deserialize, Serialize};

use self::entrants::{Entrant, Status};
pub(crate) use self::stored::{
    Action, Change, EDITION, GameRoom, Member, Pairing, Settings, StartTime, System, TournamentSpec,
};
use self::stored::{GameProgress, Newcomers, PairedGame};
pub(crate) use self::view::{Score, Summary, half_points_to_points};
use crate::base::refusals::bad_field;
use crate::table::Ruling;

/// How many unfinished tournaments one player may organise.
pub(crate) const MAX_UNFINISHED: usize = 5;
/// The score of a win. Scores are kept in half points, so that they are integers.
pub(crate) const WIN: u32 = 2;
const DRAW: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tournament {
    pub(crate) spec: TournamentSpec,
    pub(crate) state: TournamentState,
    pub(crate) is_paused: bool,
    pub(crate) is_listed: bool,
    pub(crate) version: u64,
    /// Counts the organiser's changes. A pairing or a scheduled start from before the latest one is discarded.
    pub(crate) revision: u32,
    /// Counts entries and renames. A name that was checked before the latest one must be checked again. The
    /// names themselves cannot be compared here, because erasing a player deletes them from the ledger.
    pub(crate) name_changes: u32,
    entrants: Vec<Entrant>,
    /// The ledger key of each name that the organiser has given, by the hash of the player's id.
    new_names: BTreeMap<String, String>,
    /// The id hashes of the players who were removed before the start, oldest first.
    removed_before_start: VecDeque<String>,
    /// How many entrants have been recorded in the [`Newcomers`] lists of the rounds paired so far.
    listed_entrants: usize,
    /// Not serialised, because the index stores each round in its own row. `Arc` makes clones cheap.
    #[serde(skip)]
    pub(crate) rounds: Vec<Arc<Pairing>>,
    /// The games that the organiser has decided, but that are still running in their rooms.
    pub(crate) rulings: Vec<(GameRoom, Ruling)>,
    /// When the tournament last advanced: by starting, pairing a round, or receiving a game's result.
    last_activity: Timestamp,
}

fn conflict_error<T>(why: Why, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::new(ErrorCode::Conflict, message).because(why))
}

impl Tournament {
    pub(crate) fn new(spec: TournamentSpec) -> Self {
        Self {
            is_listed: spec.settings.public,
            spec,
            state: TournamentState::Open,
            is_paused: false,
            version: 1,
            revision: 0,
            name_changes: 0,
            entrants: Vec::new(),
            new_names: BTreeMap::new(),
            removed_before_start: VecDeque::new(),
            listed_entrants: 0,
            rounds: Vec::new(),
            rulings: Vec::new(),
            last_activity: Timestamp(0),
        }
    }

    pub(crate) fn is_organised_by(&self, digest: &str) -> bool {
        self.spec.organiser.as_ref().is_some_and(|member| member.digest == digest)
    }

    fn is_swiss(&self) -> bool {
        self.spec.settings.system == System::Swiss
    }

    /// Whether release 0.2.0 created the tournament, which then keeps that release's rules for scoring.
    fn is_legacy(&self) -> bool {
        self.spec.edition == 0
    }

    /// Whether the tournament is already in the state that `action` asks for.
    pub(crate) fn is_applied(&self, action: &Action) -> bool {
        match action {
            Action::Enter { member, .. } => self.has_entered(member),
            Action::Withdraw { digest, .. } => !self.is_playing(digest),
            Action::Start { .. } => self.last_activity > Timestamp(0),
            Action::Pair { index, .. } => *index < self.rounds.len(),
            Action::End | Action::TakeDown => self.state == TournamentState::Finished,
            // A change can finish the tournament, which is then no longer paused.
            Action::Change(change) if self.state == TournamentState::Finished => {
                self.clone().change(&Change { paused: None, ..change.clone() }) == Ok(false)
            }
            Action::Rename { .. } | Action::Change(_) | Action::Correct { .. } => {
                self.clone().apply(action) == Ok(false)
            }
        }
    }

    /// Applies an action, and returns whether it changed anything. A refused action changes nothing.
    pub(crate) fn apply(&mut self, action: &Action) -> Result<bool, Refusal> {
        let has_changed = match action {
            Action::Enter { member, by_host, names_seen } => {
                self.enter(member, *by_host, *names_seen)?
            }
            Action::Rename { member, names_seen } => self.rename(member, *names_seen)?,
            Action::Withdraw { digest, is_removal } => self.withdraw(digest, *is_removal)?,
            Action::Start { revision: Some(revision), .. } if *revision < self.revision => false,
            Action::Start { at, .. } => self.start(*at).map(|()| true)?,
            Action::Pair { index, pairing, at, newcomers, revision } => {
                self.check_unfinished()?;
                if *revision < self.revision {
                    return Ok(false);
                }
                if !self.reconcile_entrants(pairing, newcomers.as_ref(), *index) {
                    return self.apply(&Action::End);
                }
                let is_next = *index == self.rounds.len() && self.is_between_rounds();
                if is_next {
                    self.rounds.push(Arc::new(pairing.clone()));
                    self.last_activity = *at;
                    self.reconcile_changes(*revision);
                }
                is_next
            }
            Action::Change(change) => self.change(change)?,
            Action::Correct { game, points } => self.correct(*game, *points)?,
            Action::End => {
                self.check_unfinished()?;
                self.is_listed &= self.state != TournamentState::Open;
                self.finish();
                true
            }
            Action::TakeDown => {
                self.is_listed = false;
                self.finish();
                true
            }
        };
        if has_changed {
            self.note_change();
        }
        Ok(has_changed)
    }

    fn check_unfinished(&self) -> Result<(), Refusal> {
        match self.state {
            TournamentState::Finished => {
                conflict_error(Why::TournamentFinished, "the tournament has finished")
            }
            _ => Ok(()),
        }
    }

    fn check_not_started(&self) -> Result<(), Refusal> {
        self.check_unfinished()?;
        match self.state {
            TournamentState::Open => Ok(()),
            _ => conflict_error(Why::TournamentStarted, "the tournament has started"),
        }
    }

    fn start(&mut self, at: Timestamp) -> Result<(), Refusal> {
        self.check_not_started()?;
        if self.entrants.len() < 2 {
            return conflict_error(Why::TooFewEntrants, "a tournament needs two entrants to start");
        }
        self.state = TournamentState::Running;
        self.last_activity = at;
        Ok(())
    }

    /// Finishes the tournament, and drops the current round if any of its games has no result.
    fn finish(&mut self) {
        let is_legacy = self.is_legacy();
        let dropped = self
            .rounds
            .pop_if(|round| if is_legacy { !round.is_visible() } else { !round.has_ended() });
        // A game that was missed in the dropped round must not count against its player either.
        let games = dropped.iter().flat_map(|round| &round.games);
        for index in games.filter(|it| it.game_room.is_some()).flat_map(|it| it.entrants) {
            self.entrants[index].excuse_absence();
        }
        self.state = TournamentState::Finished;
        self.is_paused = false;
    }

    fn change(&mut self, change: &Change) -> Result<bool, Refusal> {
        let old = &self.spec.settings;
        let new = Settings {
            name: change.name.as_ref().unwrap_or(&old.name).clone(),
            starts_at: change.start.map_or(old.starts_at, |start| start.at),
            break_ms: change.break_ms.unwrap_or(old.break_ms),
            rounds: old.rounds.map(|rounds| change.rounds.unwrap_or(rounds)),
            ..old.clone()
        };
        let is_paused = change.paused.unwrap_or(self.is_paused);
        if new == *old && is_paused == self.is_paused {
            return Ok(false);
        }
        if new.starts_at != old.starts_at {
            self.check_not_started()?;
        }
        if (new.break_ms, new.rounds, is_paused) != (old.break_ms, old.rounds, self.is_paused) {
            self.check_unfinished()?;
        }
        let paired = self.pairings_made();
        if new.rounds.is_some_and(|rounds| (rounds as usize) < paired) {
            let problem = format_args!("must be at least the {paired} that have been paired");
            return Err(bad_field("rounds", Why::OutOfRange, problem));
        }
        self.spec.settings = new;
        self.is_paused = is_paused;
        self.revision += 1;
        Ok(true)
    }

    /// Increments the version, and finishes the tournament if no round is left to play.
    fn note_change(&mut self) {
        self.version += 1;
        if self.is_between_rounds() && !self.has_another_round() {
            self.finish();
        }
    }
}
