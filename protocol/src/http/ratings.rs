//! Ratings and leaderboards.

use serde::Serialize;

use crate::{PlayerId, Rules};

/// How strong a player is under one set of rules.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rating {
    /// The estimate.
    pub rating: i32,
    /// How unsure it is.
    pub deviation: u32,
    /// How many games it rests on.
    pub games: u32,
}

/// The best players of one pool.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leaderboard {
    /// Up to 100 whose deviation is 110 or less, the best first.
    pub players: Vec<Leader>,
}

/// A player on a leaderboard.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leader {
    /// Who they are.
    pub player: PlayerId,
    /// Their latest name.
    pub name: String,
    /// How strong they are.
    #[serde(flatten)]
    pub rating: Rating,
}

/// Rules whose games are rated together, whatever their clocks.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pool {
    /// Its name.
    pub pool: String,
    /// The rules that its games share.
    pub rules: Rules,
}

/// One page of the pools in which a game has counted, in the order of their names.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PoolsPage {
    /// The pools.
    pub pools: Vec<Pool>,
    /// The value of `after` that gives the next page; null on the last.
    pub next: Option<String>,
}
