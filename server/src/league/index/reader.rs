//! Reads the ledger and the index, and converts every error into a `Refusal` that can be sent to a client.

use anyhow::{Context, Result};
use inarow_protocol::{Refusal, TournamentId};
use tokio::time::timeout;

use super::database::ReadQueue;
use super::tournament_cache::CachedTournament;
use super::{Index, IndexTransaction, Progress, SYNC_TIMEOUT};
use crate::league::model::facts::Fact;
use crate::league::refusals::{not_found, unavailable};
use crate::store::ledger::FactNumber;

/// A handle for reading the ledger and its index, either for a client or for the server's own work.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(super) index: &'a Index,
    pub(super) queue: ReadQueue,
}

impl Reader<'_> {
    async fn call_ledger<T>(self, call: impl Future<Output = Result<T>>) -> Result<T> {
        let _permit = match self.queue {
            ReadQueue::Client => Some(self.index.client_call_permits.acquire().await?),
            ReadQueue::Internal => None,
        };
        call.await
    }

    /// Waits until `reached` returns at least the number of the ledger's newest entry at the time of the call.
    async fn wait_for_end(
        self,
        reached: impl Fn(&Progress) -> Option<FactNumber>,
    ) -> Result<(), Refusal> {
        let waiting = async {
            let end = self.call_ledger(self.index.ledger.end()).await?;
            let mut changes = self.index.subscribe();
            if reached(&changes.borrow()) < Some(end) {
                self.index.sync_target.send_modify(|target| *target = end.max(*target));
            }
            changes.wait_for(|progress| reached(progress) >= Some(end)).await?;
            Ok(())
        };
        let outcome =
            timeout(SYNC_TIMEOUT, waiting).await.context("the index is behind the ledger");
        outcome.flatten().map_err(unavailable)
    }

    /// Waits until the index has applied every ledger entry that any node stored before this call.
    pub(crate) async fn sync(self) -> Result<(), Refusal> {
        self.wait_for_end(|progress| progress.built_until.and(Some(progress.last_fact))).await
    }

    /// Like [`Self::sync`], but only for bans and erasures, so it does not wait for a rebuild.
    pub(crate) async fn sync_restrictions(self) -> Result<(), Refusal> {
        self.wait_for_end(|_| Some(self.index.restrictions().last_fact)).await
    }

    /// Runs `query` without waiting for the index to catch up with the ledger.
    pub(crate) async fn read_stale<T: Send + 'static>(
        self,
        query: impl FnOnce(&IndexTransaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let outcome = self.index.database().map_err(unavailable)?.read(self.queue, query).await;
        // On an error, wake the task that updates the index, so that it rebuilds the file if the file is damaged.
        outcome.inspect_err(|_| self.index.wake_follower()).map_err(unavailable)
    }

    /// Waits for the index to catch up with the ledger, and then runs `query`.
    pub(crate) async fn read<T: Send + 'static>(
        self,
        query: impl FnOnce(&IndexTransaction<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.sync().await?;
        self.read_stale(query).await
    }

    /// Reads an entry directly from the ledger. Reports a damaged entry, and returns `None` for it.
    pub(crate) async fn fact(self, key: &str) -> Result<Option<Fact>, Refusal> {
        let stored = self.call_ledger(self.index.ledger.get(key)).await.map_err(unavailable)?;
        let read = stored.map(|stored| self.index.parse(&stored).map_err(anyhow::Error::from));
        Ok(read.transpose().map_err(unavailable)?.flatten())
    }

    /// Whether the ledger has an entry with this key that cannot be parsed.
    pub(crate) async fn is_damaged(self, key: &str) -> Result<bool, Refusal> {
        let stored = self.call_ledger(self.index.ledger.get(key)).await.map_err(unavailable)?;
        Ok(stored.is_some_and(|stored| matches!(Fact::parse(&stored), Ok(None))))
    }

    /// Returns a tournament's latest state, from the cache if possible.
    pub(crate) async fn tournament(self, id: TournamentId) -> Result<CachedTournament, Refusal> {
        self.sync().await?;
        let generation = match self.index.tournament_cache.lock().get(id) {
            Ok(cached) => return Ok(cached),
            Err(generation) => generation,
        };
        let found = self.read_stale(move |tx| tx.tournament(id)).await?;
        let cached = CachedTournament::new(found.ok_or_else(|| not_found("tournament"))?);
        self.index.tournament_cache.lock().insert_if_unchanged(id, &cached, generation);
        Ok(cached)
    }
}
