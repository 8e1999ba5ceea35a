//! Reading the pools of ratings, and their best players.

use std::sync::Arc;

use inarow_protocol::http::{Leaderboard, Pool, PoolsPage};
use inarow_protocol::{Preset, Refusal};

use super::index::Index;
use super::model::glicko::pool_name;
use super::paging::cut_page;
use super::refusals::not_found;
use crate::rooms::Services;

const POOLS_PAGE: usize = 100;

pub(crate) struct Ratings {
    index: Arc<Index>,
    services: Arc<Services>,
}

impl Ratings {
    pub(super) fn new(index: Arc<Index>, services: Arc<Services>) -> Self {
        Self { index, services }
    }

    pub(crate) async fn pools(&self, after: Option<String>) -> Result<PoolsPage, Refusal> {
        let after = after.unwrap_or_default();
        let mut rows = self.index.public().read(move |it| it.pools(&after, POOLS_PAGE + 1)).await?;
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
        let read = self.index.public().read(move |tables| {
            (is_preset || tables.has_pool(&pool)?)
                .then(|| tables.leaders(&pool, shows_guests, now))
                .transpose()
        });
        Ok(Leaderboard { players: read.await?.ok_or_else(|| not_found("pool"))? })
    }
}
