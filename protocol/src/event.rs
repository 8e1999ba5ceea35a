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
    /// The event's number, which is one more than that of the event before.
    pub seq: Seq,
    /// When it happened.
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
    /// The room was opened. This is always `seq` 1, so only a history shows it.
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
        /// The player's id, if they showed a credential.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        player: Option<PlayerId>,
    },
    /// A seat was freed, or reserved.
    Unseated {
        /// The seat.
        seat: Seat,
        /// Whether the player has only gone offline, and the seat is kept for them.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        reserved: bool,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// A player lost or regained their connection.
    Presence {
        /// The player's seat.
        seat: Seat,
        /// Whether they are connected now.
        online: bool,
        /// If they are offline, how long until the seat can be claimed.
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
        /// How the game stands.
        status: Status,
        /// If any player is offline, how long until their seat can be claimed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        claim_in_ms: Option<u64>,
        /// The id of the game's record in the archive, if it will have one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        game_id: Option<GameId>,
        /// If the rules have an opening, each seat's side, in seat order.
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
        /// How the game stands.
        status: Status,
        /// If the rules have an opening, the side that the mark belongs to, whoever placed it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<Side>,
    },
    /// A player made an offer, or consented to one that still needs others.
    Offered {
        /// The player's seat.
        seat: Seat,
        /// What is offered.
        what: OfferKind,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// A player closed the open offer.
    Declined {
        /// The player's seat.
        seat: Seat,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// The latest marks were taken back.
    Undone {
        /// How many marks.
        count: usize,
        /// How the game stands.
        status: Status,
        /// If this reopens an archived game, the id of the game's new record.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        game_id: Option<GameId>,
    },
    /// A seat went out of the game.
    Retired {
        /// The seat that is out.
        seat: Seat,
        /// Why the seat is out.
        reason: RetireReason,
        /// How the game stands.
        status: Status,
    },
    /// The game was drawn without a move: by agreement, or at one of the server's limits.
    DrawAgreed {
        /// How the game stands.
        status: Status,
    },
    /// A player wrote a line of chat.
    Said {
        /// The player's seat.
        seat: Seat,
        /// The line, as plain text.
        text: String,
        /// The player's name at the time. Events that release 0.1.0 stored have none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        author: Option<String>,
        /// The clocks, if a timed game is running.
        #[serde(flatten)]
        clocks: ClockReading,
    },
    /// A player chose a side, which ends the opening. Side 2 moves next.
    Chose {
        /// The player's seat.
        seat: Seat,
        /// How the game stands.
        status: Status,
        /// Each seat's side from now on, in seat order.
        sides: Vec<Side>,
    },
    /// An event from a later release.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

impl Event {
    /// How the game stands after this event, if the event changed that.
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

    /// The clocks of an event that has no status, if a timed game is running.
    pub fn clocks(&self) -> Option<&ClockReading> {
        match self {
            Self::Unseated { clocks, .. }
            | Self::Presence { clocks, .. }
            | Self::Offered { clocks, .. }
            | Self::Declined { clocks, .. }
            | Self::Said { clocks, .. } => clocks.clocks_ms.is_some().then_some(clocks),
            _ => None,
        }
    }

    /// The id of the record of the game that this event starts or reopens, if it will have one.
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
    /// A reason from a later release.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}
