//! Reading the ledger and the index, in one of two lanes. Every error is a refusal.

use anyhow::{Context, Result};
use inarow_protocol::{Refusal, TournamentId};
use tokio::time::timeout;

use super::database::Lane;
use super::in_use::Version;
use super::{Index, SYNC_TIMEOUT, State, Tables};
use crate::league::model::facts::Fact;
use crate::league::refusals::{not_found, unavailable};
use crate::store::ledger::Position;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    index: &'a Index,
    lane: Lane,
}

impl<'a> Reader<'a> {
    pub(super) fn new(index: &'a Index, lane: Lane) -> Self {
        Self { index, lane }
    }

    async fn call_ledger<T>(self, call: impl Future<Output = Result<T>>) -> Result<T> {
        let _permit = match self.lane {
            Lane::Public => Some(self.index.public_calls.acquire().await?),
            Lane::Own => None,
        };
        call.await
    }

    /// Waits until `reached` is at the ledger's end as of now.
    async fn reach_end(self, reached: fn(&State) -> Option<Position>) -> Result<(), Refusal> {
        let waiting = async {
            let end = self.call_ledger(self.index.ledger.end()).await?;
            let mut state = self.index.subscribe();
            if reached(&state.borrow()) < Some(end) {
                self.index.wanted.send_modify(|wanted| *wanted = end.max(*wanted));
            }
            state.wait_for(|state| reached(state) >= Some(end)).await?;
            Ok(())
        };
        let outcome =
            timeout(SYNC_TIMEOUT, waiting).await.context("the index is behind the ledger");
        outcome.flatten().map_err(unavailable)
    }

    /// Returns once the index has every fact that was stored before the call, by any node.
    pub(crate) async fn sync(self) -> Result<(), Refusal> {
        self.reach_end(|state| state.progress.built_until.and(Some(state.progress.position))).await
    }

    /// The same for bans and erasures, which do not wait for the tables to be built.
    pub(crate) async fn sync_restrictions(self) -> Result<(), Refusal> {
        self.reach_end(|state| Some(state.restricted_through)).await
    }

    /// Asks the tables as they are, which may be behind the ledger.
    pub(crate) async fn peek<T: Send + 'static>(
        self,
        query: impl FnOnce(&Tables<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let outcome = self.index.database().map_err(unavailable)?.read(self.lane, query).await;
        // The follower mends the file, if that is what is wrong.
        outcome.inspect_err(|_| self.index.wake_follower()).map_err(unavailable)
    }

    /// Asks once the index has caught up, as every answer to a client must.
    pub(crate) async fn read<T: Send + 'static>(
        self,
        query: impl FnOnce(&Tables<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.sync().await?;
        self.peek(query).await
    }

    /// The fact with this key, straight from the ledger. A damaged one is reported, and reads as none.
    pub(crate) async fn fact(self, key: &str) -> Result<Option<Fact>, Refusal> {
        let filed = self.call_ledger(self.index.ledger.get(key)).await.map_err(unavailable)?;
        let read = filed.map(|filed| self.index.parse(&filed).map_err(anyhow::Error::from));
        Ok(read.transpose().map_err(unavailable)?.flatten())
    }

    /// Whether this key is taken by a fact that cannot be read.
    pub(crate) async fn is_damaged(self, key: &str) -> Result<bool, Refusal> {
        let filed = self.call_ledger(self.index.ledger.get(key)).await.map_err(unavailable)?;
        Ok(filed.is_some_and(|filed| matches!(Fact::read(&filed), Ok(None))))
    }

    /// A tournament, with all that any node has stored of it.
    pub(crate) async fn tournament(self, id: TournamentId) -> Result<Version, Refusal> {
        self.sync().await?;
        let changes = match self.index.in_use.lock().get(id) {
            Ok(version) => return Ok(version),
            Err(changes) => changes,
        };
        let found = self.peek(move |tables| tables.tournament(id)).await?;
        let version = Version::new(found.ok_or_else(|| not_found("tournament"))?);
        self.index.in_use.lock().keep(id, &version, changes);
        Ok(version)
    }
}
