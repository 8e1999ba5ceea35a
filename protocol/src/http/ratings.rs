//! Ratings and leaderboards.

use serde::{Deserialize, Serialize};

use crate::{PlayerId, Rules};

/// How strong a player is under one set of rules.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rating {
    /// The Glicko-2 rating.
    pub rating: i32,
    /// The rating's uncertainty.
    pub deviation: u32,
    /// How many games have counted towards the rating.
    pub games: u32,
}

/// Why a rated game did not count towards a player's rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Uncounted {
    /// Some seat never finished a turn.
    Unplayed,
    /// The game was aborted.
    Aborted,
    /// The game was between two guests, and the opponent resigned within the first four marks.
    QuickResignation,
    /// The game was between two guests, and 30 of their games had counted in the 24 hours before.
    DailyLimit,
}

/// The best players of one rating pool (the games that share the same board rules).
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leaderboard {
    /// Up to 100 players, best first. A player needs 20 counted games, or a rating deviation of 110 or less.
    /// Banned players are left out.
    pub players: Vec<Leader>,
}

/// A player on a leaderboard.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leader {
    /// The player's id.
    pub player: PlayerId,
    /// The player's public name.
    pub name: String,
    /// The player's rating in this pool.
    #[serde(flatten)]
    pub rating: Rating,
}

/// A rating pool: the games that have the same board rules, regardless of their time controls.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pool {
    /// The pool's name.
    pub pool: String,
    /// The rules that the pool's games share.
    pub rules: Rules,
}

/// One page of rating pools, sorted by name. A pool is listed once a game has changed its ratings.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PoolsPage {
    /// The pools.
    pub pools: Vec<Pool>,
    /// The `after` parameter with which to request the next page; null on the last page.
    pub next: Option<String>,
}
