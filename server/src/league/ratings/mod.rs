//! Lists the rating pools (one for each set of board rules), and their leaderboards.

use inarow_protocol::http::{Leaderboard, PoolsPage};
use inarow_protocol::{Preset, Refusal};

use super::League;
use super::model::glicko::pool_name;
use super::paging::into_page;
use super::refusals::not_found;

const POOLS_PER_PAGE: usize = 100;

impl League {
    /// Returns a page of the rating pools. Each set of board rules has its own pool of ratings.
    pub(crate) async fn pools(&self, after: Option<String>) -> Result<PoolsPage, Refusal> {
        let after = after.unwrap_or_default();
        let rows = self.index.client().read(move |tx| tx.pools(&after, POOLS_PER_PAGE + 1)).await?;
        let (pools, next) = into_page(rows, POOLS_PER_PAGE);
        Ok(PoolsPage { pools, next })
    }

    /// Returns a rating pool's top players. A preset with no rated games yet gets an empty list, not an error.
    pub(crate) async fn leaderboard(
        &self,
        pool: &str,
        shows_guests: bool,
    ) -> Result<Leaderboard, Refusal> {
        let pool = pool.trim().to_lowercase().replace([' ', '_'], "-");
        let now = self.services.time.date();
        let is_preset = Preset::ALL.iter().any(|&preset| pool_name(&preset.into()) == pool);
        let read = self.index.client().read(move |tx| {
            let exists = is_preset || tx.has_pool(&pool)?;
            exists.then(|| tx.leaders(&pool, shows_guests, now)).transpose()
        });
        Ok(Leaderboard { players: read.await?.ok_or_else(|| not_found("pool"))? })
    }
}
