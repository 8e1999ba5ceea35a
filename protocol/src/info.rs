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
    /// The name that the player's JWT gives them, if it gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl Me {
    /// Creates the `/v1/me` response for `player`.
    pub fn new(player: PlayerId, name: Option<String>) -> Self {
        Self { player, name }
    }
}

/// A server's version, and the settings that a client must know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Info {
    /// The server's release, such as `0.3.0`.
    pub version: String,
    /// Each preset's rules, by its name.
    pub presets: BTreeMap<String, Rules>,
    /// The rules of the page's quick match for each preset, by its name. Send them in `match` to meet people.
    pub quick_rules: BTreeMap<String, Rules>,
    /// Whether players may chat.
    pub chat: bool,
    /// Whether the lobby lists public rooms and seeks.
    pub lobby: bool,
    /// Whether the server has an API key. Without one, nobody can host rooms or moderate.
    pub has_api_key: bool,
    /// Whether taking a seat needs a JWT.
    pub require_jwt: bool,
    /// How long a player must be offline before others may remove the player from the game or the seat.
    pub away_grace_ms: u64,
    /// The most time per turn that is refunded to a player's clock for network delay.
    pub max_lag_ms: u64,
    /// The `applicationServerKey` with which a browser subscribes to Web Push, in base64url. Null only while the
    /// store has failed ever since the server started.
    pub push_key: Option<String>,
    /// The most code points in a name.
    pub max_name: u32,
    /// The most code points in a chat message.
    pub max_chat: u32,
    /// The most marks in a game. A game that reaches this number ends in a draw.
    pub max_marks: u32,
    /// The most code points in a tournament's name.
    pub max_tournament_name: u32,
    /// The maximum number of rows or columns of a board.
    pub max_edge: u32,
    /// The most marks in a start position.
    pub max_start: u32,
    /// A game with more marks than this is archived without its list of moves.
    pub max_recorded_marks: u32,
}
