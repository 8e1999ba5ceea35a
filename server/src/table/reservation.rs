//! Seats that are held for offline players before a room's first game.
//!
//! Some rooms start their first game only when every player is online. Until then, an offline player
//! keeps their seat, but clients see the seat as reserved instead of taken. So from a client's point of
//! view, the first game always starts as soon as every seat is taken. A challenged player's seat is
//! reserved in the same way, under any rules, until the player first joins.

use inarow_protocol::{ClockReading, Event, Reservation, Seat};

use super::seats::{Account, Holder, Occupant};
use super::stored::StoredEvent;
use super::{Context, Table};

impl Table {
    /// Whether a game starts only when everyone is online.
    pub(super) fn waits_for_all(&self) -> bool {
        self.rules().wait_for_all() || (self.is_hosted() && !self.rules().is_slow())
    }

    /// Whether offline players' seats are shown as reserved, because the first game is waiting for them.
    fn reserves_seats(&self) -> bool {
        self.waits_for_all() && !self.has_started()
    }

    pub(super) fn is_reserved(&self, seat: Seat) -> bool {
        self.is_invited(seat)
            || (self.reserves_seats() && self.seats.get(seat).is_some_and(Occupant::is_offline))
    }

    /// The reserved seats, as clients see them.
    pub(super) fn reservations(&self) -> Vec<Reservation> {
        let reserved = self.seats.taken().filter(|(seat, _)| self.is_reserved(*seat));
        let reservation = |(seat, occupant): (Seat, &Occupant)| {
            let mut shown = Reservation::new(seat, self.side_of(seat), occupant.name.to_string());
            shown.player = occupant.player().cloned();
            shown.program = occupant.is_program;
            shown.invited = self.is_invited(seat);
            shown
        };
        reserved.map(reservation).collect()
    }

    /// The event that reserves the seat of a player who has gone offline, if this room reserves seats.
    pub(super) fn reserve(&self, seat: Seat) -> Option<Event> {
        let clocks = ClockReading::default();
        let event =
            Event::Unseated { seat, reserved: true, invited: false, declined: false, clocks };
        self.reserves_seats().then_some(event)
    }

    /// The event that shows `seat` as taken again, if it is reserved.
    pub(super) fn end_reservation(&self, seat: Seat, context: &Context<'_>) -> Option<StoredEvent> {
        let occupant = self.seats.get(seat).filter(|_| self.is_reserved(seat))?;
        let Holder::Person { token, .. } = occupant.holder else { return None };
        let name = Some(occupant.name.to_string());
        Some(self.seat_person(seat, name, occupant.player().cloned(), token, context))
    }

    /// When a reserved seat's player returns, copies to `new` the token and account details that `seated` omits.
    pub(super) fn restore_reserved(&self, seat: Seat, new: &mut Occupant) {
        let Some(reserved) = self.seats.get(seat) else { return };
        new.own_token = reserved.own_token.clone();
        if reserved.account != Account::None && new.account != Account::Erased {
            new.account = reserved.account.clone();
        }
    }
}
