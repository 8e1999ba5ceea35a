//! Rooms opened through the host's API. Each has one game, reserved seats and a deadline for players to arrive.

use std::cmp::Reverse;
use std::time::Duration;

use inarow_protocol::{
    BotLevel, DrawReason, Event, GameId, Phase, PlayerId, Refusal, RetireReason, Seat, Timestamp,
    TournamentId, Why,
};
use serde::{Deserialize, Serialize};

use super::bots::seat_bot;
use super::seats::Occupant;
use super::stored::{StoredEvent, TokenHash};
use super::{Context, Table};
use crate::base::refusals::not_allowed;
use crate::base::spans::clip;

/// The minimum wait between checks of the start deadline, which keeps being postponed during downtime.
const MIN_WAIT: Duration = Duration::from_millis(100);

/// The settings of a room that the API key's holder (the host) opened. They are stored with its first event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hosting {
    pub(crate) game_id: GameId,
    pub(crate) tag: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tournament: Option<TournamentId>,
    pub(crate) start_within_ms: u32,
    pub(crate) seats: Vec<Invitee>,
}

/// A person or bot that a seat is reserved for, in a room opened through the HTTP API.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Invitee {
    Person { name: Option<String>, player: Option<PlayerId>, token: TokenHash },
    Bot { name: Option<String>, level: BotLevel },
}

impl Table {
    /// Whether the room was opened through the HTTP API, for one game between invited players.
    pub(crate) fn is_hosted(&self) -> bool {
        self.hosting.is_some()
    }

    pub(crate) fn tournament(&self) -> Option<TournamentId> {
        self.hosting.as_ref()?.tournament
    }

    /// Refuses a request, with the message `problem`, if the room was opened through the HTTP API.
    pub(super) fn check_not_hosted(&self, problem: &str) -> Result<(), Refusal> {
        if self.is_hosted() { Err(not_allowed(Why::Hosted, problem)) } else { Ok(()) }
    }

    /// The event that seats the next invited player or bot. These events directly follow `created`. Nobody is
    /// connected yet, so each person is then marked offline, and clients see the seat as reserved.
    pub(super) fn seat_invitee(&self, context: &Context<'_>) -> Option<StoredEvent> {
        let invitee = self.hosting.as_ref()?.seats.get(self.seq.0 as usize - 1)?;
        let seat = Seat(self.seq.0 as u8);
        Some(match invitee.clone() {
            Invitee::Person { name, player, token } => {
                self.seat_person(seat, name, player, token, context)
            }
            Invitee::Bot { name, level } => self.next_event(seat_bot(seat, name, level), context),
        })
    }

    /// How much longer a hosted room waits for its players. Time does not count while the server is
    /// unable to let players join, or to tell them which room their game is in.
    pub(super) fn time_to_start(&self, context: &Context<'_>) -> Option<Duration> {
        let hosting = self.hosting.as_ref().filter(|_| !self.has_started())?;
        let period = self.started_at.steady..context.now;
        let mut excused = context.excused_anywhere(period.start);
        excused.add(clip(&context.environment.downtime_of_archive(), &period));
        let waited = context.now.since(self.started_at.steady).saturating_sub(excused.total());
        Some(Duration::from_millis(hosting.start_within_ms.into()).saturating_sub(waited))
    }

    pub(super) fn start_deadline(&self, context: &Context<'_>) -> Option<Timestamp> {
        Some(context.now + self.time_to_start(context)?.max(MIN_WAIT))
    }

    /// The next event needed to start a hosted game whose deadline has passed. Absent players are first shown
    /// as seated, because clients read a game's players from the seats. After the start, they forfeit.
    pub(super) fn start_at_deadline(&self, context: &Context<'_>) -> Option<StoredEvent> {
        if self.has_started() {
            return self.no_show_forfeit(context).map(|event| self.next_event(event, context));
        }
        self.time_to_start(context).filter(Duration::is_zero)?;
        let mut stored = self.start_without_waiting(context)?;
        stored.private.no_show = matches!(stored.public.event, Event::Seated { .. });
        Some(stored)
    }

    /// The next event needed to start the game now: a `seated` for each player who is offline, then `started`.
    pub(super) fn start_without_waiting(&self, context: &Context<'_>) -> Option<StoredEvent> {
        match self.seats.taken().find(|(_, occupant)| occupant.is_offline()) {
            Some((seat, _)) => self.end_reservation(seat, context),
            None => Some(self.next_event(self.start(context), context)),
        }
    }

    /// Whether `seat` is in a tournament's room that its player has joined, who then cannot be a no-show.
    pub(super) fn has_come(&self, seat: Seat) -> bool {
        // A tournament issues no tokens, so a seat has one only if its player has joined.
        let has_joined = |it: &Occupant| it.own_token.is_some() && it.player().is_some();
        self.tournament().is_some() && self.seats.get(seat).is_some_and(has_joined)
    }

    fn no_show_forfeit(&self, context: &Context<'_>) -> Option<Event> {
        if self.no_shows.is_empty() || !self.phase.is_playing() {
            return None;
        }
        let side = |seat| self.rules().side_of(seat);
        let absent = || self.rules().seats().filter(|seat| self.no_shows.contains(*seat));
        let is_present = |&(seat, occupant): &(Seat, &Occupant)| {
            !self.is_out(seat) && occupant.bot().is_none() && !self.no_shows.contains(seat)
        };
        let present = || self.seats.taken().filter(is_present).map(|(seat, _)| seat);
        // The winning side's absent players forfeit first, because the other side's forfeits end the game.
        let seat = absent().max_by_key(|&seat| {
            (present().any(|other| side(other) == side(seat)), Reverse(seat))
        })?;
        if present().next().is_some() {
            return self.retire(seat, RetireReason::Abandoned, context).ok();
        }
        let aborted = Phase::Drawn { reason: DrawReason::Aborted };
        let phase = if absent().count() == 1 { aborted } else { self.phase };
        let status = self.status_of(&self.game, phase, self.stopped_clocks());
        Some(Event::Retired { seat, reason: RetireReason::Abandoned, status })
    }
}
