//! Lists the rating pools (one for each set of board rules), their leaderboards and each player's ratings.

mod walkouts;

use inarow_protocol::http::{Leaderboard, PoolsPage, Profile};
use inarow_protocol::{PlayerId, Preset, Refusal};

use super::League;
use super::index::PublicName;
use super::model::pools::pool_name;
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
        let index = self.index.clone();
        let may_list = move |player: &PlayerId| {
            (shows_guests || !player.is_guest()) && !index.restrictions().bans_player(player)
        };
        let read = self.index.client().read(move |tx| {
            let exists = is_preset || tx.has_pool(&pool)?;
            exists.then(|| tx.leaders(&pool, now, may_list)).transpose()
        });
        Ok(Leaderboard { players: read.await?.ok_or_else(|| not_found("pool"))? })
    }

    /// Returns a player's name and ratings. `shows_guests` says whether the leaderboards list guests.
    pub(crate) async fn profile(
        &self,
        player: PlayerId,
        caller: Option<PlayerId>,
        shows_guests: bool,
    ) -> Result<Profile, Refusal> {
        let asked = player.clone();
        let read = self.index.client().read(move |tx| {
            let can_challenge = |caller| {
                anyhow::Ok(
                    caller != asked
                        && tx.have_met(&caller, &asked)?
                        && !tx.blocks(&asked, &caller)?,
                )
            };
            Ok((
                tx.public_name(&asked)?,
                tx.ratings(&asked)?,
                caller.map(can_challenge).transpose()?,
            ))
        });
        let (public, ratings, can_challenge) = read.await?;
        let PublicName { name, is_typed: named, .. } = public.ok_or_else(|| not_found("player"))?;
        let now = self.services.time.date();
        let may_list = shows_guests || !player.is_guest();
        let games_until_listed = ratings
            .iter()
            .map(|(pool, rating)| (pool.clone(), may_list.then(|| rating.games_until_listed(now))))
            .filter(|(_, games)| *games != Some(0))
            .collect();
        let ratings =
            ratings.into_iter().map(|(pool, rating)| (pool, rating.to_response(now))).collect();
        Ok(Profile { player, name, named, can_challenge, ratings, games_until_listed })
    }
}
