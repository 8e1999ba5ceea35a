//! Why a move is refused.

use inarow_protocol::{Cell, RenjuBan, Seat, Side};

/// Why a move was refused. The messages are suitable for players. The checks run in the order of the
/// variants, except that [`MustChoose`](Self::MustChoose) is checked before the row and the column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The game is won or drawn.
    #[error("the game is over")]
    GameOver,
    /// The rules have no such seat.
    #[error("there is no seat {0}")]
    NoSuchSeat(Seat),
    /// The seat is out of the game, for example because its player resigned.
    #[error("seat {0} is out of the game")]
    SeatIsOut(Seat),
    /// Seats must move in order, and it is another seat's turn.
    #[error("it is seat {turn}'s turn")]
    NotYourTurn {
        /// The seat to move.
        turn: Seat,
    },
    /// No row was given, and only a game with gravity allows that.
    #[error("a move needs a row in a game without gravity")]
    RowMissing,
    /// The row is off the board.
    #[error("the row must be from 0 to {}", .rows.saturating_sub(1))]
    RowOutOfBounds {
        /// The board's height.
        rows: u32,
    },
    /// The column is off the board.
    #[error("the column must be from 0 to {}", .cols.saturating_sub(1))]
    ColOutOfBounds {
        /// The board's width.
        cols: u32,
    },
    /// The cell has a mark already.
    #[error("{0} is taken")]
    Occupied(Cell),
    /// In a game with gravity, no row was given and the column has no empty cell.
    #[error("column {0} is full")]
    ColumnFull(u32),
    /// In a game with gravity, the cell below the chosen cell is empty, so the mark would fall.
    #[error("the mark would fall to {to}")]
    WouldFall {
        /// Where a mark in that column lands.
        to: Cell,
    },
    /// The renju rules forbid black to mark the cell.
    #[error("black may not make {0}")]
    Forbidden(RenjuBan),
    /// In the swap2 opening, the seat has to choose a side before anyone moves.
    #[error("you must choose a side first")]
    MustChoose,
    /// The seat tried to choose a side, but the game offers no choice now.
    #[error("there is no side to choose now")]
    NoChoice,
    /// A side was chosen that is neither 1 nor 2.
    #[error("there is no side {0}")]
    NoSuchSide(Side),
}
