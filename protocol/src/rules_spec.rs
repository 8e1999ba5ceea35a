//! The rules of a game, as they are asked for.

use serde::{Deserialize, Serialize};

use crate::{Cell, Seat};

/// Rules as they are asked for. What is left out comes from the preset, or else is as in
/// tic-tac-toe.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RulesSpec {
    /// A starting point that the other fields override.
    pub preset: Option<Preset>,
    /// Sets `rows` and `cols` together; refused beside either.
    pub size: Option<u32>,
    /// 1 to 1,000,000.
    pub rows: Option<u32>,
    /// 1 to 1,000,000.
    pub cols: Option<u32>,
    /// 1 to 64 seats.
    pub players: Option<u32>,
    /// How many marks in an unbroken line win: 1 to the longer edge.
    pub win_length: Option<u32>,
    /// Whether seats take turns.
    pub turns: Option<Turns>,
    /// Groups of seats that share a mark, with each seat exactly once.
    pub teams: Option<Vec<Vec<Seat>>>,
    /// Whether a run longer than `win_length` wins too.
    pub overline: Option<bool>,
    /// Whether a mark falls to the lowest empty cell of its column.
    pub gravity: Option<bool>,
    /// 1 to 8; more than 1 needs strict turns. A game's first turn is always one mark.
    pub marks_per_turn: Option<u32>,
    /// When moves can be undone.
    pub undo: Option<UndoRule>,
    /// Each seat's time; needs strict turns.
    pub clock: Option<TimeControl>,
    /// Whether a game starts only once every seat is online. By default it does if there is a
    /// `clock`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait_for_all: Option<bool>,
    /// Up to 400 marks that a room plays in turn order at the start of each game. A start position
    /// needs strict turns and no teams.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Vec<Cell>>,
    /// Whether black wins only with exactly five, and may make no overline, double four or double
    /// three.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renju: Option<bool>,
    /// How the players settle who has which side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
    /// Whether games change their players' ratings. Rated games need a clock, two sides or more and no
    /// `start`. They always have `wait_for_all`, and never `undo`.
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
    rated: bool
}

/// A well-known game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Preset {
    /// 3×3, three in a row.
    TicTacToe,
    /// 15×15, five or more.
    Gomoku,
    /// 15×15, exactly five.
    GomokuExact,
    /// 6 rows and 7 columns, four, with gravity.
    FourInARow,
    /// 19×19, six or more, two marks a turn.
    Connect6,
    /// 15×15, five, with black's bans.
    Renju,
    /// 15×15, exactly five, opened by swap2.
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

/// A way to begin that makes up for the advantage of moving first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Opening {
    /// The opener places three marks. The other player chooses a side, or places two more and lets
    /// the opener choose.
    Swap2,
}

/// Who may move.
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
    /// When everyone still in the game consents.
    Agreed,
    /// Whenever a player asks.
    Free,
    /// Never.
    Off,
}

/// The time that each seat has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TimeControl {
    /// The time at the start: 1 ms to a week.
    pub initial_ms: u32,
    /// The time gained by finishing a turn: 0 to a week.
    #[serde(default)]
    pub increment_ms: u32,
    /// A limit on each seat's first turn, which is then not charged and earns no increment: 1 ms to
    /// a week.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_turn_ms: Option<u32>,
    /// A limit on every turn, whatever the clock has: 1 ms to a week.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u32>,
}

impl TimeControl {
    /// A clock that starts at `initial_ms`, and gains `increment_ms` a turn.
    pub fn new(initial_ms: u32, increment_ms: u32) -> Self {
        Self { initial_ms, increment_ms, first_turn_ms: None, turn_ms: None }
    }
}
