//! The response bodies of the tournament routes.

use serde::{Deserialize, Serialize};

use crate::{GameId, PlayerId, RoomCode, Rules, Timestamp, TournamentId};

/// How a tournament pairs its entrants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum PairingSystem {
    /// Each round pairs entrants with similar scores who have not met.
    Swiss,
    /// Everyone meets everyone.
    #[serde(alias = "round_robin")]
    RoundRobin,
}

/// A tournament's settings, with the defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentSettings {
    /// The tournament's name.
    pub name: String,
    /// How entrants are paired.
    pub system: PairingSystem,
    /// The rules of every game.
    pub rules: Rules,
    /// How many rounds a Swiss tournament pairs; null for a round robin.
    pub rounds: Option<u32>,
    /// How many games each pair plays: 1, or 2 with the seats swapped for the second game.
    pub games_per_pairing: u32,
    /// How long each game waits for its players.
    pub start_within_ms: u32,
    /// The pause between a round's last result and the next round.
    pub break_ms: u32,
    /// Whether the tournament is publicly listed, and its rooms are in the lobby.
    pub public: bool,
    /// When the tournament starts by itself; null if it waits for its organiser.
    pub starts_at: Option<Timestamp>,
    /// The earlier tournament whose series this tournament continues.
    pub follows: Option<TournamentId>,
}

/// Whether a tournament is open, running or finished.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TournamentState {
    /// The tournament accepts entries, and waits for its start.
    Open,
    /// The tournament's rounds are being played.
    Running,
    /// All rounds are played, or the organiser ended the tournament.
    Finished,
}

/// A tournament that has just been created.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewTournament {
    /// The tournament's id.
    pub id: TournamentId,
}

/// A tournament, without its standings and rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentSummary {
    /// The tournament's id.
    pub id: TournamentId,
    /// The tournament's name.
    pub name: String,
    /// Whether the tournament is open, running or finished.
    pub state: TournamentState,
    /// A number that rises whenever the tournament changes.
    pub version: u64,
    /// The organiser's player id; null if the API key's holder organises, or the player's data was erased.
    pub organiser: Option<PlayerId>,
    /// The tournament's current settings.
    pub settings: TournamentSettings,
    /// Whether the organiser has paused the tournament, so that no new round is paired.
    pub paused: bool,
    /// Whether a new player could enter now, and would be paired.
    pub accepts_entries: bool,
    /// Whether the tournament is on the public list. One that was created as `public` can leave the list.
    pub listed: bool,
    /// The number of entrants.
    pub entrant_count: usize,
    /// The most rounds that the current entrants will play. A pair's second game counts as a separate round.
    pub round_count: usize,
    /// During the break between rounds, the time at which the next round will be paired.
    pub next_round_at: Option<Timestamp>,
}

/// A whole tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tournament {
    /// The tournament's summary, which is also what lists of tournaments show.
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// Every entrant, the best first.
    pub standings: Vec<Standing>,
    /// The rounds so far.
    pub rounds: Vec<TournamentRound>,
}

/// One entrant's row in the standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Standing {
    /// Who the entrant is.
    #[serde(flatten)]
    pub person: Person,
    /// How the entrant stands.
    #[serde(flatten)]
    pub placing: Placing,
}

/// Who an entrant is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Person {
    /// The entrant's player id; null if the player's data was erased.
    pub player: Option<PlayerId>,
    /// The entrant's name, or `Deleted player` if the player's data was erased.
    pub name: String,
}

/// How an entrant stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Placing {
    /// The entrant's number, by which the rounds refer to the entrant. It is fixed from the start on.
    pub entrant: usize,
    /// The entrant's rank, from 1. Entrants with equal points and tiebreaks share a rank.
    pub rank: usize,
    /// The entrant's points: 1 for each win, and 0.5 for each draw.
    pub points: f64,
    /// The tiebreak score: Buchholz in a Swiss tournament, and Sonneborn-Berger in a round robin.
    pub tiebreak: f64,
    /// Whether the entrant is excluded from later rounds. True whenever `status` is not `playing`.
    pub withdrawn: bool,
    /// Whether the entrant is still in the tournament, and if not, why.
    pub status: EntrantStatus,
}

/// Whether an entrant is still in a tournament, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum EntrantStatus {
    /// The entrant is still in the tournament, or stayed until it finished.
    Playing,
    /// The entrant withdrew, or the entrant's data was erased.
    Withdrawn,
    /// Removed by the organiser or the API key's holder.
    Removed,
    /// The entrant was dropped for missing two games in a row.
    Absent,
}

/// One round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentRound {
    /// The entrant who has no opponent in this round.
    pub bye: Option<PlayerId>,
    /// The number of the entrant who has no opponent, which is kept even if the player's data is erased.
    pub bye_entrant: Option<usize>,
    /// The round's games.
    pub games: Vec<TournamentGame>,
}

/// One game of a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentGame {
    /// Who plays, and where.
    #[serde(flatten)]
    pub pairing: GamePairing,
    /// The two players' ids, in seat order; null for a player whose data was erased.
    pub players: [Option<PlayerId>; 2],
    /// How the game is scored.
    #[serde(flatten)]
    pub result: GameResult,
}

/// Who plays a tournament's game, and where.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GamePairing {
    /// The game's room; null if no room was opened because a player had withdrawn.
    pub room: Option<RoomCode>,
    /// The id of the game's archive record; null if the game has no room.
    pub game_id: Option<GameId>,
    /// The two entrants' numbers, in seat order.
    pub entrants: [usize; 2],
}

/// How a tournament's game is scored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameResult {
    /// Each player's score; null until the game has ended.
    pub points: Option<[f64; 2]>,
    /// Whether the game was decided without being played, because a player missed it or was removed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forfeit: bool,
    /// Whether the organiser set the points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub corrected: bool,
    /// Whether the points count for nobody, because one of the players left a round robin early.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub annulled: bool,
}

/// Tournaments that follow one another, and the sum of their standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Series {
    /// The tournaments' ids, oldest first.
    pub tournaments: Vec<TournamentId>,
    /// Everyone who has played in the series, the best first. Players whose data was erased are left out.
    pub standings: Vec<SeriesStanding>,
}

/// One player's row in the standings of a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SeriesStanding {
    /// The player's id.
    pub player: PlayerId,
    /// The latest name that the organiser gave the player, or else their name in their latest tournament.
    pub name: String,
    /// The player's rank, from 1. Players with equal points share a rank.
    pub rank: usize,
    /// The sum of the player's points.
    pub points: f64,
    /// How many of the tournaments the player has played in.
    pub played: usize,
}

/// One page of tournaments, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentsPage {
    /// The tournaments.
    pub tournaments: Vec<TournamentSummary>,
    /// The `after` parameter with which to request the next page; null on the last page.
    pub next: Option<String>,
}
