//! The WebSocket messages: requests, events and replies, and the id that links a request to its answer.

use serde::{Deserialize, Serialize};

use crate::{ChatLine, LineupEntry, Reservation, SeatState};
use crate::{Mark, PlayerId, Refusal, RoomCode, RoomEvent, Seat, Seq, State, Timestamp, Token};

/// A message with its request's id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Envelope<T> {
    /// The message.
    #[serde(flatten)]
    pub body: T,
    /// The request's id, from 0 to 2⁵³−1. The client chooses it, and the server repeats it in the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
}

impl<T> Envelope<T> {
    /// Wraps `body` with a request id. For an answer, `id` is the id of the request being answered.
    pub fn new(body: T, id: Option<u64>) -> Self {
        Self { body, id }
    }
}

/// Anything that the server sends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum ServerMessage {
    /// A message that is sent to one connection only.
    Reply(Reply),
    /// An event, which is sent to everyone in the room.
    Event(RoomEvent),
    /// A message type that this release does not know, sent by a newer server.
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown {},
}

/// What the server sends to one connection alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// The connection has joined a room, and will receive every event after `seq`.
    Joined {
        /// The room's code.
        room: RoomCode,
        /// The seat that the connection holds; null for a spectator.
        seat: Option<Seat>,
        /// The secret with which the player can return to the seat; null for a spectator.
        token: Option<Token>,
        /// The sequence number of the last event that `state` includes.
        seq: Seq,
        /// The server's time.
        at: Timestamp,
        /// The room's state. Null if the client resumed with `since`, and so gets only the missed events.
        state: Option<Box<State>>,
        /// The time of event `seq`, present only with `state`. Send it as `since_at` when resuming.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        since_at: Option<Timestamp>,
    },
    /// More marks of a large game, whose marks did not all fit in the `joined` message.
    Moves {
        /// The next marks, in the order placed.
        moves: Vec<Mark>,
    },
    /// A player was erased or renamed. Each field except `at` replaces the same field of the client's room state.
    Redacted {
        /// The server's time.
        at: Timestamp,
        /// The taken seats.
        seats: Vec<SeatState>,
        /// The seats that are kept for players who are offline.
        reserved: Vec<Reservation>,
        /// The latest game's players.
        lineup: Vec<LineupEntry>,
        /// The latest chat messages.
        chat: Vec<ChatLine>,
    },
    /// The connection has left its room.
    Left,
    /// The answer to `ping`.
    Pong {
        /// The server's time.
        at: Timestamp,
    },
    /// The request was refused.
    Error(Refusal),
    /// The answer to `clocks`.
    Clocks {
        /// The server's time.
        at: Timestamp,
        /// Each seat's time left as of `at`; null if the room has no clocks yet.
        clocks_ms: Option<Vec<u64>>,
        /// The time left for the current turn, if the turn has a time limit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        turn_ms: Option<u64>,
        /// The seat whose clock is counting down.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        running: Option<Seat>,
        /// Whether the clocks and `turn_ms` are paused.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        paused: bool,
        /// Each seat's `claim_in_ms` as of `at`, or null if it has none. Omitted if no seat has one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        claim_in_ms: Vec<Option<u64>>,
    },
    /// The answer to `subscribe`. The lists follow.
    Subscribed,
    /// The answer to `hello`.
    Welcome {
        /// The player that the credential identifies; null if `hello` had no credential.
        player: Option<PlayerId>,
    },
}
