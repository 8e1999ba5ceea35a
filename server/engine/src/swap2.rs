//! The swap2 opening: which seat places each of the first marks, and when a seat may choose its side.
//!
//! | Marks on the board | The turn is | Who may |
//! |---|---|---|
//! | 0 to 2 | The opener's | Place a mark |
//! | 3 | The other's | Choose, or place a mark |
//! | 4 | The other's | Place a mark |
//! | 5 | The opener's | Choose |

use inarow_protocol::{Phase, Seat, Side};

/// The state of a swap2 opening, in which the players place the first marks and then one picks a side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Swap2 {
    /// The seat that plays side 1. Until a player chooses a side, this is the seat that moved first.
    first: Seat,
    /// How many marks were on the board when a player chose a side; `None` until then.
    chosen_at: Option<u8>,
}

/// The opponent of `seat` in a two-player game.
fn other(seat: Seat) -> Seat {
    Seat(3 - seat.0)
}

impl Swap2 {
    pub(crate) fn opened_by(opener: Seat) -> Self {
        Self { first: opener, chosen_at: None }
    }

    /// The side that owns the mark at `index`. Sides alternate, whichever seat places the marks.
    pub(crate) fn side_of_mark(index: usize) -> Side {
        Side(1 + (index % 2) as u8)
    }

    pub(crate) fn side_of(self, seat: Seat) -> Side {
        Side(if seat == self.first { 1 } else { 2 })
    }

    /// Whether the mark at `index` is part of the opening. Until a side is chosen, every mark is.
    pub(crate) fn covers(self, index: usize) -> bool {
        self.chosen_at.is_none_or(|marks| index < marks.into())
    }

    /// How many of the `marks` on the board belong to the opening.
    pub(crate) fn marks_among(self, marks: usize) -> usize {
        self.chosen_at.map_or(marks, usize::from)
    }

    /// Whether the player to move may pick a side when the board has `marks` marks.
    pub(crate) fn offers_choice(self, marks: usize) -> bool {
        self.chosen_at.is_none() && matches!(marks, 3 | 5)
    }

    /// Whether the player to move must pick a side before another mark is placed.
    pub(crate) fn needs_choice(self, marks: usize) -> bool {
        self.chosen_at.is_none() && marks == 5
    }

    /// The game's phase when the board has `marks` marks. Returns `None` once a player has chosen a side.
    pub(crate) fn phase(self, marks: usize) -> Option<Phase> {
        let (seat, marks_left) = match (self.chosen_at, marks as u8) {
            (Some(_), _) => return None,
            (None, marks @ 0..=2) => (self.first, Some(3 - marks)),
            (None, marks @ 3..=4) => (other(self.first), Some(5 - marks)),
            (None, _) => (self.first, None),
        };
        Some(Phase::Playing { turn: Some(seat), marks_left })
    }

    /// The opening's state once `seat` has chosen `side`, and the phase that follows.
    pub(crate) fn chosen(seat: Seat, side: Side, marks: usize) -> (Self, Phase) {
        let first = if side == Side(1) { seat } else { other(seat) };
        let phase = Phase::Playing { turn: Some(other(first)), marks_left: None };
        (Self { first, chosen_at: Some(marks as u8) }, phase)
    }
}
