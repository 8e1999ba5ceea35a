//! How a game stands.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Cell, Seat, Side};

/// How a game stands, with its clocks.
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
    /// While `first_turn_ms` or `turn_ms` limits the turn, what is left of it as of `at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u64>,
    /// The seat whose clock is counting down. There is none in a free first turn, or while `paused`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub running: Option<Seat>,
    /// Whether the clocks and `turn_ms` stand still, because a bot is to move and no person is online.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
    /// Whether the game is over, and no undo can reopen it.
    #[serde(rename = "final", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_final: bool,
    /// How many of the first marks belong to the start position or the opening, and cannot be undone.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub fixed_marks: usize,
    /// In an opening, whether the seat to move may choose its side now. If there is no `marks_left`,
    /// it must.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub choose: bool,
    /// In a running game of renju, the side that has the bans.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub black: Option<Side>,
    /// On black's turn in renju, the cells that it may not mark.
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

/// The clocks as of a message's `at`. The fields mean what they do in a status, and replace those.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ClockReading {
    /// While a timed game is running, each seat's time left, in seat order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clocks_ms: Option<Vec<u64>>,
    /// What is left of the limit on the turn, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u64>,
    /// The seat whose clock is counting down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub running: Option<Seat>,
    /// Whether the clocks and `turn_ms` stand still.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub paused: bool,
}

/// What black may not make in renju, unless the same mark makes five.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum RenjuBan {
    /// Six or more in a row.
    Overline,
    /// Two fours at once.
    DoubleFour,
    /// Two threes at once.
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

/// A cell that is banned to black. On the wire it is `[row, col, ban]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "(u32, u32, RenjuBan)", into = "(u32, u32, RenjuBan)")]
pub struct Forbidden {
    /// The banned cell.
    pub cell: Cell,
    /// What a mark there would make.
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
        /// The seat to move; null under free turns.
        turn: Option<Seat>,
        /// With several marks a turn, and in an opening, how many this turn has left.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        marks_left: Option<u8>,
    },
    /// A side has won.
    Won {
        /// The side that won.
        winner: Side,
        /// How the side won.
        reason: WinReason,
        /// After a win by a line, the two ends of that line. The upper end is first, or the left end of a row.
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
    /// Every other side is out.
    Forfeit,
    /// A reason from a later release.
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
    /// The players agreed to it.
    Agreed,
    /// The game reached one of the server's limits.
    Limit,
    /// Every seat is out.
    Forfeit,
    /// A player missed their first turn, so the game does not count.
    Aborted,
    /// A reason from a later release.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}
