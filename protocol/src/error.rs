//! The server's errors: refusals of requests, and the codes with which it closes connections.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{RenjuBan, RulesError, Why};

/// Why a request was refused. The request changed nothing, and the connection stays open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// The machine-readable kind of refusal.
    pub code: ErrorCode,
    /// The machine-readable cause, if `code` has several possible causes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<Why>,
    /// A human-readable explanation.
    pub message: String,
    /// The field at fault, such as `col` or `rules.win_length`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// How long to wait before the same request can succeed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// If `code` is `forbidden`, the renju pattern that the move would have made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ban: Option<RenjuBan>,
}

impl Refusal {
    /// A refusal of the request as a whole.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code,
            why: None,
            message: message.into(),
            field: None,
            retry_after_ms: None,
            ban: None,
        }
    }

    /// A refusal of one field; `problem` follows the field's name in the message.
    pub fn of_field(code: ErrorCode, field: &str, problem: impl std::fmt::Display) -> Self {
        Self { field: Some(field.into()), ..Self::new(code, format!("`{field}` {problem}")) }
    }

    /// Sets `why`.
    #[must_use]
    pub fn because(self, why: Why) -> Self {
        Self { why: Some(why), ..self }
    }

    /// Sets how long to wait, rounded up to a millisecond.
    #[must_use]
    pub fn retry_after(self, wait: Duration) -> Self {
        let wait = u64::try_from(wait.as_nanos().div_ceil(1_000_000)).unwrap_or(u64::MAX);
        Self { retry_after_ms: Some(wait), ..self }
    }
}

impl From<RulesError> for Refusal {
    fn from(error: RulesError) -> Self {
        Self::of_field(ErrorCode::BadRules, &format!("rules.{}", error.field), error.problem)
            .because(error.why)
    }
}

/// The kinds of refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The request is malformed, or has an unknown or overlong field.
    BadRequest,
    /// A field inside `rules` is invalid.
    BadRules,
    /// No room has that code.
    NoSuchRoom,
    /// No seat can be taken.
    RoomFull,
    /// The token does not match any seat in the room, or the credential is not valid.
    BadToken,
    /// The connection must leave its room first.
    AlreadyInRoom,
    /// The connection must join a room first.
    NotInRoom,
    /// The connection is a spectator, and the request needs a seat.
    NotAPlayer,
    /// The request is not possible in the room's present state, or not for this caller.
    NotAllowed,
    /// The game has not started, because a seat is empty or the room is waiting for an offline player.
    NotStarted,
    /// The game has changed since the event that the request named in `seen`.
    Stale,
    /// The game is won or drawn.
    GameOver,
    /// It is another seat's turn.
    NotYourTurn,
    /// The cell is off the board.
    OutOfBounds,
    /// The cell is taken, or the column is full.
    Occupied,
    /// The server or the room has reached a limit on size.
    Limit,
    /// Too many requests; see `retry_after_ms`.
    RateLimited,
    /// The store is failing. Nothing was stored.
    Unavailable,
    /// The request has no credential, or its credential is invalid or insufficient.
    Unauthorized,
    /// There is no such game or player.
    NotFound,
    /// The request contradicts an earlier one.
    Conflict,
    /// The renju rules forbid black to mark the cell. The refusal's `ban` names the rule.
    Forbidden,
    /// An error code that this release does not know, sent by a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

/// Why the server closed a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CloseCode {
    /// The API key's holder has banned this player or address. Do not reconnect.
    Banned = 1008,
    /// A message was too large. Do not reconnect.
    TooLarge = 1009,
    /// The room had an internal fault. Reconnect.
    Fault = 1011,
    /// The server is shutting down. Reconnect.
    Restarting = 1012,
    /// A temporary problem: a slow reader, too many connections or a store failure. Reconnect with back-off.
    TryLater = 1013,
    /// A newer connection took the seat over. Do not reconnect.
    TakenOver = 4001,
    /// The room has expired, or the API key's holder has closed it. Do not reconnect.
    Expired = 4002,
}

impl CloseCode {
    /// Whether a client must not reconnect after a close with this code.
    pub fn is_final(code: u16) -> bool {
        [Self::Banned, Self::TooLarge, Self::TakenOver, Self::Expired]
            .map(u16::from)
            .contains(&code)
    }
}

impl From<CloseCode> for u16 {
    fn from(code: CloseCode) -> Self {
        code as Self
    }
}
