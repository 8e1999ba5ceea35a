//! Bans players and addresses. Banning works even while the index is being rebuilt.

use inarow_protocol::http::{self, BansPage};
use inarow_protocol::{ErrorCode, Refusal, Why};

use crate::base::refusals::bad_field;
use crate::league::League;
use crate::league::model::facts::{BAN, Ban, Fact, random_key};
use crate::league::paging::{into_page, parse_fact_number};
use crate::settings::networks::network;

const MAX_BANS: usize = 100_000;
const BANS_PER_PAGE: usize = 100;

/// Normalises a ban, so that an unban matches it however the address is written.
fn canonical(ban: http::Ban) -> Result<Ban, Refusal> {
    let problem = "must be an address or a network, such as 192.0.2.0/24";
    let refuse = |_| bad_field("address", Why::WrongValue, problem);
    Ok(match ban {
        http::Ban::Player(player) => Ban::Player(player.into()),
        http::Ban::Address(text) => Ban::Address(network(&text).map_err(refuse)?.to_string()),
    })
}

fn to_http_ban(ban: Ban) -> Option<http::Ban> {
    match ban {
        Ban::Player(player) => player.parse().ok().map(http::Ban::Player),
        Ban::Address(network) => Some(http::Ban::Address(network)),
    }
}

impl League {
    pub(crate) async fn ban(&self, ban: http::Ban) -> Result<(), Refusal> {
        if self.index.restrictions().ban_count() >= MAX_BANS {
            let message =
                format!("the server has {MAX_BANS} bans; lift some, or ban whole networks");
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::TooManyBans));
        }
        self.store_ban(Fact::Banned { ban: canonical(ban)? }).await
    }

    pub(crate) async fn unban(&self, ban: http::Ban) -> Result<(), Refusal> {
        self.store_ban(Fact::Unbanned { ban: canonical(ban)? }).await
    }

    /// Stores a ban or an unban, and returns once this node enforces it.
    async fn store_ban(&self, fact: Fact) -> Result<(), Refusal> {
        self.index.write(&random_key(BAN), &fact).await?;
        self.index.internal().sync_restrictions().await
    }

    pub(crate) async fn bans(&self, after: Option<&str>) -> Result<BansPage, Refusal> {
        let after = after.map_or(Ok(0), |text| parse_fact_number("after", text))?;
        self.index.internal().sync_restrictions().await?;
        let rows = self.index.restrictions().bans_after(after, BANS_PER_PAGE + 1);
        let (bans, next) = into_page(rows, BANS_PER_PAGE);
        Ok(BansPage { bans: bans.into_iter().filter_map(to_http_ban).collect(), next })
    }
}
