//! Reading the pools of ratings, and their best players.

use inarow_protocol::http::{Leaderboard, Pool, PoolsPage};
use inarow_protocol::{Preset, Refusal};

use super::ratings::pool_name;
use super::{League, cut_page, not_found};

const POOLS_PAGE: usize = 100;

impl League {
    pub(crate) async fn pools(&self, after: Option<String>) -> Result<PoolsPage, Refusal> {
        let read = self
            .books
            .ask_afresh(move |index| index.pools(&after.unwrap_or_default(), POOLS_PAGE + 1));
        let mut rows = read.await?;
        let next = cut_page(&mut rows, POOLS_PAGE);
        Ok(PoolsPage {
            pools: rows.into_iter().map(|(pool, rules)| Pool { pool, rules }).collect(),
            next,
        })
    }

    /// A preset's pool is there before its first game.
    pub(crate) async fn leaderboard(
        &self,
        pool: &str,
        shows_guests: bool,
    ) -> Result<Leaderboard, Refusal> {
        let (pool, now) =
            (pool.trim().to_lowercase().replace([' ', '_'], "-"), self.services.time.date());
        let is_preset = Preset::ALL.iter().any(|&preset| pool_name(&preset.into()) == pool);
        let read = self.books.ask_afresh(move |index| {
            (is_preset || index.has_pool(&pool)?)
                .then(|| index.leaders(&pool, shows_guests, now))
                .transpose()
        });
        Ok(Leaderboard { players: read.await?.ok_or_else(|| not_found("pool"))? })
    }
}
