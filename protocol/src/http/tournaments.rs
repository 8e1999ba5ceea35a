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

/// What a tournament was created with, defaults included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentSettings {
    /// The tournament's name.
    pub name: String,
    /// How entrants are paired.
    pub system: PairingSystem,
    /// The rules of every game.
    pub rules: Rules,
    /// The number of pairings in a Swiss; null for a round robin.
    pub rounds: Option<u32>,
    /// 1, or 2 for a second game with the seats swapped.
    pub games_per_pairing: u32,
    /// How long each game waits for its players.
    pub start_within_ms: u32,
    /// The pause after a round's last result.
    pub break_ms: u32,
    /// Whether the tournament is publicly listed, and its rooms are in the lobby.
    pub public: bool,
}

/// Whether a tournament is open, running or finished.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TournamentState {
    /// Taking entries, and waiting for the organiser to start it.
    Open,
    /// Playing its rounds.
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
    /// The organiser's id; null if that is the host, or an erased player.
    pub organiser: Option<PlayerId>,
    /// The settings that the tournament was created with.
    pub settings: TournamentSettings,
    /// The number of entrants.
    pub entrant_count: usize,
    /// The total number of rounds with the current entrants, second games included.
    pub round_count: usize,
    /// During a break, when the next round will be paired.
    pub next_round_at: Option<Timestamp>,
}

/// A whole tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tournament {
    /// The fields that lists of tournaments also have.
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
    /// The entrant's id; null if they are erased.
    pub player: Option<PlayerId>,
    /// The entrant's name, or `Deleted player`.
    pub name: String,
    /// The entrant's rank, from 1. Entrants with equal points and tiebreaks share a rank.
    pub rank: usize,
    /// 1 for each win, and a half for each draw.
    pub points: f64,
    /// Buchholz in a Swiss, and Sonneborn-Berger in a round robin.
    pub tiebreak: f64,
    /// Whether the entrant is left out of later rounds, as with any `status` but `playing`.
    pub withdrawn: bool,
    /// Whether the entrant is still in the tournament, and if not, why.
    pub status: EntrantStatus,
}

/// Whether an entrant is still in a tournament, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum EntrantStatus {
    /// Still in the tournament, or stayed to its end.
    Playing,
    /// Withdrew, or was erased.
    Withdrawn,
    /// Removed by the organiser or the host.
    Removed,
    /// Missed two games in a row.
    Absent,
}

/// One round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentRound {
    /// The entrant who has no opponent in this round.
    pub bye: Option<PlayerId>,
    /// The round's games.
    pub games: Vec<TournamentGame>,
}

/// One game of a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentGame {
    /// The game's room; null if a player had withdrawn.
    pub room: Option<RoomCode>,
    /// The id of the game's record; null if `room` is.
    pub game_id: Option<GameId>,
    /// Who plays, in seat order; null for someone who is erased.
    pub players: [Option<PlayerId>; 2],
    /// Each player's score; null until the game has ended.
    pub points: Option<[f64; 2]>,
}

/// One page of tournaments, newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentsPage {
    /// The tournaments.
    pub tournaments: Vec<TournamentSummary>,
    /// The value of `after` that gives the next page; null on the last.
    pub next: Option<String>,
}
