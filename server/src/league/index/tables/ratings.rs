//! Ratings in the index: changing them by a record, and reading them.

use anyhow::Result;
use inarow_protocol::http::Leader;
use inarow_protocol::{GameId, PlayerId, Rules, Timestamp};
use rusqlite::Row;
use skillratings::glicko2::Glicko2Rating;

use super::{Tables, checked_json, json_in};
use crate::league::model::facts::Game;
use crate::league::model::glicko::{Rating, pool_name, rate};
use crate::table::Outcome;

const LEADERS: usize = 100;
/// The index `leaders` holds those who had no more than this after their last game.
const LEADERS_DEVIATION: u32 = 110;

fn rating(row: &Row<'_>) -> Result<Rating> {
    let (bits, games, at): ([u64; 3], _, _) = json_in(row, 5)?;
    let [rating, deviation, volatility] = bits.map(f64::from_bits);
    Ok(Rating { glicko: Glicko2Rating { rating, deviation, volatility }, games, at })
}

impl Tables<'_> {
    pub(super) fn rate(&self, game: &Game, outcome: &Outcome) -> Result<()> {
        let pool = pool_name(&game.rules);
        let (mut owners, mut before) = (Vec::new(), Vec::new());
        for digest in &game.digests {
            // Someone who was erased during the game counts as a newcomer, and keeps nothing of it.
            let owner = match digest {
                Some(digest) if !self.is_erased_since(digest, game.at)? => {
                    Some(self.profile(digest)?)
                }
                _ => None,
            };
            let known = owner.as_ref().map(|it| self.rating(it, &pool)).transpose()?.flatten();
            before.push(known.unwrap_or(Rating::new(outcome.ended_at)));
            owners.push(owner);
        }

        let after = rate(&before, &game.rules, outcome);
        let pairs = before.iter().zip(after.as_ref().unwrap_or(&before));
        let changes = Vec::from_iter(pairs.map(|(before, after)| [before.whole(), after.whole()]));
        self.run(
            "REPLACE INTO rating_changes VALUES (?, ?)",
            [game.id.to_string(), checked_json(&changes)?],
        )?;
        let Some(after) = after else { return Ok(()) };
        let rules = checked_json(&game.rules.on_the_board())?;
        self.run("INSERT OR IGNORE INTO pools VALUES (?, ?)", [&pool, &rules])?;
        for (owner, Rating { glicko, games, at }) in owners.into_iter().zip(after) {
            let Some(profile) = owner else { continue };
            let Glicko2Rating { rating, deviation, volatility } = glicko;
            let exact =
                checked_json(&([rating, deviation, volatility].map(f64::to_bits), games, at))?;
            let row = (profile, &pool, rating, deviation, at.0 as i64, exact);
            self.run("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    fn rating(&self, profile: &str, pool: &str) -> Result<Option<Rating>> {
        let sql = "SELECT * FROM ratings WHERE profile = ? AND pool = ?";
        Ok(self.select(sql, [profile, pool], rating)?.pop())
    }

    /// A player's ratings, in the pools that they have played in most lately.
    pub(crate) fn ratings(&self, player: &PlayerId) -> Result<Vec<(String, Rating)>> {
        let sql = "SELECT * FROM ratings WHERE profile = ? ORDER BY at DESC LIMIT 100";
        self.select(sql, [self.profile_of(player)?], |row| Ok((row.get("pool")?, rating(row)?)))
    }

    /// Each seat's rating before and after a game; none until its record is folded in.
    pub(crate) fn rating_changes(&self, id: GameId) -> Result<Vec<(i32, i32)>> {
        let sql = "SELECT seats FROM rating_changes WHERE id = ?";
        Ok(self.select(sql, [id.to_string()], |row| json_in(row, 0))?.pop().unwrap_or_default())
    }

    pub(crate) fn has_pool(&self, pool: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM pools WHERE pool = ?", [pool])
    }

    pub(crate) fn pools(&self, after: &str, count: usize) -> Result<Vec<(String, Rules)>> {
        let sql = "SELECT * FROM pools WHERE pool > ? ORDER BY pool LIMIT ?";
        self.select(sql, (after, count as i64), |row| Ok((row.get(0)?, json_in(row, 1)?)))
    }

    pub(crate) fn leaders(
        &self,
        pool: &str,
        shows_guests: bool,
        now: Timestamp,
    ) -> Result<Vec<Leader>> {
        const SQL: &str = "SELECT * FROM ratings
            WHERE pool = ? AND deviation < 110.5 ORDER BY rating DESC, profile";
        let (mut select, mut leaders) = (self.0.prepare_cached(SQL)?, Vec::new());
        let mut rows = select.query([pool])?;
        while leaders.len() < LEADERS
            && let Some(row) = rows.next()?
        {
            let rating = rating(row)?.shown(now);
            if rating.deviation <= LEADERS_DEVIATION
                && let Some((player, name)) =
                    self.latest_person(row.get_ref("profile")?.as_str()?)?
                && (shows_guests || !player.is_guest())
            {
                leaders.push(Leader { player, name, rating });
            }
        }
        Ok(leaders)
    }
}
