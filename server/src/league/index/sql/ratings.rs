//! Updates players' ratings after each rated game, and answers queries about ratings.

use anyhow::Result;
use inarow_protocol::http::{Leader, Pool};
use inarow_protocol::{GameId, PlayerId, Timestamp};
use rusqlite::Row;
use skillratings::glicko2::Glicko2Rating;

use super::{IndexTransaction, checked_json, read_json};
use crate::league::model::facts::Game;
use crate::league::model::glicko::{Rating, pool_name, rate};
use crate::table::Outcome;

const LEADERBOARD_SIZE: usize = 100;
/// The highest rating deviation allowed on a leaderboard. Keep it equal to the limit in the SQL index `leaders`.
const MAX_LEADER_DEVIATION: u32 = 110;

fn read_rating(row: &Row<'_>) -> Result<Rating> {
    let (bits, games, at): ([u64; 3], _, _) = read_json(row, 5)?;
    let [rating, deviation, volatility] = bits.map(f64::from_bits);
    Ok(Rating { glicko: Glicko2Rating { rating, deviation, volatility }, games, at })
}

impl IndexTransaction<'_> {
    /// Updates the players' ratings after a rated game.
    pub(super) fn rate(&self, game: &Game, outcome: &Outcome) -> Result<()> {
        let pool = pool_name(&game.rules);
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

        let after = rate(&before, &game.rules, outcome);
        let pairs = before.iter().zip(after.as_ref().unwrap_or(&before));
        let changes =
            Vec::from_iter(pairs.map(|(before, after)| [before.rounded(), after.rounded()]));
        let row = [game.id.to_string(), checked_json(&changes)?];
        self.execute("REPLACE INTO rating_changes VALUES (?, ?)", row)?;
        let Some(after) = after else { return Ok(()) };
        let rules = checked_json(&game.rules.on_the_board())?;
        self.execute("INSERT OR IGNORE INTO pools VALUES (?, ?)", [&pool, &rules])?;
        for (owner, Rating { glicko, games, at }) in owners.into_iter().zip(after) {
            let Some(player_key) = owner else { continue };
            let Glicko2Rating { rating, deviation, volatility } = glicko;
            let exact =
                checked_json(&([rating, deviation, volatility].map(f64::to_bits), games, at))?;
            let row = (player_key, &pool, rating, deviation, at.0, exact);
            self.execute("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    fn pool_rating(&self, player_key: &str, pool: &str) -> Result<Option<Rating>> {
        let sql = "SELECT * FROM ratings WHERE player_key = ? AND pool = ?";
        Ok(self.select(sql, [player_key, pool], read_rating)?.pop())
    }

    /// A player's ratings in up to 100 pools, the most recently played first.
    pub(crate) fn ratings(&self, player: &PlayerId) -> Result<Vec<(String, Rating)>> {
        let sql = "SELECT * FROM ratings WHERE player_key = ? ORDER BY at DESC LIMIT 100";
        self.select(sql, [self.player_key_of(player)?], |row| {
            Ok((row.get("pool")?, read_rating(row)?))
        })
    }

    /// Returns each seat's rating before and after a game. Empty until the index has processed the game's result.
    pub(crate) fn rating_changes(&self, id: GameId) -> Result<Vec<(i32, i32)>> {
        let sql = "SELECT seats FROM rating_changes WHERE id = ?";
        Ok(self.select_json(sql, [id.to_string()])?.pop().unwrap_or_default())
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

    pub(crate) fn leaders(
        &self,
        pool: &str,
        shows_guests: bool,
        now: Timestamp,
    ) -> Result<Vec<Leader>> {
        const SQL: &str = "SELECT * FROM ratings
            WHERE pool = ? AND deviation < 110.5 ORDER BY rating DESC, player_key";
        let mut leaders = Vec::new();
        let mut select = self.0.prepare_cached(SQL)?;
        let mut rows = select.query([pool])?;
        while leaders.len() < LEADERBOARD_SIZE
            && let Some(row) = rows.next()?
        {
            let rating = read_rating(row)?.to_response(now);
            if rating.deviation <= MAX_LEADER_DEVIATION
                && let Some((player, name)) =
                    self.latest_identity(row.get_ref("player_key")?.as_str()?)?
                && (shows_guests || !player.is_guest())
            {
                leaders.push(Leader { player, name, rating });
            }
        }
        Ok(leaders)
    }
}
