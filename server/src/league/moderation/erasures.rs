//! Erasing a player, which is one small fact. Every node hides them as soon as it reads that, and
//! the scrubber then takes their text out of the store.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, RoomCode, Timestamp, Why};
use tokio::time::timeout;

use crate::base::usage::Usage;
use crate::league::archive::Checker;
use crate::league::index::Index;
use crate::league::model::facts::{ERASED, Fact, digest, fresh_key};
use crate::league::refusals::not_found;
use crate::league::viewer::Viewer;
use crate::rooms::registry::Registry;
use crate::rooms::{Mail, Open, Services};

/// How many of a player's games are resigned before the erasure, and for how long. Any others are
/// resigned when their rooms are next loaded, which the scrubber sees to.
const MAX_RESIGNED_FIRST: usize = 500;
const RESIGN_TIMEOUT: Duration = Duration::from_secs(2);
const ROOMS_AT_ONCE: usize = 16;
/// What an erasure, and each name that it overwrites, counts as against its address's writes.
const OVERWRITE_BYTES: usize = 16 * 1024;

pub(crate) struct Erasures {
    index: Arc<Index>,
    checker: Checker,
    registry: Registry,
    services: Arc<Services>,
}

impl Erasures {
    pub(crate) fn new(
        index: Arc<Index>,
        checker: Checker,
        registry: Registry,
        services: Arc<Services>,
    ) -> Self {
        Self { index, checker, registry, services }
    }

    /// Someone whom the archive does not know may still have sat in rooms, so they are erased too. The
    /// host is told of that case, which is usually a mistake in the id.
    pub(crate) async fn erase(
        &self,
        player: PlayerId,
        viewer: &Viewer,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let asked = player.clone();
        let read = self.index.public().read(move |tables| {
            Ok((tables.aliases(&asked)?.len(), tables.playing(&asked, None, MAX_RESIGNED_FIRST)?))
        });
        let (names, games) = read.await?;
        if *viewer != Viewer::Host {
            let debt = usage.write_debt();
            usage.charge_write((1 + names) * OVERWRITE_BYTES);
            tokio::time::sleep(debt).await;
        }
        let rooms =
            stream::iter(games.into_iter().map(|(_, open)| open.game.room).collect::<Vec<_>>());
        let resigning = rooms.for_each_concurrent(ROOMS_AT_ONCE, |room| self.resign(&player, room));
        let _ = timeout(RESIGN_TIMEOUT, resigning).await;

        let fact = Fact::Erased {
            aliases: Vec::new(),
            digest: digest(&player),
            at: self.services.time.now(),
            for_good: player.is_guest(),
        };
        self.index.write(&fresh_key(ERASED), &fact).await?;
        self.index.own().sync().await?;
        if names == 0 && *viewer == Viewer::Host { Err(not_found("player")) } else { Ok(()) }
    }

    /// The record comes before the erasure, so that opponents are rated against a real rating. A room
    /// that is damaged or busy must not stop the erasure.
    async fn resign(&self, player: &PlayerId, room: RoomCode) {
        let mail = |done| Mail::Resign { player: player.clone(), done };
        let _ = self.registry.ask(room, &Open::Existing, mail).await;
        let _ = self.checker.check(room).await;
    }

    /// Refuses an erased guest's credential, which is how their other devices find out.
    pub(crate) async fn check_credential(&self, player: &PlayerId) -> Result<(), Refusal> {
        if !player.is_guest() || !self.index.restrictions().is_erased(player, Timestamp(0)) {
            return Ok(());
        }
        // Release 0.2.0 let an erased guest start a new profile, and one who did keeps it.
        let (asked, may_be_back) =
            (player.clone(), !self.index.restrictions().is_erased_for_good(player));
        if may_be_back && self.index.public().read(move |it| it.name(&asked)).await?.is_some() {
            return Ok(());
        }
        let problem = "is of a guest who has been erased; make a new one";
        Err(Refusal::of_field(ErrorCode::BadToken, "credential", problem).because(Why::Erased))
    }
}
