//! What a server reports about itself, and about the caller.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{PlayerId, Rules};

/// The player that a request's credential belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Me {
    /// The player's id.
    pub player: PlayerId,
}

impl Me {
    /// The answer for a credential of `player`.
    pub fn new(player: PlayerId) -> Self {
        Self { player }
    }
}

/// A server's version, and the settings that a client must know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Info {
    /// The server's release, such as `0.2.0`.
    pub version: String,
    /// Each preset's rules, by its name.
    pub presets: BTreeMap<String, Rules>,
    /// Whether players may chat.
    pub chat: bool,
    /// Whether the lobby lists public rooms.
    pub lobby: bool,
    /// Whether taking a seat needs a JWT.
    pub require_jwt: bool,
    /// How long a player must be offline before others may claim the game or free the seat.
    pub away_grace_ms: u64,
    /// The most time that a turn gets back for its player's network delay.
    pub max_lag_ms: u64,
    /// The most code points in a name.
    pub max_name: u32,
    /// The most code points in a line of chat.
    pub max_chat: u32,
    /// The number of marks at which a game is drawn.
    pub max_marks: u32,
    /// The most code points in a tournament's name.
    pub max_tournament_name: u32,
    /// The most rows, or columns, of a board.
    pub max_edge: u32,
    /// The most marks in a start position.
    pub max_start: u32,
    /// The most marks of a game whose record has its moves.
    pub max_recorded_marks: u32,
}
