//! What happens in a room. Everyone there gets the same events in the same order.

use serde::{Deserialize, Serialize};

use crate::{
    BotLevel, ClockReading, GameId, OfferKind, PlayerId, Rules, Seat, Seq, Side, Status, Timestamp,
};

/// An event with its number and time in a room's history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RoomEvent {
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
    /// The event's sequence number in its room. Each event's number is one more than the previous event's.
    pub seq: Seq,
    /// When the event happened.
    pub at: Timestamp,
}

impl RoomEvent {
    /// Gives `event` its number and time.
    pub fn new(event: Event, seq: Seq, at: Timestamp) -> Self {
        Self { event, seq, at }
    }
}

/// What happened in a room. A later release may add fields to a variant, so end each pattern with `..`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The room was created. This is always event 1, so clients see it only in the room's history.
    Created {
        /// The rules of every game in the room.
        rules: Rules,
        /// Whether the lobby lists the room.
        public: bool,
    },
    /// Someone took a seat.
    Seated {
        /// The seat taken.
        seat: Seat,
        /// The player's name.
        name: String,
        /// For a computer player, its level.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        bot: Option<BotLevel>,
        /// The player's id, if the player signed in with a credential.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        player: Option<PlayerId>,
        /// Whether the player said in `hello` that it is a program.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        program: bool,
    },
    /// A player no longer occupies a seat. The seat is now free, or is reserved for that player.
    Unseated {
        /// The seat.
        seat: Seat,
        /// Whether the player has only gone offline, and the seat is kept for them.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        reserved: bool,
        /// Whether the seat is reserved for a player who has been challenged, and has yet to join.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        invited: bool,
        /// Whether the seat is free because its player has declined a challenge.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        declined: bool,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// A player lost or regained their connection.
    Presence {
        /// The player's seat.
        seat: Seat,
        /// Whether the player is connected now.
        online: bool,
        /// If the player is offline, how long until others may remove the player from the game or the seat.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        claim_in_ms: Option<u64>,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// A game began on an empty board.
    Started {
        /// 1 for the room's first game, and one more for each rematch.
        game: u32,
        /// The game's status after this event.
        status: Status,
        /// If a player is offline at the start, how long until others may remove that player from the game.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        claim_in_ms: Option<u64>,
        /// The id under which the game will be archived, if it is to be archived.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        game_id: Option<GameId>,
        /// Each seat's side, in seat order. Present only if the rules have an `opening`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sides: Option<Vec<Side>>,
    },
    /// A mark was placed.
    Moved {
        /// Who placed the mark.
        seat: Seat,
        /// The mark's row.
        row: u32,
        /// The mark's column.
        col: u32,
        /// The game's status after this event.
        status: Status,
        /// The side that owns the mark. Present only with an `opening`, where a seat places both sides' marks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<Side>,
    },
    /// A player made an offer, or accepted an offer that other players have yet to accept.
    Offered {
        /// The player's seat.
        seat: Seat,
        /// What is offered.
        what: OfferKind,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// A player declined or withdrew the pending offer.
    Declined {
        /// The player's seat.
        seat: Seat,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// The latest marks were taken back.
    Undone {
        /// How many marks were removed.
        count: usize,
        /// The game's status after this event.
        status: Status,
        /// If the undo reopens an archived game, the id under which the game will be archived again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        game_id: Option<GameId>,
    },
    /// A seat dropped out of the game, for example by resigning or running out of time.
    Retired {
        /// The seat that is out.
        seat: Seat,
        /// Why the seat is out.
        reason: RetireReason,
        /// The game's status after this event.
        status: Status,
    },
    /// The game was drawn without a move: by agreement, at one of the server's limits, or by being aborted.
    DrawAgreed {
        /// The game's status after this event.
        status: Status,
    },
    /// A player sent a chat message.
    Said {
        /// The player's seat.
        seat: Seat,
        /// The chat message, as plain text. Empty if it was erased, or if this client may not read it.
        text: String,
        /// The player's name when the message was sent. Absent from events stored by release 0.1.0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        author: Option<String>,
        /// The player's id, if the player signed in with a credential. Absent from events stored before 0.3.0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        player: Option<PlayerId>,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// A player chose a side, which ends the swap2 opening. Side 2 moves next.
    Chose {
        /// The player's seat.
        seat: Seat,
        /// The game's status after this event.
        status: Status,
        /// Each seat's side from now on, in seat order.
        sides: Vec<Side>,
    },
    /// The room is about to be deleted, and accepts no more joins or moves.
    Closed,
    /// An event type that this release does not know, sent by a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

impl Event {
    /// The game's status after this event, or `None` if this kind of event does not change the status.
    pub fn status(&self) -> Option<&Status> {
        match self {
            Self::Started { status, .. }
            | Self::Moved { status, .. }
            | Self::Undone { status, .. }
            | Self::Retired { status, .. }
            | Self::Chose { status, .. }
            | Self::DrawAgreed { status } => Some(status),
            _ => None,
        }
    }

    /// The event's clock reading. `None` if no timed game is running, or if the event has a `status`.
    pub fn clocks(&self) -> Option<&ClockReading> {
        match self {
            Self::Unseated { clocks, .. }
            | Self::Presence { clocks, .. }
            | Self::Offered { clocks, .. }
            | Self::Declined { clocks, .. }
            | Self::Said { clocks, .. } => {
                (clocks.clocks_ms.is_some() || clocks.turn_ms.is_some()).then_some(clocks)
            }
            _ => None,
        }
    }

    /// The archive id of the game that this event starts or reopens, if the game is to be archived.
    pub fn game_id(&self) -> Option<GameId> {
        match self {
            Self::Started { game_id, .. } | Self::Undone { game_id, .. } => *game_id,
            _ => None,
        }
    }
}

/// Why a seat is out of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RetireReason {
    /// The seat's player resigned or left.
    Resigned,
    /// The seat's time ran out.
    Timeout,
    /// The seat's player was offline for too long, and another player claimed the game.
    Abandoned,
    /// A reason that this release does not know, sent by a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}
