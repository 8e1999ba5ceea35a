//! One engine for every k-in-a-row game, configured by [`Rules`].
//!
//! A move or an undo takes constant time, whatever the board's size and the win length. Only the renju rules
//! scan the whole board. A large board uses memory in proportion to the marks placed. This crate has no I/O
//! and no clock.
//!
//! [`Game`] is the engine, and [`classic`] wraps it in three conventional tic-tac-toe APIs.
//!
//! ```
//! use inarow_engine::Game;
//! use inarow_engine::protocol::{Phase, Preset, Seat, Side};
//!
//! let mut game = Game::new(Preset::TicTacToe.into());
//! for (seat, row, col) in [(1, 0, 0), (2, 1, 0), (1, 0, 1), (2, 1, 1), (1, 0, 2)] {
//!     game.play(Seat(seat), Some(row), col)?;
//! }
//! assert!(matches!(game.phase(), Phase::Won { winner: Side(1), .. }));
//!
//! game.undo();
//! assert_eq!(game.phase().turn(), Some(Seat(1)));
//! # Ok::<(), inarow_engine::MoveError>(())
//! ```
//!
//! [`Rules`]: inarow_protocol::Rules

mod board;
pub mod classic;
mod error;
mod game;
mod grid;
mod renju;
mod roster;
mod swap2;

pub use error::MoveError;
pub use game::Game;
/// The crate that defines the rules, seats and cells that the engine uses.
pub use inarow_protocol as protocol;
#[doc(hidden)]
pub use renju::Referee;
