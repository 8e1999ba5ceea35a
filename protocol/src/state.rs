//! A room at one moment: whole for those who join, and in brief for the lobby.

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
    /// The id of that game's record, if it has or will have one. A hosted room has it before the game starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<GameId>,
    /// Whether the host opened the room, for one game between reserved seats.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hosted: bool,
    /// The tournament that the room's game is part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// How that game stands.
    pub status: Status,
    /// The open offer.
    pub offer: Option<Offer>,
    /// The taken seats, in order.
    pub seats: Vec<SeatState>,
    /// Before the first game of a hosted or `wait_for_all` room, the seats kept for players who are offline.
    pub reserved: Vec<Reservation>,
    /// The latest game's players as they were at its start, in seat order.
    pub lineup: Vec<LineupEntry>,
    /// The latest lines of chat, oldest first.
    pub chat: Vec<ChatLine>,
    /// How many marks are on the board.
    pub move_count: usize,
    /// The marks in the order placed. If there are fewer than `move_count`, `moves` messages follow.
    pub moves: Vec<Mark>,
}

impl State {
    /// A room in which nobody has sat yet.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            game: 0,
            game_id: None,
            hosted: false,
            tournament: None,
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
    /// Whether the player is connected. A bot always is.
    pub online: bool,
    /// Whether the player went out of the latest game.
    pub out: bool,
    /// For a computer player, its level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotLevel>,
    /// For a player who is offline, how long until the seat can be claimed, as of the message's `at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim_in_ms: Option<u64>,
    /// How many games the seat's side has won since a seat was last taken; absent if there are none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wins: Option<u32>,
    /// The player's id, if they showed a credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
}

impl SeatState {
    /// The seat of a person who has just taken it.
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
    /// The player's id, if they showed a credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
}

impl Reservation {
    /// A reservation of `seat` for the player called `name`.
    pub fn new(seat: Seat, side: Side, name: String) -> Self {
        Self { seat, side, name, player: None }
    }
}

/// One of a game's players, whoever has their seat now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LineupEntry {
    /// The seat that they played in.
    pub seat: Seat,
    /// The side whose marks they placed.
    pub side: Side,
    /// Their name.
    pub name: String,
    /// For a computer player, its level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotLevel>,
    /// If they went out of the game, why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<RetireReason>,
    /// The player's id, if they showed a credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
}

impl LineupEntry {
    /// A person who is still in the game.
    pub fn new(seat: Seat, side: Side, name: String) -> Self {
        Self { seat, side, name, bot: None, retired: None, player: None }
    }
}

/// An offer that waits for consent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Offer {
    /// What is offered.
    pub what: OfferKind,
    /// Who has consented, the first offerer first.
    pub seats: Vec<Seat>,
}

impl Offer {
    /// An offer that `seat` has just made.
    pub fn new(what: OfferKind, seat: Seat) -> Self {
        Self { what, seats: vec![seat] }
    }
}

/// Something that a player said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChatLine {
    /// The player's seat.
    pub seat: Seat,
    /// Plain text.
    pub text: String,
    /// The writer's name at the time. The server always sends it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
}

impl ChatLine {
    /// A line that the player in `seat` wrote.
    pub fn new(seat: Seat, text: String) -> Self {
        Self { seat, text, author: None }
    }
}

/// A public room, as the lobby shows it.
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
    /// The taken seats, in order.
    pub seats: Vec<SeatState>,
}

impl Listing {
    /// A room in which nobody has sat yet.
    pub fn new(room: RoomCode, rules: Rules) -> Self {
        Self { room, rules, game: 0, playing: false, open: true, seats: Vec::new() }
    }
}

/// One page of the lobby.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LobbyPage {
    /// Public rooms, in the order of their codes.
    pub rooms: Vec<Listing>,
    /// The value of `after` that gives the next page; null on the last.
    pub next: Option<RoomCode>,
}

impl LobbyPage {
    /// A page of `rooms`, with the cursor of the next page.
    pub fn new(rooms: Vec<Listing>, next: Option<RoomCode>) -> Self {
        Self { rooms, next }
    }
}
