//! Challenges: the seats that a room's creator reserves for other players, until each of them joins or declines.

use inarow_protocol::{ClockReading, Event, PlayerId, Refusal, Seat, Why};
use serde::{Deserialize, Serialize};

use super::seats::SeatSet;
use super::stored::{StoredEvent, TokenHash};
use super::{Context, Table};
use crate::base::refusals::not_allowed;

/// The seat of a challenge's sender. The challenged players have the seats that follow.
pub(crate) const SENDER: Seat = Seat(1);

/// A player to reserve a seat for.
#[derive(Clone)]
pub(crate) struct Challenged {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
}

/// Who is left in a challenge. Once the challenge is sent, seats only ever leave these sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChallengeSeats {
    /// The seats of the sender and of the challenged players, as long as they are waiting for the first game.
    pub(crate) waiting: SeatSet,
    /// The seats whose players have neither joined nor declined.
    pub(crate) invited: SeatSet,
}

impl ChallengeSeats {
    /// Whether the sender and at least one challenged player are still waiting.
    pub(crate) fn is_open(self) -> bool {
        self.waiting.contains(SENDER) && self.waiting.count() > 1
    }

    pub(crate) fn remove(&mut self, seat: Seat) {
        self.waiting.remove(seat);
        self.invited.remove(seat);
    }

    /// The later of two states of one challenge, or their combination if each lacks a seat that the other has.
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            waiting: self.waiting.intersection(other.waiting),
            invited: self.invited.intersection(other.invited),
        }
    }

    /// Updates the sets after `event`, whose seat is known to exist.
    pub(crate) fn apply(&mut self, event: &Event) {
        match *event {
            Event::Unseated { seat, invited: true, .. } => {
                self.waiting.insert(SENDER);
                self.waiting.insert(seat);
                self.invited.insert(seat);
            }
            Event::Unseated { seat, reserved: false, .. } => self.remove(seat),
            Event::Seated { seat, .. } => self.invited.remove(seat),
            Event::Started { .. } | Event::Closed => self.waiting = SeatSet::default(),
            _ => {}
        }
    }
}

impl Table {
    /// Who is left in the room's challenge. Both sets are empty if the room has no open challenge.
    pub(crate) fn challenge(&self) -> ChallengeSeats {
        if self.challenge.is_open() { self.challenge } else { ChallengeSeats::default() }
    }

    /// Whether `seat` is reserved for a challenged player who has yet to join.
    pub(crate) fn is_invited(&self, seat: Seat) -> bool {
        self.seats.get(seat).is_some() && self.challenge.invited.contains(seat)
    }

    /// The event that gives `seat` to a challenged player, who has no token and must sign in to use the seat.
    pub(super) fn seat_challenged(
        &self,
        seat: Seat,
        Challenged { player, name }: Challenged,
        context: &Context<'_>,
    ) -> StoredEvent {
        self.seat_person(seat, Some(name), Some(player), TokenHash::OF_NO_TOKEN, context)
    }

    /// The event that frees the seat of `player`, if they have a challenge to decline.
    pub(super) fn decline_challenge(&self, player: &PlayerId) -> Option<Event> {
        let seat = self.seats.seat_of(player).filter(|seat| self.is_invited(*seat))?;
        let clocks = ClockReading::default();
        Some(Event::Unseated { seat, reserved: false, invited: false, declined: true, clocks })
    }

    /// Decides a request from the seat `by` to free the seat `invited`. The sender need not wait for that.
    pub(super) fn withdraw_invitation(
        &self,
        by: Seat,
        invited: Seat,
        context: &Context<'_>,
    ) -> Result<Event, Refusal> {
        if by != SENDER {
            return Err(not_allowed(
                Why::NotYours,
                "only the challenge's sender can free that seat",
            ));
        }
        Ok(self.free(invited, context))
    }

    /// The next event that frees a challenged player's seat, because the sender has left or either is banned.
    pub(super) fn cancel_invitation(&self, context: &Context<'_>) -> Option<Event> {
        if self.challenge.invited.is_empty() {
            return None;
        }
        let is_gone =
            |seat| self.player_in(seat).is_none_or(|it| context.environment.is_banned(it));
        let mut invited = self.rules().seats().filter(|seat| self.is_invited(*seat));
        invited.find(|seat| is_gone(SENDER) || is_gone(*seat)).map(|seat| self.free(seat, context))
    }
}

/// The event that follows [`Table::seat_challenged`], and shows the seat as reserved.
pub(super) fn invitation(seat: Seat) -> Event {
    let clocks = ClockReading::default();
    Event::Unseated { seat, reserved: true, invited: true, declined: false, clocks }
}
