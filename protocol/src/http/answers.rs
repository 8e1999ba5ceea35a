//! What the routes answer.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Ban, Rating};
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
    /// The last event that `state` includes.
    pub seq: Seq,
    /// The server's time.
    pub at: Timestamp,
    /// The room.
    pub state: State,
}

/// A room that the host has opened.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HostedRoom {
    /// The room's code.
    pub room: RoomCode,
    /// The id that its game's record will have.
    pub game_id: GameId,
    /// Every seat, in order.
    pub seats: Vec<SeatToken>,
}

/// The way into one seat of a hosted room.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SeatToken {
    /// Which seat.
    pub seat: Seat,
    /// The secret that takes it; null for a bot.
    pub token: Option<Token>,
}

/// A game that has ended.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameRecord {
    /// Its name in the archive; null for a game that is not archived.
    pub id: Option<GameId>,
    /// Its rules.
    pub rules: Rules,
    /// Who played, in seat order.
    pub players: Vec<RecordedPlayer>,
    /// How it ended.
    pub status: Status,
    /// The marks in the order placed. Null above 10,000, or if the room went first; left out of a
    /// player's list of games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Option<Vec<Mark>>>,
    /// How many marks were on the board.
    pub move_count: usize,
    /// When it started.
    pub started_at: Timestamp,
    /// When it ended.
    pub ended_at: Timestamp,
    /// The host's label for it. Only the host and its players see this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// Where it was played. Only the host and its players see this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
    /// The tournament that it was part of. Only the host and its players see a private one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    /// For a rated game, the pool of ratings that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<String>,
    /// For a rated game, whether it changed ratings. It did if every seat finished a turn and the game
    /// was not aborted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted: Option<bool>,
    /// Whether an undo has reopened the game, so that this result no longer counts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub taken_back: bool,
    /// If an undo reopened the game, the record of the ending that was taken back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<GameId>,
    /// Only in the feed: the value of `after` that continues just after this record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// The side that had the first mark, or would have. It is for the export formats.
    #[serde(skip)]
    pub black: Option<Side>,
}

/// One of a game's players, as the archive has them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RecordedPlayer {
    /// The seat that they played in.
    pub seat: Seat,
    /// The side whose marks they placed.
    pub side: Side,
    /// Their name, or `Deleted player`.
    pub name: String,
    /// Who they are. Left out for a seat that had no player, and null for one who is erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<Option<PlayerId>>,
    /// For a computer player, its level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotLevel>,
    /// If they went out of the game, why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retired: Option<RetireReason>,
    /// 1 for a win, 0.5 for a draw, and 0 for a loss or for going out. Null in an aborted game, and left
    /// out of one that has not ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Option<f64>>,
    /// In a rated game, their rating before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<i32>,
    /// In a rated game, what it added to that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_change: Option<i32>,
}

impl From<LineupEntry> for RecordedPlayer {
    fn from(LineupEntry { seat, side, name, player, bot, retired }: LineupEntry) -> Self {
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
        }
    }
}

/// One page of records.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GamesPage {
    /// The records.
    pub games: Vec<GameRecord>,
    /// The cursor for the next page. It is null on a player's last page, and never in the feed.
    pub next: Option<String>,
}

/// What anyone may know of a player.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Profile {
    /// Who they are.
    pub player: PlayerId,
    /// The name that they had in their latest game or tournament.
    pub name: String,
    /// Their rating in each pool in which they have one.
    pub ratings: BTreeMap<String, Rating>,
}

/// A room in which a player has a game that has not ended.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerRoom {
    /// The room's code.
    pub room: RoomCode,
    /// The game's rules.
    pub rules: Rules,
    /// Who plays, in seat order.
    pub players: Vec<RecordedPlayer>,
}

/// One page of a player's rooms, newest first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerRoomsPage {
    /// The rooms.
    pub rooms: Vec<PlayerRoom>,
    /// The value of `after` that gives the next page; null on the last.
    pub next: Option<String>,
}

/// A room that is in memory, as the host sees it.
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
    /// Whether it was opened for the lobby.
    pub public: bool,
    /// The taken seats, reserved ones too, in order.
    pub seats: Vec<SeatState>,
    /// The addresses that are connected to it: its players', and then others up to 100 on each node.
    pub addresses: Vec<String>,
}

/// One page of the rooms in memory, in the order of their codes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoomReportsPage {
    /// The rooms.
    pub rooms: Vec<RoomReport>,
    /// The value of `after` that gives the next page; null on the last.
    pub next: Option<RoomCode>,
}

/// One page of bans, oldest first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BansPage {
    /// The bans.
    pub bans: Vec<Ban>,
    /// The value of `after` that gives the next page; null on the last.
    pub next: Option<String>,
}
