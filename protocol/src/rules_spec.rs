//! The rules of a game as a client requests them, before validation.

use serde::{Deserialize, Serialize};

use crate::{Cell, Seat};

const MIN_SLOW_TURN_MS: u32 = 60 * 60 * 1000;

/// The rules that a client requests. An omitted field takes its value from the preset, or from tic-tac-toe if
/// there is no preset.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RulesSpec {
    /// A starting point that the other fields override.
    pub preset: Option<Preset>,
    /// Sets both `rows` and `cols`, for a square board. Cannot be combined with either field.
    pub size: Option<u32>,
    /// The board's height: 1 to 1,000,000.
    pub rows: Option<u32>,
    /// The board's width: 1 to 1,000,000.
    pub cols: Option<u32>,
    /// The number of seats: 1 to 64.
    pub players: Option<u32>,
    /// How many marks in an unbroken line win: from 1 to the length of the board's longer edge.
    pub win_length: Option<u32>,
    /// Whether seats take turns.
    pub turns: Option<Turns>,
    /// The teams: groups of seats that share a mark. Each seat must be in exactly one team.
    pub teams: Option<Vec<Vec<Seat>>>,
    /// Whether a line longer than `win_length` also wins.
    pub overline: Option<bool>,
    /// Whether a mark falls to the lowest empty cell of its column.
    pub gravity: Option<bool>,
    /// How many marks make a turn: 1 to 8. More than 1 needs strict turns. A game's first turn is always one
    /// mark.
    pub marks_per_turn: Option<u32>,
    /// When moves can be undone.
    pub undo: Option<UndoRule>,
    /// The time control for each seat. It requires `turns` to be `strict`.
    pub clock: Option<TimeControl>,
    /// Whether a game starts only once every player is online. Defaults to true if there is a `clock`, but is
    /// always false in a slow game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait_for_all: Option<bool>,
    /// How long a player may be offline before others can claim the game: from the server's `away_grace_ms`,
    /// which is the default, to 30 days.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub away_grace_ms: Option<u32>,
    /// The start position: up to 400 marks that the server places, in turn order, at the start of each game.
    /// It needs strict turns and no teams.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Vec<Cell>>,
    /// Whether renju rules apply: black wins only with exactly five, and may not make an overline, a double
    /// four or a double three.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renju: Option<bool>,
    /// The opening procedure, such as swap2, by which the players decide who plays which side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
    /// Whether games change their players' ratings. Rated games need a clock, at least two sides and no
    /// `start`. In a rated game, `undo` is always `off`, and `wait_for_all` is true unless the game is slow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rated: Option<bool>,
}

macro_rules! setters {
    ($($field:ident: $type:ty),*) => {
        impl RulesSpec {$(
            #[doc = concat!("Sets `", stringify!($field), "`.")]
            #[must_use]
            pub fn $field(self, $field: $type) -> Self {
                Self { $field: Some($field), ..self }
            }
        )*}
    };
}
setters! {
    preset: Preset, size: u32, rows: u32, cols: u32, players: u32, win_length: u32, turns: Turns,
    teams: Vec<Vec<Seat>>, overline: bool, gravity: bool, marks_per_turn: u32, undo: UndoRule,
    clock: TimeControl, wait_for_all: bool, start: Vec<Cell>, renju: bool, opening: Opening,
    rated: bool, away_grace_ms: u32
}

/// A well-known game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Preset {
    /// 3×3, three in a row.
    TicTacToe,
    /// A 15×15 board, where five or more in a row win.
    Gomoku,
    /// A 15×15 board, where exactly five in a row win.
    GomokuExact,
    /// A board of 6 rows and 7 columns, with gravity, where four in a row win.
    FourInARow,
    /// A 19×19 board, with two marks a turn, where six or more in a row win.
    Connect6,
    /// A 15×15 board, where five in a row win, and some moves are forbidden to black.
    Renju,
    /// A 15×15 board, with the swap2 opening, where exactly five in a row win.
    GomokuSwap2,
}

impl Preset {
    /// Every preset of this release.
    pub const ALL: &[Self] = &[
        Self::TicTacToe,
        Self::Gomoku,
        Self::GomokuExact,
        Self::FourInARow,
        Self::Connect6,
        Self::Renju,
        Self::GomokuSwap2,
    ];
}

/// An opening procedure that offsets the advantage of moving first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Opening {
    /// The first player places three marks. The second player then either chooses a side, or places two more
    /// marks and lets the first player choose.
    Swap2,
}

/// Whether seats move in order or at any time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Turns {
    /// Seats move in order.
    Strict,
    /// Any seat moves at any time.
    Free,
}

/// When moves can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UndoRule {
    /// An undo needs the agreement of every player who is still in the game.
    Agreed,
    /// Any player may undo without the others' agreement.
    Free,
    /// Moves cannot be undone.
    Off,
}

/// The time that each seat has: `initial_ms` for the whole game, `turn_ms` for each turn, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TimeControl {
    /// The time at the start: 1 ms to a week.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub initial_ms: Option<u32>,
    /// The time gained by finishing a turn: 0 to a week. It needs `initial_ms`.
    #[serde(default)]
    pub increment_ms: u32,
    /// A time limit on each seat's first turn: 1 ms to a week. If it is set, the first turn is not deducted
    /// from the clock and earns no increment. It needs `initial_ms`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_turn_ms: Option<u32>,
    /// A time limit on every turn, however much time is left on the clock: 1 ms to 14 days. A game whose
    /// only limit is a `turn_ms` of an hour or more is a slow game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u32>,
}

impl TimeControl {
    /// A clock that starts at `initial_ms`, and gains `increment_ms` a turn.
    pub fn new(initial_ms: u32, increment_ms: u32) -> Self {
        Self { initial_ms: Some(initial_ms), increment_ms, first_turn_ms: None, turn_ms: None }
    }

    /// A limit of `turn_ms` on each turn, and none on the whole game.
    pub fn per_turn(turn_ms: u32) -> Self {
        Self { initial_ms: None, increment_ms: 0, first_turn_ms: None, turn_ms: Some(turn_ms) }
    }

    pub(crate) fn is_slow(self) -> bool {
        self.initial_ms.is_none() && self.turn_ms >= Some(MIN_SLOW_TURN_MS)
    }
}
