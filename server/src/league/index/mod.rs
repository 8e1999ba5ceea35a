//! The league's only interface to the ledger: writes entries (facts), answers queries and announces changes.
//!
//! Queries are answered from a local SQLite file, which can always be rebuilt from the ledger. One
//! task, the follower, applies new facts to that file.

mod commit;
mod database;
mod file;
mod follower;
mod reader;
mod restrictions;
mod sql;
mod subscribers;
mod tournament_answers;
mod tournament_cache;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use anyhow::Context;
use inarow_protocol::{PlayerId, Refusal, Timestamp, TournamentId};
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use tokio::sync::{Semaphore, watch};

use self::database::{Database, ReadQueue};
pub(crate) use self::file::IndexFile;
use self::reader::Reader;
use self::restrictions::Restrictions;
use self::sql::Progress;
pub(super) use self::sql::{
    IndexTransaction, MAX_NAMES, NameKind, OpenChallenge, OpenGame, PendingScrub, PublicName,
};
use self::subscribers::Subscribers;
pub(super) use self::tournament_answers::Answers;
pub(crate) use self::tournament_answers::PartsRequest;
pub(super) use self::tournament_cache::CachedTournament;
use self::tournament_cache::TournamentCache;
use super::model::facts::{Fact, digest};
use super::refusals::unavailable;
use crate::base::damage::DamageReporter;
use crate::base::spans::Span;
use crate::base::time::Time;
use crate::store::ledger::{FactNumber, Ledger};

/// How long a read waits for the index to catch up with the ledger.
const SYNC_TIMEOUT: Duration = Duration::from_secs(5);
/// The most ledger calls in flight for clients, so that they cannot delay the server's own calls.
const MAX_CLIENT_CALLS: usize = 8;

/// Writes entries to the ledger, and answers queries about them from a local SQLite file.
pub(crate) struct Index {
    ledger: Arc<dyn Ledger>,
    /// The index's SQLite file. `None` if the index uses a temporary file.
    file: Option<Arc<IndexFile>>,
    time: Time,
    damage: DamageReporter,
    /// The connections to the index's file. `None` until the file has been opened.
    database: Mutex<Option<Arc<Database>>>,
    restrictions: RwLock<Restrictions>,
    /// A copy of `Restrictions::last_erasure`, which every move reads and so must not need a lock.
    pub(super) last_erasure: AtomicU64,
    tournament_cache: Arc<Mutex<TournamentCache>>,
    /// Those who follow a player's rooms and tournaments, by the hash of the player's id.
    player_subscribers: Mutex<Subscribers<String>>,
    /// How far the index has read the ledger. Subscribers are also notified whenever `restrictions` is updated.
    progress: watch::Sender<Progress>,
    /// The highest ledger entry number that a reader has waited for. Sending triggers an index update.
    sync_target: watch::Sender<FactNumber>,
    /// When the index fell behind the ledger; `None` while the index is up to date.
    behind_since: Mutex<Option<Timestamp>>,
    client_call_permits: Semaphore,
}

impl Index {
    /// Opens the index: loads all bans and erasures, and then applies other ledger entries for up to a second.
    pub(crate) async fn open(
        ledger: Arc<dyn Ledger>,
        file: Option<IndexFile>,
        time: Time,
        damage: DamageReporter,
    ) -> anyhow::Result<Arc<Self>> {
        let index = Self {
            ledger,
            file: file.map(Arc::new),
            progress: watch::Sender::new(Progress::unbuilt(time.now())),
            time,
            damage,
            database: Mutex::default(),
            restrictions: RwLock::default(),
            last_erasure: AtomicU64::new(0),
            tournament_cache: Arc::new(Mutex::new(TournamentCache::new())),
            player_subscribers: Mutex::new(Subscribers::new()),
            sync_target: watch::Sender::new(0),
            behind_since: Mutex::default(),
            client_call_permits: Semaphore::new(MAX_CLIENT_CALLS),
        };
        index.start().await?;
        Ok(Arc::new(index))
    }

    /// Writes a ledger entry. If the key is already in use, keeps the existing entry and still returns `Ok`.
    pub(super) async fn write(&self, key: &str, fact: &Fact) -> Result<(), Refusal> {
        let body = serde_json::to_vec(fact).expect("a fact is valid JSON");
        let outcome = self.ledger.insert(key, body.into()).await;
        self.wake_follower();
        outcome.map_err(unavailable)
    }

    /// Deletes unneeded ledger entries. With `overwrite`, also wipes their bytes from the store's files.
    pub(super) async fn remove(&self, keys: &[String], overwrite: bool) -> Result<(), Refusal> {
        self.ledger.remove(keys, overwrite).await.map_err(unavailable)
    }

    /// A reader for answering clients' requests.
    pub(super) fn client(&self) -> Reader<'_> {
        Reader { index: self, queue: ReadQueue::Client }
    }

    /// A reader for the server's own work, such as starting a game.
    pub(super) fn internal(&self) -> Reader<'_> {
        Reader { index: self, queue: ReadQueue::Internal }
    }

    /// Returns the current bans and the list of erased players.
    pub(crate) fn restrictions(&self) -> RwLockReadGuard<'_, Restrictions> {
        self.restrictions.read()
    }

    /// Subscribes to all changes, including bans and erasures. Subscribe before reading, so that none is missed.
    pub(crate) fn subscribe(&self) -> watch::Receiver<Progress> {
        self.progress.subscribe()
    }

    /// Subscribes to one tournament's changes.
    pub(super) fn subscribe_to_tournament(&self, id: TournamentId) -> watch::Receiver<()> {
        self.tournament_cache.lock().subscribers.subscribe(id)
    }

    /// Subscribes to changes in which rooms and tournaments a player has, and to moves in those rooms.
    pub(super) fn subscribe_to_player(&self, player: &PlayerId) -> watch::Receiver<()> {
        self.player_subscribers.lock().subscribe(digest(player))
    }

    /// Wakes a player's subscribers for a change that is not in the ledger, such as a move.
    pub(crate) fn notify_player(&self, player: &PlayerId) {
        let digest = digest(player);
        self.player_subscribers.lock().notify(&digest);
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress.borrow().clone()
    }

    /// The number of the ledger entry that last renamed an entrant of a tournament, or 0 if there is none.
    pub(crate) fn last_rename(&self) -> FactNumber {
        self.progress.borrow().last_rename
    }

    /// The period of the latest rebuild, during which the index answered no queries.
    pub(super) fn rebuild_period(&self) -> Span {
        let Progress { built_from, built_until, .. } = *self.progress.borrow();
        built_from..built_until.unwrap_or_else(|| self.time.now())
    }

    pub(crate) fn lag(&self) -> Duration {
        self.behind_since.lock().map_or(Duration::ZERO, |since| self.time.now().since(since))
    }

    /// Whether reads are expected to succeed.
    pub(crate) fn is_ready(&self) -> bool {
        self.progress.borrow().built_until.is_some() && self.lag() < SYNC_TIMEOUT
    }

    /// Stores what this node has learnt from a room's log, so that it need not read the log again. A rebuild
    /// forgets such notes.
    pub(super) async fn note(
        &self,
        write: impl FnOnce(&IndexTransaction<'_>) -> anyhow::Result<()> + Send + 'static,
    ) -> Result<(), Refusal> {
        self.database().map_err(unavailable)?.write(write).await.map_err(unavailable)
    }

    /// Closes the index's file.
    pub(crate) async fn close(&self) {
        let database = self.database.lock().take();
        if let Some(database) = database {
            database.close().await;
        }
    }

    fn database(&self) -> anyhow::Result<Arc<Database>> {
        self.database.lock().clone().context("the index is not open")
    }

    /// Wakes the background task that applies new ledger entries to the index.
    fn wake_follower(&self) {
        self.sync_target.send_modify(|_| ());
    }
}
