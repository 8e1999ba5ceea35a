//! Stores players' ratings, and answers queries about them.

use anyhow::Result;
use inarow_protocol::http::{Leader, Pool, Uncounted};
use inarow_protocol::{GameId, PlayerId, Rules, Timestamp};
use rusqlite::Row;
use serde::{Deserialize, Serialize};
use skillratings::glicko2::Glicko2Rating;

use super::{IndexTransaction, PublicName, checked_json, read_json};
use crate::league::model::fair_play::LIMIT_PERIOD;
use crate::league::model::glicko::Rating;
use crate::league::model::pools::pool_name;

const LEADERBOARD_SIZE: usize = 100;
const LIMIT_PERIOD_MS: u64 = LIMIT_PERIOD.as_millis() as u64;

/// What a rated game did to its players' ratings.
#[derive(Serialize, Deserialize)]
pub(crate) struct RatingChanges {
    pub(crate) pool: String,
    pub(crate) seats: Vec<RatingChange>,
}

/// One seat's rounded rating before and after a rated game.
#[derive(Serialize, Deserialize)]
pub(crate) struct RatingChange {
    pub(crate) before: i32,
    pub(crate) after: i32,
    pub(crate) uncounted: Option<Uncounted>,
}

impl RatingChanges {
    pub(crate) fn counted_for_anyone(&self) -> bool {
        self.seats.iter().any(|seat| seat.uncounted.is_none())
    }
}

fn read_rating(row: &Row<'_>) -> Result<Rating> {
    let (bits, games, at): ([u64; 3], _, _) = read_json(row, 6)?;
    let [rating, deviation, volatility] = bits.map(f64::from_bits);
    Ok(Rating { glicko: Glicko2Rating { rating, deviation, volatility }, games, at })
}

impl IndexTransaction<'_> {
    /// Counts two guests' counted games within the limit's period of `at`. Later games are included, because
    /// games can reach the ledger out of order.
    pub(super) fn guest_games_near(&self, pair: &str, at: Timestamp) -> Result<u32> {
        const SQL: &str =
            "SELECT count(*) FROM guest_games WHERE pair = ?1 AND at > ?2 - ?3 AND at < ?2 + ?3";
        Ok(self.select_values(SQL, (pair, at.0, LIMIT_PERIOD_MS))?.pop().unwrap_or_default())
    }

    /// Returns how many walkouts are held against a player at steady time `now`, and the time of the latest.
    pub(crate) fn recent_walkouts(
        &self,
        player: &PlayerId,
        now: Timestamp,
    ) -> Result<(u32, Timestamp)> {
        const SQL: &str =
            "SELECT count(*), ifnull(max(at), 0) FROM walkouts WHERE player_key = ? AND at > ? - ?";
        let params = (self.player_key_of(player)?, now.0, LIMIT_PERIOD_MS);
        let mut rows = self.select(SQL, params, |row| Ok((row.get(0)?, Timestamp(row.get(1)?))))?;
        Ok(rows.pop().unwrap_or_default())
    }

    pub(super) fn save_rating(&self, player_key: &str, pool: &str, rating: Rating) -> Result<()> {
        let Rating { glicko: Glicko2Rating { rating, deviation, volatility }, games, at } = rating;
        let exact = checked_json(&([rating, deviation, volatility].map(f64::to_bits), games, at))?;
        let row = (player_key, pool, rating, deviation, games, at.0, exact);
        self.execute("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    }

    pub(super) fn pool_rating(&self, player_key: &str, pool: &str) -> Result<Option<Rating>> {
        let sql = "SELECT * FROM ratings WHERE player_key = ? AND pool = ?";
        Ok(self.select(sql, [player_key, pool], read_rating)?.pop())
    }

    /// Returns the rating, in the pool of `rules`, of the player whose id hash is `digest`.
    pub(crate) fn rating_under(&self, rules: &Rules, digest: &str) -> Result<i32> {
        let known = self.pool_rating(&self.player_key(digest)?, &pool_name(rules))?;
        Ok(known.unwrap_or(Rating::new(Timestamp(0))).rounded())
    }

    /// A player's ratings in up to 100 pools, the most recently played first.
    pub(crate) fn ratings(&self, player: &PlayerId) -> Result<Vec<(String, Rating)>> {
        let sql = "SELECT * FROM ratings WHERE player_key = ? ORDER BY at DESC LIMIT 100";
        self.select(sql, [self.player_key_of(player)?], |row| {
            Ok((row.get("pool")?, read_rating(row)?))
        })
    }

    /// Returns what a rated game did to its players' ratings, once the index has processed the game's result.
    pub(crate) fn rating_changes(&self, id: GameId) -> Result<Option<RatingChanges>> {
        let sql = "SELECT changes FROM rating_changes WHERE id = ?";
        Ok(self.select_json(sql, [id.to_string()])?.pop())
    }

    pub(crate) fn has_pool(&self, pool: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM pools WHERE pool = ?", [pool])
    }

    pub(crate) fn pools(&self, after: &str, count: usize) -> Result<Vec<(String, Pool)>> {
        let sql = "SELECT * FROM pools WHERE pool > ? ORDER BY pool LIMIT ?";
        self.select_rows(sql, (after, count), |row| {
            Ok(Pool { pool: row.get(0)?, rules: read_json(row, 1)? })
        })
    }

    /// Lists a pool's best players, among those who qualify and whom `may_list` accepts.
    pub(crate) fn leaders(
        &self,
        pool: &str,
        now: Timestamp,
        may_list: impl Fn(&PlayerId) -> bool,
    ) -> Result<Vec<Leader>> {
        const SQL: &str = "SELECT * FROM ratings
            WHERE pool = ? AND (deviation < 110.5 OR games >= 20) ORDER BY rating DESC, player_key";
        let mut leaders = Vec::new();
        let mut select = self.0.prepare_cached(SQL)?;
        let mut rows = select.query([pool])?;
        while leaders.len() < LEADERBOARD_SIZE
            && let Some(row) = rows.next()?
        {
            let rating = read_rating(row)?;
            if rating.games_until_listed(now) == 0
                && let Some(PublicName { player, name, .. }) =
                    self.public_name_by_key(row.get_ref("player_key")?.as_str()?)?
                && may_list(&player)
            {
                leaders.push(Leader { player, name, rating: rating.to_response(now) });
            }
        }
        Ok(leaders)
    }
}
