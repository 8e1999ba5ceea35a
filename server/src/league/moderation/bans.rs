//! Banning players and addresses. None of it needs the index's tables.

use std::sync::Arc;

use inarow_protocol::http::{self, BansPage};
use inarow_protocol::{ErrorCode, Refusal, Why};

use crate::league::index::Index;
use crate::league::model::facts::{BAN, Ban, Fact, fresh_key};
use crate::league::paging::{cut_page, position_in};
use crate::settings::config::network;

const MAX_BANS: usize = 100_000;
const PAGE: usize = 100;

/// The one way to write a ban, so that it is lifted however it is spelt.
fn canonical(ban: http::Ban) -> Result<Ban, Refusal> {
    let problem = "must be an address or a network, such as 192.0.2.0/24";
    let refuse =
        |_| Refusal::of_field(ErrorCode::BadRequest, "address", problem).because(Why::WrongValue);
    Ok(match ban {
        http::Ban::Player(player) => Ban::Player(player.into()),
        http::Ban::Address(text) => Ban::Address(network(&text).map_err(refuse)?.to_string()),
    })
}

fn shown(ban: Ban) -> Option<http::Ban> {
    match ban {
        Ban::Player(player) => player.parse().ok().map(http::Ban::Player),
        Ban::Address(network) => Some(http::Ban::Address(network)),
    }
}

pub(crate) struct Bans(Arc<Index>);

impl Bans {
    pub(crate) fn new(index: Arc<Index>) -> Self {
        Self(index)
    }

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

    /// Returns once the fact holds at this node.
    async fn store(&self, fact: Fact) -> Result<(), Refusal> {
        self.0.write(&fresh_key(BAN), &fact).await?;
        self.0.own().sync_restrictions().await
    }

    pub(crate) async fn page(&self, after: Option<&str>) -> Result<BansPage, Refusal> {
        let after = position_in("after", after)?.unwrap_or(0);
        self.0.own().sync_restrictions().await?;
        let mut rows = self.0.restrictions().bans_after(after, PAGE + 1);
        let next = cut_page(&mut rows, PAGE);
        Ok(BansPage { bans: rows.into_iter().filter_map(|(_, ban)| shown(ban)).collect(), next })
    }
}
