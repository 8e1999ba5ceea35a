//! Tournaments, as the routes show them.

use serde::{Deserialize, Serialize};

use crate::{GameId, PlayerId, RoomCode, Rules, Timestamp, TournamentId};

/// How a tournament pairs its entrants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum PairingSystem {
    /// Each round pairs those with the nearest scores who have not met.
    Swiss,
    /// Everyone meets everyone.
    #[serde(alias = "round_robin")]
    RoundRobin,
}

/// What a tournament was created with, defaults included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentSettings {
    /// Its name.
    pub name: String,
    /// How it pairs its entrants.
    pub system: PairingSystem,
    /// The rules of every game.
    pub rules: Rules,
    /// How many times a Swiss is paired; null for a round robin.
    pub rounds: Option<u32>,
    /// 1, or 2 for a second game with the seats swapped.
    pub games_per_pairing: u32,
    /// How long each game waits for its players.
    pub start_within_ms: u32,
    /// The pause after a round's last result.
    pub break_ms: u32,
    /// Whether it is listed, with its games' rooms.
    pub public: bool,
}

/// How far a tournament has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TournamentState {
    /// It takes entries, and waits for its organiser to start it.
    Open,
    /// It is playing its rounds.
    Running,
    /// It has played them all, or its organiser has ended it.
    Finished,
}

/// A tournament that has just been created.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewTournament {
    /// Its id.
    pub id: TournamentId,
}

/// A tournament, without its standings and rounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentSummary {
    /// Its id.
    pub id: TournamentId,
    /// Its name.
    pub name: String,
    /// How far it has come.
    pub state: TournamentState,
    /// A number that rises whenever anything shown of it changes.
    pub version: u64,
    /// Who organises it; null for the host, or someone who is erased.
    pub organiser: Option<PlayerId>,
    /// What it was created with.
    pub settings: TournamentSettings,
    /// How many entrants it has.
    pub entrant_count: usize,
    /// How many rounds it will have with these entrants, second games included.
    pub round_count: usize,
    /// In a break, when the next round is paired.
    pub next_round_at: Option<Timestamp>,
}

/// A whole tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tournament {
    /// What a list shows of it.
    #[serde(flatten)]
    pub summary: TournamentSummary,
    /// Every entrant, the best first.
    pub standings: Vec<Standing>,
    /// The rounds so far.
    pub rounds: Vec<TournamentRound>,
}

/// How one entrant stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Standing {
    /// Who they are; null if they are erased.
    pub player: Option<PlayerId>,
    /// Their name, or `Deleted player`.
    pub name: String,
    /// From 1. Those with equal points and tiebreaks share one.
    pub rank: usize,
    /// 1 for each win, and a half for each draw.
    pub points: f64,
    /// Buchholz in a Swiss, and Sonneborn-Berger in a round robin.
    pub tiebreak: f64,
    /// Whether they are left out of later rounds, which is any `status` but `playing`.
    pub withdrawn: bool,
    /// Whether they are still in the tournament, and if not, why.
    pub status: EntrantStatus,
}

/// Whether an entrant is still in a tournament, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum EntrantStatus {
    /// They are still in, or stayed to the end.
    Playing,
    /// They withdrew, or their account was erased.
    Withdrawn,
    /// The organiser or the host removed them.
    Removed,
    /// They missed two games in a row.
    Absent,
}

/// One round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentRound {
    /// Who has no opponent in it.
    pub bye: Option<PlayerId>,
    /// Its games.
    pub games: Vec<TournamentGame>,
}

/// One game of a round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TournamentGame {
    /// Where it is played; null if a player had withdrawn.
    pub room: Option<RoomCode>,
    /// The id of its record; null with `room`.
    pub game_id: Option<GameId>,
    /// Who plays, in seat order; null for someone who is erased.
    pub players: [Option<PlayerId>; 2],
    /// What each of them scored; null until it has ended.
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
