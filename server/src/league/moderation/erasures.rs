//! Erases a player's data by storing one small ledger entry. Every node hides the player as soon as it reads
//! that entry. A background task, the scrubber, later removes the player's text from the store.

use std::time::Duration;

use futures::{StreamExt, stream};
use inarow_protocol::{ErrorCode, PlayerId, Refusal, RoomCode, Timestamp, Why};
use tokio::time::timeout;

use crate::base::usage::Usage;
use crate::league::index::NameKind;
use crate::league::model::facts::{ERASED, Fact, Game, digest, random_key};
use crate::league::paging::NEWEST;
use crate::league::refusals::not_found;
use crate::league::{League, Viewer};
use crate::rooms::{Command, Open};

/// How many of a player's games are resigned before their data is erased. A background task resigns the rest.
const MAX_RESIGNED_FIRST: usize = 500;
const RESIGN_GAMES_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_CONCURRENT_RESIGNS: usize = 16;
/// Erasing a player counts as this many bytes against the address's write limit, plus as many for each name.
const OVERWRITE_BYTES: usize = 16 * 1024;

impl League {
    /// Erases a player's data. A player with no stored name is erased too, because rooms may still mention
    /// them. In that case the host gets `not_found` afterwards, because the id is probably mistyped.
    pub(crate) async fn erase_player(
        &self,
        player: PlayerId,
        viewer: &Viewer,
        usage: &Usage,
    ) -> Result<(), Refusal> {
        let asked = player.clone();
        let read = self.index.client().read(move |tx| {
            let [own, assigned] =
                [NameKind::Own, NameKind::Assigned].map(|it| tx.aliases(&asked, it));
            Ok((
                own?.len() + assigned?.len(),
                tx.open_games_of(&asked, NEWEST, MAX_RESIGNED_FIRST)?,
            ))
        });
        let (names, games) = read.await?;
        if *viewer != Viewer::Host {
            let throttle_delay = usage.write_delay();
            usage.count_write((1 + names) * OVERWRITE_BYTES);
            tokio::time::sleep(throttle_delay).await;
        }
        let resign = |(_, game): (_, Game)| self.resign_game(&player, game.room);
        let resigning = stream::iter(games).for_each_concurrent(MAX_CONCURRENT_RESIGNS, resign);
        let _ = timeout(RESIGN_GAMES_TIMEOUT, resigning).await;

        let fact = Fact::Erased {
            aliases: Vec::new(),
            digest: digest(&player),
            at: self.services.time.now(),
            is_permanent: player.is_guest(),
        };
        self.index.write(&random_key(ERASED), &fact).await?;
        self.index.internal().sync().await?;
        if names == 0 && *viewer == Viewer::Host { Err(not_found("player")) } else { Ok(()) }
    }

    /// Resigns and records a game before the player is erased, so that opponents are rated against the player's
    /// real rating. Errors are ignored, because a damaged or busy room must not stop the erasure.
    async fn resign_game(&self, player: &PlayerId, room: RoomCode) {
        let mail = |respond| Command::Resign { player: player.clone(), respond };
        let _ = self.registry.ask(room, &Open::Existing, mail).await;
        let _ = self.archive_ended_games(room).await;
    }

    /// Refuses the credential of a guest whose data was erased. The refusal tells the guest's other devices.
    pub(crate) async fn check_credential(&self, player: &PlayerId) -> Result<(), Refusal> {
        if !player.is_guest() || !self.index.restrictions().is_erased(player, Timestamp(0)) {
            return Ok(());
        }
        // Release 0.2.0 let an erased guest play on under the same id. Accept a guest who has done so.
        let may_be_back = !self.index.restrictions().is_erased_permanently(player);
        let asked = player.clone();
        if may_be_back && self.index.client().read(move |tx| tx.name(&asked)).await?.is_some() {
            return Ok(());
        }
        let problem = "is of a guest who has been erased; make a new one";
        Err(Refusal::of_field(ErrorCode::BadToken, "credential", problem).because(Why::Erased))
    }
}
