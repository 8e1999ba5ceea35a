//! The one task that reads the ledger into the index, and that builds the index again if it must.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use inarow_protocol::RoomCode;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout};

use super::database::{Database, is_damage};
use super::restrictions::Restrictions;
use super::{Index, Progress, Tables};
use crate::league::model::facts::{Fact, NewerFact};
use crate::store::ledger::{Filed, Position};

/// How long a server reads the ledger before it starts to serve. Games do not wait for the rest.
const START_TIMEOUT: Duration = Duration::from_secs(1);
/// How often it looks for facts of which it was not told: other nodes', and any whose writer gave up waiting.
const POLL_EVERY: Duration = Duration::from_secs(1);
/// New facts wait this long to be folded in together, unless someone needs them sooner.
const GATHER_FOR: Duration = Duration::from_millis(50);
/// A commit rewrites most of the pages that change at all, so building folds this many reads in each.
const READS_PER_COMMIT: usize = 16;
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// A replica that has none of the newest facts is asked again, this often and this many times.
const LAG_PAUSE: Duration = Duration::from_millis(10);
const LAG_TRIES: usize = 100;

/// Facts in order, each with what it says unless it is damaged.
type Facts = Vec<(Filed, Option<Fact>)>;
/// Is told of each room that the host deletes.
type OnClosed<'a> = &'a (dyn Fn(RoomCode) + Sync);

impl Index {
    pub(super) async fn start(&self) -> Result<()> {
        self.load_restrictions().await?;
        let deadline = Instant::now() + START_TIMEOUT;
        loop {
            match self.step(&|_| ()).await {
                Ok(false) if Instant::now() < deadline => {}
                Err(error) if error.is::<NewerFact>() => return Err(error),
                // The follower tries again, and reports it.
                _ => return Ok(()),
            }
        }
    }

    /// Keeps the index up with the ledger, until it meets a fact that it cannot go on without knowing.
    pub(crate) async fn follow(&self, on_closed: OnClosed<'_>) -> anyhow::Error {
        let (mut wanted, mut was_failing, mut wiped) = (self.wanted.subscribe(), false, 0);
        loop {
            wanted.mark_unchanged();
            self.behind_since.lock().get_or_insert(self.time.now());
            match self.step(on_closed).await {
                Ok(false) => {}
                Ok(true) => {
                    (*self.behind_since.lock(), was_failing) = (None, false);
                    self.wipe(&mut wiped).await;
                    let Progress { position, has_unforgotten, .. } = self.progress();
                    if !has_unforgotten {
                        let _ = timeout(POLL_EVERY, wanted.changed()).await;
                    }
                    let _ = timeout(GATHER_FOR, wanted.wait_for(|it| *it > position)).await;
                }
                Err(error) if error.is::<NewerFact>() => return error,
                Err(error) => {
                    if !std::mem::replace(&mut was_failing, true) {
                        tracing::warn!("cannot follow the ledger: {error:#}");
                    }
                    sleep(RETRY_EVERY).await;
                }
            }
        }
    }

    /// Folds in some more of the ledger. Says whether the index is then at the ledger's end.
    async fn step(&self, on_closed: OnClosed<'_>) -> Result<bool> {
        let end = self.ledger.end().await?;
        // Bans and erasures come first, since they need no file.
        let restricted = self.state.borrow().restricted_through;
        let mut facts = self.read(restricted, end).await?;
        self.restrict(&facts, on_closed);
        let database = self.sound_database(end).await?;
        let folded = self.state.borrow().progress.position;
        if folded != restricted {
            facts = self.read_many(folded, end).await?;
        }
        if !facts.is_empty() || self.progress().has_unforgotten {
            self.fold(&database, facts).await?;
        }
        let Progress { position, built_from, built_until, .. } = self.progress();
        if position >= end && built_until.is_none() {
            let now = self.time.now();
            let progress = database.write(move |tables| tables.finish_building(now)).await?;
            self.state.send_modify(|state| state.progress = progress);
            if end > 0 {
                tracing::info!("the index is built, after {:.1?}", now.since(built_from));
            }
        }
        Ok(position >= end && self.state.borrow().restricted_through >= end)
    }

    /// Some of the facts after `position`, and at least one unless that is the `end`.
    async fn read(&self, position: Position, end: Position) -> Result<Facts> {
        let (mut facts, mut tries) = (Vec::new(), 0);
        while position < end && facts.is_empty() {
            ensure!(tries < LAG_TRIES, "the store's replicas are behind its leader");
            if tries > 0 {
                sleep(LAG_PAUSE).await;
            }
            (facts, tries) = (self.ledger.after(position).await?, tries + 1);
        }
        facts.into_iter().map(|filed| Ok(self.parse(&filed).map(|fact| (filed, fact))?)).collect()
    }

    async fn read_many(&self, position: Position, end: Position) -> Result<Facts> {
        let mut facts = Facts::new();
        for _ in 0..READS_PER_COMMIT {
            let reached = facts.last().map_or(position, |(last, _)| last.position);
            facts.extend(self.read(reached, end).await?);
        }
        Ok(facts)
    }

    pub(super) fn parse(&self, filed: &Filed) -> Result<Option<Fact>, NewerFact> {
        Fact::read(filed).inspect(|fact| {
            if fact.is_none() {
                self.damage.note_fact(&filed.key);
            }
        })
    }

    async fn load_restrictions(&self) -> Result<()> {
        let end = self.ledger.end().await?;
        *self.restrictions.write() = Restrictions::load(&*self.ledger, end, &self.damage).await?;
        self.announce_restrictions(end);
        Ok(())
    }

    fn restrict(&self, facts: &Facts, on_closed: OnClosed<'_>) {
        for (filed, fact) in facts {
            match fact {
                Some(Fact::Closed { room }) => on_closed(*room),
                Some(fact) => self.restrictions.write().apply(filed.position, fact),
                None => {}
            }
        }
        facts.last().inspect(|(last, _)| self.announce_restrictions(last.position));
    }

    fn announce_restrictions(&self, through: Position) {
        let Restrictions { last_ban, last_erasure, .. } = *self.restrictions();
        self.state.send_modify(|state| {
            state.restricted_through = through;
            state.last_ban = last_ban;
            state.last_erasure = last_erasure;
        });
    }

    async fn fold(&self, database: &Database, facts: Facts) -> Result<()> {
        let in_use = self.in_use.clone();
        let fold = move |tables: &Tables<'_>| {
            let in_memory = |id| in_use.lock().get(id).ok().map(|version| version.tournament);
            Ok((tables.fold(&facts, &in_memory)?, tables.progress()?))
        };
        let (tournaments, progress) = database.write(fold).await?;
        tournaments.into_iter().for_each(|tournament| self.in_use.lock().publish(tournament));
        self.state.send_modify(|state| state.progress = progress);
        Ok(())
    }

    /// Drops the WAL's copies of erased names. `wiped` is the last erasure for which that was done.
    async fn wipe(&self, wiped: &mut Position) {
        let last_erasure = self.state.borrow().last_erasure;
        if last_erasure != *wiped
            && let Ok(database) = self.database()
            && database.truncate_wal().await.is_ok_and(|is_done| is_done)
        {
            *wiped = last_erasure;
        }
    }

    /// The database, once it is open, undamaged and of this ledger.
    async fn sound_database(&self, end: Position) -> Result<Arc<Database>> {
        let (database, progress) = match self.database() {
            Ok(database) => match database.damage() {
                Some(cause) => {
                    self.note_damage(cause);
                    self.create_database().await?
                }
                None if self.state.borrow().progress.position <= end => return Ok(database),
                // While a cluster replaces a leader, the end can be out of date.
                None if self.is_of_this_ledger(&self.progress()).await? => return Ok(database),
                // The store has been restored under a running node.
                None => {
                    self.load_restrictions().await?;
                    self.open_database().await?
                }
            },
            Err(_) => self.open_database().await?,
        };
        self.in_use.lock().clear();
        self.state.send_modify(|state| state.progress = progress);
        Ok(self.database.lock().insert(Arc::new(database)).clone())
    }

    async fn is_of_this_ledger(&self, progress: &Progress) -> Result<bool> {
        if progress.position == 0 {
            return Ok(true);
        }
        Ok(self.ledger.get(&progress.key).await?.is_some_and(|fact| progress.ends_with(&fact)))
    }

    async fn open_database(&self) -> Result<(Database, Progress)> {
        self.close_database().await;
        let Some(file) = self.file.clone() else { return self.create_database().await };
        match spawn_blocking(move || Database::open(&file)).await? {
            Ok(Some((database, progress))) => {
                if self.is_of_this_ledger(&progress).await? {
                    return Ok((database, progress));
                }
                tracing::info!("the index is not of this ledger, so it is being built again");
                database.close().await;
            }
            Ok(None) => {}
            Err(error) if is_damage(&error) => self.note_damage(&format!("{error:#}")),
            Err(error) => return Err(error.context(format!("cannot open {}", self.name()))),
        }
        self.create_database().await
    }

    async fn create_database(&self) -> Result<(Database, Progress)> {
        let Progress { built_from, built_until, .. } = self.progress();
        let since = if built_until.is_some() { self.time.now() } else { built_from };
        self.state.send_modify(|state| state.progress = Progress::unbuilt(since));
        self.close_database().await;
        let file = self.file.clone();
        let created = spawn_blocking(move || Database::create(file.as_deref(), since)).await?;
        created.with_context(|| format!("cannot create {}", self.name()))
    }

    fn note_damage(&self, cause: &str) {
        self.damage.note_index(&self.name(), cause);
    }

    fn name(&self) -> String {
        let name = |file: &Arc<super::IndexFile>| format!("the index {}", file.path.display());
        self.file.as_ref().map_or_else(|| "the temporary index".into(), name)
    }
}
