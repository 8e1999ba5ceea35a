//! What happens in a room. Everyone there gets the same events in the same order.

use serde::{Deserialize, Serialize};

use crate::{BotLevel, GameId, OfferKind, PlayerId, Rules, Seat, Seq, Side, Status, Timestamp};

/// An event with its number and time in a room's history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RoomEvent {
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
    /// One more than the event before.
    pub seq: Seq,
    /// When it happened.
    pub at: Timestamp,
    /// While a clock runs, an event without a `status` has each seat's time left here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clocks_ms: Option<Vec<u64>>,
    /// While a limit on the turn runs, an event without a `status` has what is left of it here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn_ms: Option<u64>,
    /// On a `presence` that is offline, how long until the seat can be claimed. On `started`, the
    /// same for every seat that is offline, if any is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim_in_ms: Option<u64>,
    /// On `said`, the name that its writer had. Events that release 0.1.0 stored have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// On `unseated`, that the player has only gone offline, and the seat is kept for them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reserved: bool,
    /// On `seated`, who took the seat, if they have said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// On `started`, and on an `undone` that reopens a game: the id of its record, if it will have one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
    /// Under an opening, on `started` and `chose`: each seat's side, in seat order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<Vec<Side>>,
    /// Under an opening, on `moved`: the side that the mark belongs to, whoever placed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
}

impl RoomEvent {
    /// An event with none of the optional fields.
    pub fn new(event: Event, seq: Seq, at: Timestamp) -> Self {
        let (clocks_ms, turn_ms, claim_in_ms, author, reserved, player, game_id, sides, side) =
            Default::default();
        Self {
            event,
            seq,
            at,
            clocks_ms,
            turn_ms,
            claim_in_ms,
            author,
            reserved,
            player,
            game_id,
            sides,
            side,
        }
    }
}

/// What happened in a room.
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
    },
    /// A seat was freed.
    Unseated {
        /// The seat freed.
        seat: Seat,
    },
    /// A player lost or regained their connection.
    Presence {
        /// The player's seat.
        seat: Seat,
        /// Whether they are connected now.
        online: bool,
    },
    /// A game began on an empty board.
    Started {
        /// 1 for the room's first game, and one more for each rematch.
        game: u32,
        /// How the game stands.
        status: Status,
    },
    /// A mark was placed.
    Moved {
        /// Who placed it.
        seat: Seat,
        /// Its row.
        row: u32,
        /// Its column.
        col: u32,
        /// How the game stands.
        status: Status,
    },
    /// A player made an offer, or consented to one that still needs others.
    Offered {
        /// The player's seat.
        seat: Seat,
        /// What is offered.
        what: OfferKind,
    },
    /// A player closed the open offer.
    Declined {
        /// The player's seat.
        seat: Seat,
    },
    /// The latest marks were taken back.
    Undone {
        /// How many.
        count: usize,
        /// How the game stands.
        status: Status,
    },
    /// A seat went out of the game.
    Retired {
        /// The seat that is out.
        seat: Seat,
        /// Why it is out.
        reason: RetireReason,
        /// How the game stands.
        status: Status,
    },
    /// The game was drawn without a move: by agreement, or at one of the server's limits.
    DrawAgreed {
        /// How the game stands.
        status: Status,
    },
    /// A player said something.
    Said {
        /// The player's seat.
        seat: Seat,
        /// Plain text.
        text: String,
    },
    /// A player chose a side, which ends the opening. Side 2 moves next.
    Chose {
        /// The player's seat.
        seat: Seat,
        /// How the game stands.
        status: Status,
    },
    /// An event from a later release.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

impl Event {
    /// How the game stands after this event, if the event changed it.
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

    #[doc(hidden)]
    pub fn status_mut(&mut self) -> Option<&mut Status> {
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
}

/// Why a seat is out of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RetireReason {
    /// Its player resigned or left.
    Resigned,
    /// Its time ran out.
    Timeout,
    /// Its player was away, and another claimed it.
    Abandoned,
    /// A reason from a later release.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}
