//! Ratings and leaderboards.

use serde::Serialize;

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

/// The best players of one rating pool (the games that share the same board rules).
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leaderboard {
    /// Up to 100 players, best first. Only players whose rating deviation is 110 or less are listed.
    pub players: Vec<Leader>,
}

/// A player on a leaderboard.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leader {
    /// The player's id.
    pub player: PlayerId,
    /// The player's latest name.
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
