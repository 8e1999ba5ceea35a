//! The response bodies of the HTTP routes for rooms, records, players and bans.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Ban, Rating, Uncounted};
use crate::{
    BotLevel, GameId, LineupEntry, Mark, PlayerId, RetireReason, RoomCode, Rules, Seat, SeatState,
    Seq, Side, State, Status, Timestamp, Token, TournamentId,
};

/// A room at one moment, with all its marks.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoomSnapshot {
    /// The room's code.
    pub room: RoomCode,
    /// The sequence number of the last event that `state` includes.
    pub seq: Seq,
    /// The server's time.
    pub at: Timestamp,
    /// The room's state.
    pub state: State,
}

/// A room that was opened with the API key, for a single game with reserved seats.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HostedRoom {
    /// The room's code.
    pub room: RoomCode,
    /// The id under which the room's game will be archived.
    pub game_id: GameId,
    /// Every seat, in order.
    pub seats: Vec<SeatToken>,
}

/// The token for one seat of a room that was opened with the API key.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SeatToken {
    /// The seat's number.
    pub seat: Seat,
    /// The secret with which a player takes the seat; null for a bot.
    pub token: Option<Token>,
}

/// A game that has ended.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameRecord {
    /// The record's id; null for a game that is not archived.
    pub id: Option<GameId>,
    /// The game's rules.
    pub rules: Rules,
    /// Who played, in seat order.
    pub players: Vec<RecordedPlayer>,
    /// How the game ended.
    pub status: Status,
    /// The marks in the order placed. Null if there were over 10,000, or if the room's events were lost
    /// before the game was archived. Omitted in a player's list of games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Option<Vec<Mark>>>,
    /// How many marks were on the board.
    pub move_count: usize,
    /// When the game started.
    pub started_at: Timestamp,
    /// When the game ended.
    pub ended_at: Timestamp,
    /// The label given when the room was opened. Only the API key's holder and the game's players see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// The room in which the game was played. Only the API key's holder and the game's players see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
    /// The game's tournament. A private one is shown only to the API key's holder and the game's players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// For a rated game, the name of its rating pool (the games that share its board rules).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<String>,
    /// For a rated game, whether the game counted towards any player's rating. Each player for whom it did
    /// not has `uncounted`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted: Option<bool>,
    /// Whether an undo has reopened the game, so that this result no longer counts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub taken_back: bool,
    /// If an undo reopened this game after an earlier ending, the id of that earlier ending's record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<GameId>,
    /// The `after` parameter that resumes the `/v1/games` feed after this record. Present only in that feed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// The side that moves first, which export formats call black. Used only for exporting.
    #[serde(skip)]
    pub black: Option<Side>,
}

/// One player in an archived game's record.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RecordedPlayer {
    /// The player's seat.
    pub seat: Seat,
    /// The side whose marks the player placed.
    pub side: Side,
    /// The player's name, or `Deleted player` if the player's data was erased.
    pub name: String,
    /// The player's id. Omitted for a bot or an anonymous player, and null if the player's data was erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<Option<PlayerId>>,
    /// For a computer player, its level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotLevel>,
    /// Why the player left the game early, if they did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retired: Option<RetireReason>,
    /// The player's score: 1 for a win, 0.5 for a draw, and 0 for losing or dropping out. Null if the game
    /// was aborted, and omitted if the game has not ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Option<f64>>,
    /// In a rated game, the player's rating before the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<i32>,
    /// In a rated game, how much the game changed the player's rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_change: Option<i32>,
    /// If a rated game did not count towards this player's rating, the reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncounted: Option<Uncounted>,
}

impl From<LineupEntry> for RecordedPlayer {
    fn from(LineupEntry { seat, side, name, player, bot, retired, .. }: LineupEntry) -> Self {
        Self {
            seat,
            side,
            name,
            player: player.map(Some),
            bot,
            retired,
            score: None,
            rating: None,
            rating_change: None,
            uncounted: None,
        }
    }
}

/// One page of archived games.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GamesPage {
    /// The archived games on this page.
    pub games: Vec<GameRecord>,
    /// The cursor for the next page. Null on the last page of a player's games; never null in `/v1/games`.
    pub next: Option<String>,
}

/// A player's public profile.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Profile {
    /// The player's id.
    pub player: PlayerId,
    /// The player's public name.
    pub name: String,
    /// False while `name` is only a default, such as `Player 1`.
    pub named: bool,
    /// Whether the caller may challenge this player. Present only if the request has a player's credential.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub can_challenge: Option<bool>,
    /// The player's ratings, by the name of the rating pool (the games that share the same board rules).
    pub ratings: BTreeMap<String, Rating>,
    /// For each pool in which the player does not qualify for the leaderboard, the most counted games that the
    /// player still needs. Null for a guest, if the server lists no guests.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub games_until_listed: BTreeMap<String, Option<u32>>,
}

/// A room in which a player has a game that has not ended, or a challenge.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerRoom {
    /// The room's code.
    pub room: RoomCode,
    /// The game's rules.
    pub rules: Rules,
    /// Who plays, in seat order. The sender of a challenge comes first.
    pub players: Vec<RecordedPlayer>,
    /// The game's status as of the room's last event. Omitted if the room cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// In a timed game, the date at which the current turn runs out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_ends_at: Option<Timestamp>,
    /// Whether the player has been challenged to this game, and has yet to join or decline.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub invited: bool,
}

/// One page of a player's rooms, newest first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerRoomsPage {
    /// The rooms.
    pub rooms: Vec<PlayerRoom>,
    /// The `after` parameter with which to request the next page; null on the last page.
    pub next: Option<String>,
}

/// A player whom another player has blocked.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Block {
    /// The blocked player's id.
    pub player: PlayerId,
    /// The blocked player's public name.
    pub name: String,
}

/// One page of a player's blocks, newest first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BlocksPage {
    /// The blocked players.
    pub blocks: Vec<Block>,
    /// The `after` parameter with which to request the next page; null on the last page.
    pub next: Option<String>,
}

/// The admin API's report on a room that is loaded in memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoomReport {
    /// The room's code.
    pub room: RoomCode,
    /// The rules of every game in the room.
    pub rules: Rules,
    /// The number of the latest game; 0 before the first.
    pub game: u32,
    /// Whether a game is running.
    pub playing: bool,
    /// Whether the room was created as a public one.
    pub public: bool,
    /// The seats that are taken or reserved, in order.
    pub seats: Vec<SeatState>,
    /// The IP addresses connected to the room. Each node reports up to 100, preferring players to spectators.
    pub addresses: Vec<String>,
    /// Which of those addresses each connected player has.
    pub seat_addresses: Vec<SeatAddress>,
}

/// The IP address from which a seat's player is connected.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SeatAddress {
    /// The seat's number.
    pub seat: Seat,
    /// The IP address.
    pub address: String,
}

/// One page of the rooms in memory, in the order of their codes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoomReportsPage {
    /// The rooms.
    pub rooms: Vec<RoomReport>,
    /// The `after` parameter with which to request the next page; null on the last page.
    pub next: Option<RoomCode>,
}

/// One page of bans, oldest first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BansPage {
    /// The bans.
    pub bans: Vec<Ban>,
    /// The `after` parameter with which to request the next page; null on the last page.
    pub next: Option<String>,
}
