//! What a server says of itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Rules;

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
    /// The most that a turn is let off for its player's network delay.
    pub max_lag_ms: u64,
    /// The most code points in a name.
    pub max_name: u32,
    /// The most code points in a line of chat.
    pub max_chat: u32,
    /// The number of marks at which a game is drawn.
    pub max_marks: u32,
}
