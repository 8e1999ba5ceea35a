//! The background task that applies new ledger entries (facts) to the index, and rebuilds the index when needed.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use backon::{ConstantBuilder, Retryable};
use futures::{Stream, StreamExt, stream};
use inarow_protocol::RoomCode;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout};

use super::database::{Database, is_damage};
use super::restrictions::Restrictions;
use super::sql::Page;
use super::{Index, Progress};
use crate::league::model::facts::{Fact, NewerFact};
use crate::store::ReplicaBehind;
use crate::store::ledger::{FactNumber, StoredFact};

/// How long start-up may spend updating the index. A background task does the rest while games are served.
const START_TIMEOUT: Duration = Duration::from_secs(1);
/// How often to poll the ledger for entries from other nodes, or from writes that succeeded after timing out.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How long to wait for more ledger entries to share one commit. A waiting reader ends the delay early.
const BATCH_DELAY: Duration = Duration::from_millis(50);
/// The most pages of ledger entries in one commit. Larger commits cost less per entry, but start-up waits for one.
const PAGES_PER_COMMIT: usize = 256;
const PAGES_PER_COMMIT_AT_START: usize = 16;
const RETRY_DELAY: Duration = Duration::from_millis(500);
/// The retry policy for a ledger read that reached a replica without the newest entries.
const REPLICA_RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(10)).with_max_times(100);

/// A callback for each room that the API key's holder deletes.
type OnClosed<'a> = &'a (dyn Fn(RoomCode) + Sync);

impl Index {
    /// Loads the bans and erasures, and then updates the index for up to `START_TIMEOUT`.
    pub(super) async fn start(&self) -> Result<()> {
        self.load_bans_and_erasures().await?;
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            match self.apply_next_batch(PAGES_PER_COMMIT_AT_START, &|_| ()).await {
                Ok(false) if Instant::now() < deadline => {}
                Err(error) if error.is::<NewerFact>() => return Err(error),
                // Ignore any other error here, because `follow` retries in the background and logs the error.
                _ => return Ok(()),
            }
        }
    }

    /// Keeps the index up to date. Returns only if the ledger has an entry that only a newer release can read.
    pub(crate) async fn follow(&self, on_closed: OnClosed<'_>) -> anyhow::Error {
        let mut sync_target = self.sync_target.subscribe();
        let mut was_failing = false;
        let mut wiped = 0;
        loop {
            sync_target.mark_unchanged();
            self.behind_since.lock().get_or_insert(self.time.now());
            match self.apply_next_batch(PAGES_PER_COMMIT, on_closed).await {
                Ok(false) => {}
                Ok(true) => {
                    *self.behind_since.lock() = None;
                    was_failing = false;
                    self.wipe_erased_names(&mut wiped).await;
                    let Progress { last_fact, has_pending_cleanups, .. } = self.progress();
                    if !has_pending_cleanups {
                        let _ = timeout(POLL_INTERVAL, sync_target.changed()).await;
                    }
                    let _ = timeout(BATCH_DELAY, sync_target.wait_for(|it| *it > last_fact)).await;
                }
                Err(error) if error.is::<NewerFact>() => return error,
                Err(error) => {
                    if !std::mem::replace(&mut was_failing, true) {
                        tracing::warn!("cannot follow the ledger: {error:#}");
                    }
                    sleep(RETRY_DELAY).await;
                }
            }
        }
    }

    /// Applies the next batch of ledger entries, and returns whether the index has reached the ledger's end.
    async fn apply_next_batch(&self, max_pages: usize, on_closed: OnClosed<'_>) -> Result<bool> {
        let sync_target = self.sync_target.subscribe();
        let end = self.ledger.end().await?;
        // Apply bans and erasures first, so that they are enforced even if the index's file cannot be opened.
        let restricted = self.restrictions().last_fact;
        let page = self.read(restricted, end).await?;
        self.apply_bans_erasures_and_closures(&page, on_closed);
        let database = self.usable_database(end).await?;
        let Progress { last_fact: applied, has_pending_cleanups, .. } = self.progress();
        if applied != restricted {
            let pages = self.pages(applied, end).take(max_pages);
            tokio::select! {
                biased;
                outcome = self.commit(&database, pages) => outcome?,
                never = self.follow_restrictions(sync_target, on_closed) => match never {},
            }
        } else if !page.is_empty() || has_pending_cleanups {
            self.commit(&database, stream::iter([Ok(page)])).await?;
        }
        let Progress { last_fact, built_from, built_until, .. } = self.progress();
        if last_fact >= end && built_until.is_none() {
            let now = self.time.now();
            self.progress.send_replace(database.write(move |tx| tx.finish_building(now)).await?);
            if end > 0 {
                tracing::info!("the index is built, after {:.1?}", now.since(built_from));
            }
        }
        Ok(last_fact >= end && self.restrictions().last_fact >= end)
    }

    /// Applies new bans, erasures and closures, so that they do not wait for a large commit of earlier entries.
    async fn follow_restrictions(
        &self,
        mut sync_target: watch::Receiver<FactNumber>,
        on_closed: OnClosed<'_>,
    ) -> Infallible {
        loop {
            let _ = timeout(POLL_INTERVAL, sync_target.changed()).await;
            // An error is left for the next batch, which reads the same entries.
            let Ok(end) = self.ledger.end().await else { continue };
            let restricted = self.restrictions().last_fact;
            let mut pages = pin!(self.pages(restricted, end));
            while let Some(Ok(page)) = pages.next().await {
                self.apply_bans_erasures_and_closures(&page, on_closed);
            }
        }
    }

    /// Reads the ledger entries after number `after`, until they reach `end`.
    fn pages(&self, after: FactNumber, end: FactNumber) -> impl Stream<Item = Result<Page>> {
        stream::try_unfold(after, move |after| async move {
            let page = self.read(after, end).await?;
            Ok(page.last().map(|(last, _)| last.number).map(|reached| (page, reached)))
        })
    }

    /// Reads the ledger entries after number `after`: at least one, unless `after` has reached `end`.
    async fn read(&self, after: FactNumber, end: FactNumber) -> Result<Page> {
        if after >= end {
            return Ok(Vec::new());
        }
        let read = || async {
            let facts = self.ledger.after(after).await?;
            ensure!(!facts.is_empty(), ReplicaBehind);
            Ok(facts)
        };
        let facts = read.retry(REPLICA_RETRIES).when(|error| error.is::<ReplicaBehind>()).await?;
        facts
            .into_iter()
            .map(|stored| Ok(self.parse(&stored).map(|fact| (stored, fact))?))
            .collect()
    }

    pub(super) fn parse(&self, stored: &StoredFact) -> Result<Option<Fact>, NewerFact> {
        let fact = Fact::parse(stored)?;
        if fact.is_none() {
            self.damage.report_fact(&stored.key);
        }
        Ok(fact)
    }

    async fn load_bans_and_erasures(&self) -> Result<()> {
        let end = self.ledger.end().await?;
        *self.restrictions.write() = Restrictions::load(&*self.ledger, end, &self.damage).await?;
        self.last_erasure.store(self.restrictions().last_erasure, Ordering::Release);
        self.progress.send_modify(|_| ());
        Ok(())
    }

    fn apply_bans_erasures_and_closures(&self, facts: &Page, on_closed: OnClosed<'_>) {
        for (stored, fact) in facts {
            match fact {
                Some(Fact::Closed { room }) => on_closed(*room),
                Some(fact) => self.restrictions.write().apply(stored.number, fact),
                None => {}
            }
        }
        if let Some((last, _)) = facts.last() {
            self.last_erasure.store(self.restrictions().last_erasure, Ordering::Release);
            self.restrictions.write().last_fact = last.number;
            self.progress.send_modify(|_| ());
        }
    }

    /// After a player is erased, truncates SQLite's write-ahead log, which still holds copies of their names.
    /// `wiped` is the ledger number of the last erasure for which the truncation succeeded.
    async fn wipe_erased_names(&self, wiped: &mut FactNumber) {
        let last_erasure = self.restrictions().last_erasure;
        if last_erasure != *wiped
            && let Ok(database) = self.database()
            && database.truncate_wal().await.is_ok_and(|is_done| is_done)
        {
            *wiped = last_erasure;
        }
    }

    /// Returns the database. Reopens or rebuilds it first if it is closed, damaged or built from another ledger.
    async fn usable_database(&self, end: FactNumber) -> Result<Arc<Database>> {
        let (database, progress) = match self.database() {
            Ok(database) => match database.damage.get() {
                Some(cause) => {
                    self.damage.report_index(&self.log_label(), cause);
                    self.create_database().await?
                }
                None if self.progress().last_fact <= end => return Ok(database),
                // Keep a valid index that is ahead of the ledger, as it can seem during a leader election.
                None if self.matches_ledger(&self.progress()).await? => return Ok(database),
                // The index does not match the ledger, so a backup was restored while this node ran.
                None => {
                    self.load_bans_and_erasures().await?;
                    self.open_database().await?
                }
            },
            Err(_) => self.open_database().await?,
        };
        self.tournament_cache.lock().clear();
        self.progress.send_replace(progress);
        Ok(self.database.lock().insert(Arc::new(database)).clone())
    }

    async fn matches_ledger(&self, progress: &Progress) -> Result<bool> {
        if progress.last_fact == 0 {
            return Ok(true);
        }
        Ok(self.ledger.get(&progress.key).await?.is_some_and(|fact| progress.ends_with(&fact)))
    }

    async fn open_database(&self) -> Result<(Database, Progress)> {
        self.close().await;
        let Some(file) = self.file.clone() else { return self.create_database().await };
        match spawn_blocking(move || Database::open(&file)).await? {
            Ok(Some((database, progress))) => {
                if self.matches_ledger(&progress).await? {
                    return Ok((database, progress));
                }
                tracing::info!("the index is not of this ledger, so it is being built again");
                database.close().await;
            }
            Ok(None) => {}
            Err(error) if is_damage(&error) => self.damage.report_index(&self.log_label(), &error),
            Err(error) => return Err(error.context(format!("cannot open {}", self.log_label()))),
        }
        self.create_database().await
    }

    async fn create_database(&self) -> Result<(Database, Progress)> {
        let Progress { built_from, built_until, .. } = self.progress();
        let since = if built_until.is_some() { self.time.now() } else { built_from };
        self.progress.send_replace(Progress::unbuilt(since));
        self.close().await;
        let file = self.file.clone();
        let created = spawn_blocking(move || Database::create(file.as_deref(), since)).await?;
        created.with_context(|| format!("cannot create {}", self.log_label()))
    }

    fn log_label(&self) -> String {
        let name = |file: &Arc<super::IndexFile>| format!("the index {}", file.path.display());
        self.file.as_ref().map_or_else(|| "the temporary index".into(), name)
    }
}
