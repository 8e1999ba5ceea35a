//! Applies pages of ledger entries in one transaction, while further pages are being read, and announces the changes.

use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::Result;
use futures::{Stream, TryStreamExt};
use tokio::sync::Semaphore;

use super::database::Database;
use super::sql::{Batch, Page};
use super::{Index, IndexTransaction};

/// The most pages that have been read and not yet applied.
const MAX_PAGES_AHEAD: usize = 4;
/// How long a transaction waits for its next page, before it commits the pages that it has.
const PAGE_TIMEOUT: Duration = Duration::from_secs(1);

impl Index {
    /// Commits the first of `pages`, and as many more as fit in a batch. `Progress` then says how far that was.
    pub(super) async fn commit(
        &self,
        database: &Database,
        pages: impl Stream<Item = Result<Page>>,
    ) -> Result<()> {
        let mut pages = pin!(pages);
        let first = pages.try_next().await?.unwrap_or_default();
        // The semaphore bounds this channel, because Tokio's own has no blocking read with a timeout.
        let (sender, receiver) = mpsc::channel::<(Page, _)>();
        let read = async move {
            let permits = Arc::new(Semaphore::new(MAX_PAGES_AHEAD));
            while let Some(page) = pages.try_next().await?
                && sender.send((page, permits.clone().acquire_owned().await?)).is_ok()
            {}
            anyhow::Ok(())
        };
        let cache = self.tournament_cache.clone();
        let apply = move |tx: &IndexTransaction<'_>| {
            let cached = |id| cache.lock().get(id).ok().map(|cached| cached.tournament);
            let mut batch = Batch::new(tx, &cached);
            batch.apply(&first)?;
            while !batch.is_full()
                && let Ok((page, _permit)) = receiver.recv_timeout(PAGE_TIMEOUT)
            {
                batch.apply(&page)?;
            }
            Ok((batch.save()?, tx.take_changed_players()?, tx.progress()?))
        };
        let (read, written) = tokio::join!(read, database.write(apply));
        let (tournaments, players, progress) = written?;
        for tournament in tournaments {
            self.tournament_cache.lock().publish(tournament);
        }
        self.progress.send_replace(progress);
        players.iter().for_each(|digest| self.player_subscribers.lock().notify(digest));
        read
    }
}
