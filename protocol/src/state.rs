//! Snapshots of a room: the full state for clients that join, and a summary for the lobby.

use serde::{Deserialize, Serialize};

use crate::{
    BotLevel, GameId, Mark, OfferKind, Phase, PlayerId, RetireReason, RoomCode, Rules, Seat, Side,
    Status, TournamentId,
};

/// Everything that a client needs to show a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct State {
    /// The rules of every game in the room.
    pub rules: Rules,
    /// The number of the latest game; 0 before the first.
    pub game: u32,
    /// The id of the latest game's archive record, if any. In a hosted room it is set before the game starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
    /// Whether the room was opened with the API key, for a single game with reserved seats.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hosted: bool,
    /// The tournament that the room's game is part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// Until a hosted room's game starts, the time from the message's `at` until the deadline for arriving.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_in_ms: Option<u64>,
    /// The status of the latest game.
    pub status: Status,
    /// The pending offer of an undo, a draw or a rematch, if any.
    pub offer: Option<Offer>,
    /// The taken seats, in order.
    pub seats: Vec<SeatState>,
    /// Before the first game, the seats reserved for challenged players, and for offline ones that it waits for.
    pub reserved: Vec<Reservation>,
    /// The latest game's players as they were at its start, in seat order.
    pub lineup: Vec<LineupEntry>,
    /// The latest chat messages that this client may read, oldest first.
    pub chat: Vec<ChatLine>,
    /// How many marks are on the board.
    pub move_count: usize,
    /// The marks in the order placed. If there are fewer than `move_count`, `moves` messages bring the rest.
    pub moves: Vec<Mark>,
}

impl State {
    /// Describes a new room, in which all seats are empty.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            game: 0,
            game_id: None,
            hosted: false,
            tournament: None,
            start_in_ms: None,
            status: Status::new(Phase::Waiting, None),
            offer: None,
            seats: Vec::new(),
            reserved: Vec::new(),
            lineup: Vec::new(),
            chat: Vec::new(),
            move_count: 0,
            moves: Vec::new(),
        }
    }
}

/// A taken seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SeatState {
    /// The seat's number.
    pub seat: Seat,
    /// The side that the seat plays for.
    pub side: Side,
    /// The player's name.
    pub name: String,
    /// Whether the player is connected. Always true for a bot.
    pub online: bool,
    /// Whether the player is out of the latest game, for example by resigning or running out of time.
    pub out: bool,
    /// For a computer player, its level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotLevel>,
    /// For an offline player, the time from the message's `at` until others may remove the player.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim_in_ms: Option<u64>,
    /// How many games this seat's side has won since anyone last took a seat in the room; absent if zero.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wins: Option<u32>,
    /// The player's id, if the player signed in with a credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// Whether the player said in `hello` that it is a program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
}

impl SeatState {
    /// Creates the state of a seat that a human player has just taken.
    pub fn new(seat: Seat, side: Side, name: String) -> Self {
        Self {
            seat,
            side,
            name,
            online: true,
            out: false,
            bot: None,
            claim_in_ms: None,
            wins: None,
            player: None,
            program: false,
        }
    }
}

/// A seat that is kept for a player who is offline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reservation {
    /// The seat's number.
    pub seat: Seat,
    /// The side that the seat plays for.
    pub side: Side,
    /// The player's name.
    pub name: String,
    /// The player's id, if the player signed in with a credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// Whether the player said in `hello` that it is a program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
    /// Whether the player has been challenged, and has yet to join.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub invited: bool,
}

impl Reservation {
    /// A reservation of `seat` for the player called `name`.
    pub fn new(seat: Seat, side: Side, name: String) -> Self {
        Self { seat, side, name, player: None, program: false, invited: false }
    }
}

/// A player of a game. The entry is kept even if someone else takes the seat later.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LineupEntry {
    /// The seat that the player had in the game.
    pub seat: Seat,
    /// The side that the player played for.
    pub side: Side,
    /// The player's name.
    pub name: String,
    /// For a computer player, its level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotLevel>,
    /// Why the player dropped out of the game, if that happened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<RetireReason>,
    /// The player's id, if the player signed in with a credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// Whether the player said in `hello` that it is a program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub program: bool,
}

impl LineupEntry {
    /// Creates the entry for a human player who is still in the game.
    pub fn new(seat: Seat, side: Side, name: String) -> Self {
        Self { seat, side, name, bot: None, retired: None, player: None, program: false }
    }
}

/// An offer of an undo, a draw or a rematch that other players have yet to accept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Offer {
    /// What is offered.
    pub what: OfferKind,
    /// The seats that have accepted the offer, starting with the seat that made it.
    pub seats: Vec<Seat>,
}

impl Offer {
    /// An offer that `seat` has just made.
    pub fn new(what: OfferKind, seat: Seat) -> Self {
        Self { what, seats: vec![seat] }
    }
}

/// A chat message from a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChatLine {
    /// The player's seat.
    pub seat: Seat,
    /// The chat message, as plain text.
    pub text: String,
    /// The player's name when the message was written. The server always includes this field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The player's id, if the player signed in with a credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
}

impl ChatLine {
    /// Creates a chat message from the player in `seat`.
    pub fn new(seat: Seat, text: String) -> Self {
        Self { seat, text, author: None, player: None }
    }
}

/// A public room or a seek, as the lobby shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Listing {
    /// The room's code.
    pub room: RoomCode,
    /// The rules of every game in the room.
    pub rules: Rules,
    /// The number of the latest game; 0 before the first.
    pub game: u32,
    /// Whether a game is running.
    pub playing: bool,
    /// Whether a newcomer can take a seat.
    pub open: bool,
    /// Whether matchmaking is filling the room. A seek is listed only until its game starts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub seek: bool,
    /// The taken seats, in order.
    pub seats: Vec<SeatState>,
}

impl Listing {
    /// Describes a new room, in which all seats are empty.
    pub fn new(room: RoomCode, rules: Rules) -> Self {
        Self { room, rules, game: 0, playing: false, open: true, seek: false, seats: Vec::new() }
    }
}

/// One page of the lobby.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LobbyPage {
    /// Public rooms and seeks, in the order of their codes.
    pub rooms: Vec<Listing>,
    /// The `after` parameter with which to request the next page; null on the last page.
    pub next: Option<RoomCode>,
}

impl LobbyPage {
    /// A page of `rooms`, with the cursor of the next page.
    pub fn new(rooms: Vec<Listing>, next: Option<RoomCode>) -> Self {
        Self { rooms, next }
    }
}
