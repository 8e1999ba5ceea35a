//! Updates players' ratings after each rated game. A rating is read and written once for a whole batch.

use std::collections::hash_map::Entry;

use anyhow::Result;
use foldhash::HashMap;
use inarow_protocol::Rules;

use super::ratings::{RatingChange, RatingChanges};
use super::{IndexTransaction, checked_json};
use crate::league::model::facts::Game;
use crate::league::model::fair_play::{walked_out, why_uncounted};
use crate::league::model::glicko::{Rating, rate};
use crate::league::model::pools::{long_pool_name, pool_name};
use crate::table::Outcome;

pub(super) struct RatingBatch<'a> {
    tx: &'a IndexTransaction<'a>,
    /// The rules of the pools that have been looked up, or `None` for a pool in which no game has counted.
    pools: HashMap<String, Option<Rules>>,
    /// The ratings that have changed, by player key and pool.
    ratings: HashMap<(String, String), Rating>,
    /// The new rows of `rating_changes`.
    changes: Vec<[String; 2]>,
}

impl<'a> RatingBatch<'a> {
    pub(super) fn new(tx: &'a IndexTransaction<'a>) -> Self {
        Self { tx, pools: HashMap::default(), ratings: HashMap::default(), changes: Vec::new() }
    }

    /// Updates the players' ratings after a rated game.
    pub(super) fn rate(&mut self, game: &Game, outcome: &Outcome) -> Result<()> {
        let tx = self.tx;
        let pool = self.pool_of(game)?;
        let (mut keys, mut before) = (Vec::new(), Vec::new());
        for digest in &game.digests {
            // A player who was erased during the game counts as a new player, and their new rating is not saved.
            let owner = digest.as_ref().map_or(Ok(None), |it| tx.player_key_since(it, game.at))?;
            let key = owner.map(|player_key| (player_key, pool.clone()));
            let known = key.as_ref().map_or(Ok(None), |key| self.rating(key))?;
            before.push(known.unwrap_or(Rating::new(outcome.ended_at)));
            keys.push(key);
        }

        let guest_pair = game.guest_pair();
        let count_games = |pair| tx.guest_games_near(pair, outcome.ended_at);
        let guest_games = guest_pair.as_deref().map(count_games).transpose()?;
        let ratings = before.iter().zip(rate(&before, &game.rules, outcome));
        let mut changes = RatingChanges { pool, seats: Vec::new() };
        for ((seat, key), (&before, rated)) in game.rules.seats().zip(keys).zip(ratings) {
            let uncounted = why_uncounted(seat, outcome, guest_games);
            let after = if uncounted.is_none() { rated } else { before };
            changes.seats.push(RatingChange {
                before: before.rounded(),
                after: after.rounded(),
                uncounted,
            });
            let Some(key) = key else { continue };
            if uncounted.is_none() {
                self.ratings.insert(key, after);
            } else if game.is_rated_match() && walked_out(seat, outcome) {
                tx.execute("INSERT INTO walkouts VALUES (?, ?)", (key.0, outcome.steady_end().0))?;
            }
        }

        if changes.counted_for_anyone() {
            if let unused @ None = self.rules_of(&changes.pool)? {
                let rules = checked_json(unused.insert(game.rules.on_the_board()))?;
                tx.execute("INSERT INTO pools VALUES (?, ?)", [&changes.pool, &rules])?;
            }
            if let Some(pair) = guest_pair {
                tx.execute("INSERT INTO guest_games VALUES (?, ?)", (pair, outcome.ended_at.0))?;
            }
        }
        self.changes.push([game.id.to_string(), checked_json(&changes)?]);
        Ok(())
    }

    fn rating(&self, key @ (player_key, pool): &(String, String)) -> Result<Option<Rating>> {
        let changed = self.ratings.get(key);
        changed.map_or_else(|| self.tx.pool_rating(player_key, pool), |rating| Ok(Some(*rating)))
    }

    fn rules_of(&mut self, pool: &str) -> Result<&mut Option<Rules>> {
        Ok(match self.pools.entry(pool.into()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let sql = "SELECT rules FROM pools WHERE pool = ?";
                entry.insert(self.tx.select_json(sql, [pool])?.pop())
            }
        })
    }

    /// Names a game's rating pool. If two layouts of teams have the same name, the one used first keeps it.
    fn pool_of(&mut self, game: &Game) -> Result<String> {
        let name = pool_name(&game.rules);
        let in_use = self.rules_of(&name)?.as_ref();
        let is_taken = in_use.is_some_and(|rules| *rules != game.rules.on_the_board());
        // Release 0.2.0 let such layouts share a pool, and its games must keep their ratings.
        Ok(if is_taken && game.rating_context.is_some() {
            long_pool_name(&game.rules)
        } else {
            name
        })
    }

    pub(super) fn rows_held(&self) -> usize {
        self.pools.len() + self.ratings.len() + self.changes.len()
    }

    pub(super) fn save(mut self) -> Result<()> {
        let mut ratings = Vec::from_iter(&self.ratings);
        ratings.sort_unstable_by_key(|(key, _)| *key);
        for ((player_key, pool), rating) in ratings {
            self.tx.save_rating(player_key, pool, *rating)?;
        }
        self.changes.sort_by(|[one, _], [other, _]| one.cmp(other));
        self.tx.execute_each("REPLACE INTO rating_changes VALUES (?, ?)", self.changes)
    }
}
