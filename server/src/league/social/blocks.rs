//! Lets a player block another, who then cannot challenge them.

use inarow_protocol::http::BlocksPage;
use inarow_protocol::{ErrorCode, PlayerId, Refusal, Why};

use crate::base::refusals::bad_field;
use crate::base::usage::Usage;
use crate::league::League;
use crate::league::index::NameKind;
use crate::league::model::facts::{Fact, digest, random_key};
use crate::league::paging::{into_page, page_start};
use crate::settings::limits::Limits;

const MAX_BLOCKS: usize = 1000;
const BLOCKS_PER_PAGE: usize = 100;

impl League {
    /// Makes `player` block `other`, and declines the open challenges from `other`.
    pub(crate) async fn block(
        &self,
        player: PlayerId,
        other: PlayerId,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        if player == other {
            return Err(bad_field("other", Why::Conflicting, "must be another player"));
        }
        self.index.restrictions().refuse_erased("player", &player)?;
        let (one, two) = (player.clone(), other.clone());
        let read = self.index.client().read(move |tx| {
            Ok((
                tx.blocks(&one, &two)?,
                tx.block_count(&one)?,
                tx.rooms_of_invitations(&two, &one)?,
            ))
        });
        let (is_blocked, count, rooms) = read.await?;
        // An erased guest can never come back, and their id must not be stored again.
        if is_blocked || self.index.restrictions().is_erased_permanently(&other) {
            return Ok(());
        }
        if count >= MAX_BLOCKS {
            let message = format!("a player may block only {MAX_BLOCKS} others; unblock someone");
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::TooManyBlocks));
        }
        self.services.capacity.allow_room()?;
        self.allow_block_change(&player, usage)?;
        for room in rooms {
            // A failing room must not stop the block, which takes the challenge off the player's list anyway.
            let _ = self.decline_in_room(&player, room).await;
        }
        // Store the other player's id under an empty name, because they need not have a profile.
        let now = self.services.time.now();
        let alias = self.registrar.alias(&other, String::new(), NameKind::Own, now).await?.key;
        let fact = Fact::Blocked { digest: digest(&player), alias };
        self.index.write(&random_key("blocked"), &fact).await
    }

    pub(crate) async fn unblock(
        &self,
        player: PlayerId,
        other: PlayerId,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let (one, two) = (player.clone(), other.clone());
        if !self.index.client().read(move |tx| tx.blocks(&one, &two)).await? {
            return Ok(());
        }
        self.allow_block_change(&player, usage)?;
        let fact = Fact::Unblocked { digest: digest(&player), other: digest(&other) };
        self.index.write(&random_key("unblocked"), &fact).await
    }

    fn allow_block_change(&self, player: &PlayerId, usage: &Usage) -> Result<(), Refusal> {
        let (rate, now) = (usage.rate(Limits::block_changes()), self.services.time.now());
        self.player_rates.take(player, rate, now, (Why::TooManyBlocks, "changes of blocks"))
    }

    pub(crate) async fn blocks(
        &self,
        player: PlayerId,
        after: Option<&str>,
    ) -> Result<BlocksPage, Refusal> {
        let before = page_start("after", after)?;
        let read =
            self.index.client().read(move |tx| tx.blocks_of(&player, before, BLOCKS_PER_PAGE + 1));
        let (blocks, next) = into_page(read.await?, BLOCKS_PER_PAGE);
        Ok(BlocksPage { blocks, next })
    }
}
