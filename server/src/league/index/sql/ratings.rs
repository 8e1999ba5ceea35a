//! Updates players' ratings after each rated game, and answers queries about ratings.

use anyhow::Result;
use inarow_protocol::http::{Leader, Pool, Uncounted};
use inarow_protocol::{GameId, PlayerId, Rules, Timestamp};
use rusqlite::Row;
use serde::{Deserialize, Serialize};
use skillratings::glicko2::Glicko2Rating;

use super::{IndexTransaction, PublicName, checked_json, read_json};
use crate::league::model::facts::Game;
use crate::league::model::fair_play::{LIMIT_PERIOD, walked_out, why_uncounted};
use crate::league::model::glicko::{Rating, long_pool_name, pool_name, rate};
use crate::table::Outcome;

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
    /// Updates the players' ratings after a rated game.
    pub(super) fn rate(&self, game: &Game, outcome: &Outcome) -> Result<()> {
        let pool = self.pool_of(game)?;
        let (mut owners, mut before) = (Vec::new(), Vec::new());
        for digest in &game.digests {
            // A player who was erased during the game counts as a new player, and their new rating is not saved.
            let owner = match digest {
                Some(digest) if !self.is_erased_since(digest, game.at)? => {
                    Some(self.player_key(digest)?)
                }
                _ => None,
            };
            let known = owner.as_ref().map(|it| self.pool_rating(it, &pool)).transpose()?.flatten();
            before.push(known.unwrap_or(Rating::new(outcome.ended_at)));
            owners.push(owner);
        }

        let guest_pair = game.guest_pair();
        let count_games = |pair| self.guest_games_near(pair, outcome.ended_at);
        let guest_games = guest_pair.as_deref().map(count_games).transpose()?;
        let ratings = before.iter().zip(rate(&before, &game.rules, outcome));
        let mut changes = RatingChanges { pool, seats: Vec::new() };
        for ((seat, owner), (&before, rated)) in game.rules.seats().zip(owners).zip(ratings) {
            let uncounted = why_uncounted(seat, outcome, guest_games);
            let after = if uncounted.is_none() { rated } else { before };
            changes.seats.push(RatingChange {
                before: before.rounded(),
                after: after.rounded(),
                uncounted,
            });
            let Some(player_key) = owner else { continue };
            if uncounted.is_none() {
                self.save_rating(&player_key, &changes.pool, after)?;
            } else if game.is_rated_match() && walked_out(seat, outcome) {
                let row = (player_key, outcome.steady_end().0);
                self.execute("INSERT INTO walkouts VALUES (?, ?)", row)?;
            }
        }

        if changes.counted_for_anyone() {
            let rules = checked_json(&game.rules.on_the_board())?;
            self.execute("INSERT OR IGNORE INTO pools VALUES (?, ?)", [&changes.pool, &rules])?;
            if let Some(pair) = guest_pair {
                self.execute("INSERT INTO guest_games VALUES (?, ?)", (pair, outcome.ended_at.0))?;
            }
        }
        let row = [game.id.to_string(), checked_json(&changes)?];
        self.execute("REPLACE INTO rating_changes VALUES (?, ?)", row)
    }

    /// Names a game's rating pool. If two layouts of teams have the same name, the one used first keeps it.
    fn pool_of(&self, game: &Game) -> Result<String> {
        let name = pool_name(&game.rules);
        let in_use: Option<Rules> =
            self.select_json("SELECT rules FROM pools WHERE pool = ?", [&name])?.pop();
        let is_taken = in_use.is_some_and(|rules| rules != game.rules.on_the_board());
        // Release 0.2.0 let such layouts share a pool, and its games must keep their ratings.
        Ok(if is_taken && game.rating_context.is_some() {
            long_pool_name(&game.rules)
        } else {
            name
        })
    }

    /// Counts two guests' counted games within the limit's period of `at`. Later games are included, because
    /// games can reach the ledger out of order.
    fn guest_games_near(&self, pair: &str, at: Timestamp) -> Result<u32> {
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

    fn save_rating(&self, player_key: &str, pool: &str, rating: Rating) -> Result<()> {
        let Rating { glicko: Glicko2Rating { rating, deviation, volatility }, games, at } = rating;
        let exact = checked_json(&([rating, deviation, volatility].map(f64::to_bits), games, at))?;
        let row = (player_key, pool, rating, deviation, games, at.0, exact);
        self.execute("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    }

    fn pool_rating(&self, player_key: &str, pool: &str) -> Result<Option<Rating>> {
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
