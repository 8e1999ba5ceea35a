//! What travels in a frame: a request, an event or a reply, with the id that pairs them up.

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
    /// Chosen by the client, from 0 to 2⁵³−1, and repeated in that request's one answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
}

impl<T> Envelope<T> {
    /// Pairs `body` with the `id` of the request that it is or answers.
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
    /// Sent to one connection.
    Reply(Reply),
    /// Sent to everyone in the room.
    Event(RoomEvent),
    /// A kind of message from a later release.
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown {},
}

/// What the server sends to one connection alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// The connection is in a room, and will get every event after `seq`.
    Joined {
        /// The room's code.
        room: RoomCode,
        /// The seat; null for a spectator.
        seat: Option<Seat>,
        /// The secret that takes the seat back; null for a spectator.
        token: Option<Token>,
        /// The last event that `state` includes.
        seq: Seq,
        /// The server's time.
        at: Timestamp,
        /// The room's state; null if the client resumes from the state that it had at `since`.
        state: Option<Box<State>>,
        /// Beside a `state`, the `at` of event `seq`, to send as `since_at` when resuming.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        since_at: Option<Timestamp>,
    },
    /// More of the marks of the state in `joined`.
    Moves {
        /// The next marks, in the order placed.
        moves: Vec<Mark>,
    },
    /// A player has been erased. Each field but `at` replaces the state's field of the same name.
    Redacted {
        /// The server's time.
        at: Timestamp,
        /// The taken seats.
        seats: Vec<SeatState>,
        /// The seats that are kept for players who are offline.
        reserved: Vec<Reservation>,
        /// The latest game's players.
        lineup: Vec<LineupEntry>,
        /// The latest lines of chat.
        chat: Vec<ChatLine>,
    },
    /// The connection is out of its room.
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
        /// What is left of the limit on the turn, if one runs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        turn_ms: Option<u64>,
        /// The seat whose clock is counting down.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        running: Option<Seat>,
        /// Whether the clocks and `turn_ms` stand still.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        paused: bool,
    },
    /// The answer to `hello`.
    Welcome {
        /// The player whose credential it was; null without a credential.
        player: Option<PlayerId>,
    },
}
