//! Why a move is refused.

use inarow_protocol::{Cell, RenjuBan, Seat, Side};

/// Why a move was refused, in words fit to show a player. The checks run in the order listed,
/// but for [`MustChoose`](Self::MustChoose), which comes before those of the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The game is won or drawn.
    #[error("the game is over")]
    GameOver,
    /// The rules have no such seat.
    #[error("there is no seat {0}")]
    NoSuchSeat(Seat),
    /// The seat has retired.
    #[error("seat {0} is out of the game")]
    SeatIsOut(Seat),
    /// Turns are strict, and this one is another seat's.
    #[error("it is seat {turn}'s turn")]
    NotYourTurn {
        /// The seat to move.
        turn: Seat,
    },
    /// No row was given, and there is no gravity to choose one.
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
    /// Under gravity, no row was given and the column has no empty cell.
    #[error("column {0} is full")]
    ColumnFull(u32),
    /// Under gravity, the cell is empty but so is the one below it.
    #[error("the mark would fall to {to}")]
    WouldFall {
        /// Where a mark in that column lands.
        to: Cell,
    },
    /// In renju, the cell is banned to black.
    #[error("black may not make {0}")]
    Forbidden(RenjuBan),
    /// In an opening, the seat has to choose a side before anyone moves.
    #[error("you must choose a side first")]
    MustChoose,
    /// A side was chosen when there was none to choose.
    #[error("there is no side to choose now")]
    NoChoice,
    /// A side was chosen that is neither 1 nor 2.
    #[error("there is no side {0}")]
    NoSuchSide(Side),
}
