//! Bans players and addresses. This works even while the index is being rebuilt.

use std::sync::Arc;

use inarow_protocol::http::{self, BansPage};
use inarow_protocol::{ErrorCode, Refusal, Why};

use crate::league::index::Index;
use crate::league::model::facts::{BAN, Ban, Fact, random_key};
use crate::league::paging::{cut_to_page, parse_fact_number};
use crate::settings::config::network;

const MAX_BANS: usize = 100_000;
const PAGE_SIZE: usize = 100;

/// Normalises a ban, so that an unban matches it however the address is written.
fn canonical(ban: http::Ban) -> Result<Ban, Refusal> {
    let problem = "must be an address or a network, such as 192.0.2.0/24";
    let refuse =
        |_| Refusal::of_field(ErrorCode::BadRequest, "address", problem).because(Why::WrongValue);
    Ok(match ban {
        http::Ban::Player(player) => Ban::Player(player.into()),
        http::Ban::Address(text) => Ban::Address(network(&text).map_err(refuse)?.to_string()),
    })
}

fn to_response(ban: Ban) -> Option<http::Ban> {
    match ban {
        Ban::Player(player) => player.parse().ok().map(http::Ban::Player),
        Ban::Address(network) => Some(http::Ban::Address(network)),
    }
}

#[derive(derive_more::Constructor)]
pub(crate) struct Bans(Arc<Index>);

impl Bans {
    pub(crate) async fn add(&self, ban: http::Ban) -> Result<(), Refusal> {
        if self.0.restrictions().ban_count() >= MAX_BANS {
            let message =
                format!("the server has {MAX_BANS} bans; lift some, or ban whole networks");
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::TooManyBans));
        }
        self.store(Fact::Banned { ban: canonical(ban)? }).await
    }

    pub(crate) async fn lift(&self, ban: http::Ban) -> Result<(), Refusal> {
        self.store(Fact::Unbanned { ban: canonical(ban)? }).await
    }

    /// Stores a ban or an unban, and returns once this node enforces it.
    async fn store(&self, fact: Fact) -> Result<(), Refusal> {
        self.0.write(&random_key(BAN), &fact).await?;
        self.0.internal().sync_restrictions().await
    }

    pub(crate) async fn page(&self, after: Option<&str>) -> Result<BansPage, Refusal> {
        let after = after.map_or(Ok(0), |text| parse_fact_number("after", text))?;
        self.0.internal().sync_restrictions().await?;
        let mut rows = self.0.restrictions().bans_after(after, PAGE_SIZE + 1);
        let next = cut_to_page(&mut rows, PAGE_SIZE);
        let bans = rows.into_iter().filter_map(|(_, ban)| to_response(ban)).collect();
        Ok(BansPage { bans, next })
    }
}
