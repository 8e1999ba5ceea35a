//! The lists that a WebSocket gets after `subscribe`. Their items are those of the HTTP routes.

use serde::Serialize;

use super::{PlayerRoom, TournamentSummary};
use crate::Listing;

/// A list that the connection has subscribed to. It replaces the previous list of the same type.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum LiveList<'a> {
    /// What anyone can join or watch.
    Lobby {
        /// The listed rooms that have a person online: seeks first, then other open rooms, then the rest.
        rooms: &'a [Listing],
        /// Whether more such rooms exist than fit here.
        more: bool,
        /// The newest public tournaments.
        tournaments: &'a [TournamentSummary],
    },
    /// What the connection's player is in.
    Mine {
        /// The player's unfinished games and challenges, newest first.
        rooms: &'a [PlayerRoom],
        /// The player's unfinished tournaments and newest finished ones, newest first.
        tournaments: &'a [TournamentSummary],
    },
}
