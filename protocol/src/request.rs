//! What clients ask.

use serde::{Deserialize, Serialize};

use crate::{RulesSpec, Seat, Seq, Side, Timestamp, Token};

/// What a client asks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Request {
    /// Opens a room and takes seat 1.
    Create {
        /// The game to play; tic-tac-toe if left out.
        rules: Option<Box<RulesSpec>>,
        /// The player's name.
        name: Option<String>,
        /// Whether the lobby lists the room.
        public: Option<bool>,
    },
    /// Takes the lowest free seat, returns to a seat, or watches.
    Join {
        /// The room's code.
        room: String,
        /// The player's name, for a new seat.
        name: Option<String>,
        /// A secret of 22 to 128 characters that becomes the seat's token. A join that repeats it
        /// returns to that seat.
        key: Option<Token>,
        /// Returns to this token's seat.
        token: Option<Token>,
        /// Whether to watch without taking a seat.
        watch: Option<bool>,
        /// The last `seq` that the client has, to be sent only what it missed.
        since: Option<Seq>,
        /// The `at` of event `since`, by which the server notices if a restore has changed the history.
        #[serde(skip_serializing_if = "Option::is_none")]
        since_at: Option<Timestamp>,
    },
    /// Takes a seat among others who ask for equal rules.
    Match {
        /// The game to play; tic-tac-toe if left out.
        rules: Option<Box<RulesSpec>>,
        /// The player's name.
        name: Option<String>,
    },
    /// Seats a computer player.
    AddBot {
        /// How well the bot plays; `medium` if left out.
        level: Option<BotLevel>,
    },
    /// Places a mark.
    Move {
        /// May be left out under gravity.
        row: Option<i64>,
        /// The column.
        col: i64,
        /// The last `seq` that the client had when it chose the move, which makes resending safe.
        seen: Option<Seq>,
    },
    /// Makes an offer, or consents to the open one.
    Offer {
        /// What is offered.
        what: OfferKind,
        /// The last `seq` that the client had when it chose to offer.
        seen: Option<Seq>,
    },
    /// Closes the open offer.
    Decline,
    /// Goes out of the running game, and keeps the seat.
    Resign,
    /// Puts a seat that has been offline for the away grace out of the running game.
    Claim {
        /// The absent seat.
        seat: Seat,
    },
    /// Outside a running game, frees the seat of a bot or an absent player.
    Unseat {
        /// The seat to free.
        seat: Seat,
    },
    /// Says something to the room.
    Chat {
        /// Plain text.
        text: String,
    },
    /// Leaves the room. A player resigns, frees the seat and voids its token.
    Leave,
    /// Asks for a `pong`.
    Ping,
    /// Asks for the clocks as they stand, with any time that has been excused since the last event.
    Clocks,
    /// Signs the connection in as a player. Send it before entering a room.
    Hello {
        /// A guest's secret or a site's JWT. Without one, the connection is anonymous.
        credential: Option<Token>,
    },
    /// Takes a side, when the status has `choose`.
    Choose {
        /// 1 or 2. Side 2 moves next.
        side: Side,
        /// The last `seq` that the client had when it chose, which makes resending safe.
        seen: Option<Seq>,
    },
}

/// What players can agree to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OfferKind {
    /// Taking back the first offerer's latest mark and all later ones.
    Undo,
    /// Ending the game as a draw.
    Draw,
    /// Starting the next game.
    Rematch,
}

/// How well a computer player plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BotLevel {
    /// A bot that a child can beat.
    Easy,
    /// A bot that takes a win and blocks a loss.
    #[default]
    Medium,
    /// A bot that searches several moves ahead.
    Hard,
}
