//! Which seats are still in a game.

use inarow_protocol::Seat;

/// A set of seats: bit 0 is seat 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Roster(u64);

impl Roster {
    /// The set of all seats from 1 to `players`. `players` must be from 1 to 64.
    pub(crate) fn full(players: u8) -> Self {
        Self(u64::MAX >> (u64::BITS - u32::from(players)))
    }

    pub(crate) fn contains(self, seat: Seat) -> bool {
        self.0 & bit(seat) != 0
    }

    pub(crate) fn without(self, seat: Seat) -> Self {
        Self(self.0 & !bit(seat))
    }

    /// The first seat in the set after `seat`, wrapping round. Returns `seat` itself if it is the only member.
    pub(crate) fn after(self, seat: Seat) -> Option<Seat> {
        let later = self.0 & u64::MAX.unbounded_shl(seat.0.into());
        let candidates = if later == 0 { self.0 } else { later };
        (candidates != 0).then(|| Seat(candidates.trailing_zeros() as u8 + 1))
    }
}

/// The bit mask for `seat`, or 0 if the seat's number is not from 1 to 64.
fn bit(seat: Seat) -> u64 {
    1_u64.unbounded_shl(u32::from(seat.0).wrapping_sub(1))
}
