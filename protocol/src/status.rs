//! A game's status: whose turn it is or how the game ended, and the clocks.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Cell, Seat, Side};

/// A game's status, including its clocks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Status {
    /// Whose turn it is, or how the game ended.
    #[serde(flatten)]
    pub phase: Phase,
    /// In a game with a clock, each seat's time left as of the message's `at`, in seat order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clocks_ms: Option<Vec<u64>>,
    /// The time left for the current turn as of the message's `at`, if the rules put a time limit on the turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u64>,
    /// The seat whose clock is counting down. Absent while `paused`, or in a turn that `first_turn_ms` limits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub running: Option<Seat>,
    /// Whether the clocks and `turn_ms` are paused, because it is a bot's turn and no human is online.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// Whether the game is over, and no undo can reopen it.
    #[serde(rename = "final", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_final: bool,
    /// How many of the first marks belong to the start position or the opening, and cannot be undone.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub fixed_marks: usize,
    /// In the swap2 opening, whether the seat to move may choose its side now. If `marks_left` is absent, the
    /// seat must choose.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub choose: bool,
    /// In renju, the side that plays black, to which the forbidden moves apply. Omitted once a game has
    /// ended, unless the game has no marks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub black: Option<Side>,
    /// On black's turn in renju, the cells that black may not mark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbidden: Vec<Forbidden>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Status {
    /// A status with `phase`, and with the clocks if the game has any.
    pub fn new(phase: Phase, clocks_ms: Option<Vec<u64>>) -> Self {
        Self {
            phase,
            clocks_ms,
            turn_ms: None,
            running: None,
            paused: false,
            is_final: false,
            fixed_marks: 0,
            choose: false,
            black: None,
            forbidden: Vec::new(),
        }
    }

    /// Replaces the clocks with a newer reading.
    pub fn set_clocks(&mut self, reading: ClockReading) {
        self.clocks_ms = reading.clocks_ms;
        self.turn_ms = reading.turn_ms;
        self.running = reading.running;
        self.paused = reading.paused;
    }
}

/// The clocks as of a message's `at`. Each field replaces the field of the same name in the game's status.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ClockReading {
    /// While a timed game is running, each seat's time left, in seat order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clocks_ms: Option<Vec<u64>>,
    /// The time left for the current turn, if the turn has a time limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u64>,
    /// The seat whose clock is counting down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub running: Option<Seat>,
    /// Whether the clocks and `turn_ms` are paused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
}

/// A pattern that renju forbids black to make, unless the same mark also makes five in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum RenjuBan {
    /// Six or more in a row.
    Overline,
    /// One mark makes two fours. A four is a line that is one mark short of five.
    DoubleFour,
    /// One mark makes two threes. A three is a line that is one mark short of a four open at both ends.
    DoubleThree,
}

impl fmt::Display for RenjuBan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Overline => "an overline",
            Self::DoubleFour => "a double four",
            Self::DoubleThree => "a double three",
        })
    }
}

/// A cell that renju forbids black to mark. In JSON it is `[row, col, ban]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "(u32, u32, RenjuBan)", into = "(u32, u32, RenjuBan)")]
pub struct Forbidden {
    /// The banned cell.
    pub cell: Cell,
    /// The forbidden pattern that a black mark in the cell would make.
    pub ban: RenjuBan,
}

impl From<(u32, u32, RenjuBan)> for Forbidden {
    fn from((row, col, ban): (u32, u32, RenjuBan)) -> Self {
        Self { cell: Cell { row, col }, ban }
    }
}

impl From<Forbidden> for (u32, u32, RenjuBan) {
    fn from(Forbidden { cell, ban }: Forbidden) -> Self {
        (cell.row, cell.col, ban)
    }
}

/// Whose turn it is, or how the game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Phase {
    /// The room's first game has not started.
    Waiting,
    /// The game is running.
    Playing {
        /// The seat to move; null if the rules let any seat move at any time.
        turn: Option<Seat>,
        /// How many marks remain in this turn. Present only in an opening, or if turns have several marks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        marks_left: Option<u8>,
    },
    /// A side has won.
    Won {
        /// The side that won.
        winner: Side,
        /// How the side won.
        reason: WinReason,
        /// The two end cells of the winning line, if any. The upper end comes first, or the left end for a row.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        line: Option<[Cell; 2]>,
    },
    /// The game ended with no winner.
    Drawn {
        /// Why the game ended.
        reason: DrawReason,
    },
}

impl Phase {
    /// Whether the game is running.
    pub fn is_playing(self) -> bool {
        matches!(self, Self::Playing { .. })
    }

    /// Whether the game is won or drawn.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Won { .. } | Self::Drawn { .. })
    }

    /// The seat to move, in a running game with strict turns.
    pub fn turn(self) -> Option<Seat> {
        match self {
            Self::Playing { turn, .. } => turn,
            _ => None,
        }
    }
}

/// How a side won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WinReason {
    /// The side completed a line.
    Line,
    /// All other sides have dropped out of the game.
    Forfeit,
    /// A reason that this release does not know, sent by a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

/// Why a game ended with no winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DrawReason {
    /// No cell is left that the seat to move may mark.
    Full,
    /// The players agreed to a draw.
    Agreed,
    /// The game reached one of the server's limits.
    Limit,
    /// Every seat has dropped out of the game.
    Forfeit,
    /// The game does not count: a player missed their first turn, or the game was called off.
    Aborted,
    /// A reason that this release does not know, sent by a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}
