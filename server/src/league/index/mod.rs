//! The ledger and this node's index of it, as one thing to write facts to, to read and to subscribe to.
//!
//! The index is an SQLite file that holds nothing which cannot be made again. One task, the
//! follower, folds the ledger into it.

mod database;
mod file;
mod follower;
mod in_use;
mod reader;
mod restrictions;
mod tables;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use inarow_protocol::{GameId, Refusal, Seq, Timestamp, TournamentId};
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use tokio::sync::{Semaphore, watch};

use self::database::{Database, Lane};
pub(crate) use self::file::IndexFile;
use self::in_use::InUse;
use self::reader::Reader;
use self::restrictions::Restrictions;
use self::tables::Progress;
pub(super) use self::tables::{MAX_NAMES, OpenGame, Tables, Unscrubbed};
use super::model::facts::Fact;
use super::refusals::unavailable;
use crate::base::damage::Damage;
use crate::base::spans::Span;
use crate::base::time::Time;
use crate::store::ledger::{Ledger, Position};

/// How long a read waits for the index to have all that the ledger had when it was asked.
const SYNC_TIMEOUT: Duration = Duration::from_secs(5);
/// How many calls to the ledger clients' reads may have under way. The rest wait here, and not in
/// front of the server's own.
const PUBLIC_CALLS: usize = 8;

pub(crate) struct Index {
    ledger: Arc<dyn Ledger>,
    /// `None` for a temporary index.
    file: Option<Arc<IndexFile>>,
    time: Time,
    damage: Damage,
    /// `None` until the follower has opened it.
    database: Mutex<Option<Arc<Database>>>,
    restrictions: RwLock<Restrictions>,
    in_use: Arc<Mutex<InUse>>,
    state: watch::Sender<State>,
    /// The furthest position that a reader has waited for. Any change wakes the follower.
    wanted: watch::Sender<Position>,
    /// Since when the follower has been reading, or trying to, without reaching the end.
    behind_since: Mutex<Option<Timestamp>>,
    public_calls: Semaphore,
}

/// What subscribers are told.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) progress: Progress,
    /// The last fact that the restrictions have. While the tables are being built, it is ahead of them.
    restricted_through: Position,
    pub(crate) last_ban: Position,
    pub(crate) last_erasure: Position,
}

impl Index {
    /// Reads the bans and erasures, and as much of the rest as is quickly done.
    pub(crate) async fn open(
        ledger: Arc<dyn Ledger>,
        file: Option<IndexFile>,
        time: Time,
        damage: Damage,
    ) -> anyhow::Result<Arc<Self>> {
        let progress = Progress::unbuilt(time.now());
        let state = State { progress, restricted_through: 0, last_ban: 0, last_erasure: 0 };
        let index = Self {
            ledger,
            file: file.map(Arc::new),
            time,
            damage,
            database: Mutex::default(),
            restrictions: RwLock::default(),
            in_use: Arc::new(Mutex::new(InUse::new())),
            state: watch::Sender::new(state),
            wanted: watch::Sender::new(0),
            behind_since: Mutex::default(),
            public_calls: Semaphore::new(PUBLIC_CALLS),
        };
        index.start().await?;
        Ok(Arc::new(index))
    }

    /// Returns once a fact with this key is stored, whether this one or an earlier.
    pub(super) async fn write(&self, key: &str, fact: &Fact) -> Result<(), Refusal> {
        let outcome = self.ledger.insert(key, fact.write()).await;
        self.wake_follower();
        outcome.map_err(unavailable)
    }

    /// Removes facts that the index has let go of. If they `hold_text`, their bytes are overwritten.
    pub(super) async fn remove(&self, keys: &[String], hold_text: bool) -> Result<(), Refusal> {
        self.ledger.remove(keys, hold_text).await.map_err(unavailable)
    }

    /// For answering clients.
    pub(super) fn public(&self) -> Reader<'_> {
        Reader::new(self, Lane::Public)
    }

    /// For the server's own work, such as starting a game.
    pub(super) fn own(&self) -> Reader<'_> {
        Reader::new(self, Lane::Own)
    }

    pub(crate) fn restrictions(&self) -> RwLockReadGuard<'_, Restrictions> {
        self.restrictions.read()
    }

    /// Tells of every change from now on. Subscribe before reading, and none can be missed.
    pub(crate) fn subscribe(&self) -> watch::Receiver<State> {
        self.state.subscribe()
    }

    /// The same, for one tournament's changes.
    pub(super) fn subscribe_to(&self, id: TournamentId) -> watch::Receiver<()> {
        self.in_use.lock().watch(id)
    }

    pub(crate) fn progress(&self) -> Progress {
        self.state.borrow().progress.clone()
    }

    /// The time in which the tables were last being built, and so could answer nobody.
    pub(super) fn building(&self) -> Span {
        let Progress { built_from, built_until, .. } = self.state.borrow().progress;
        built_from..built_until.unwrap_or_else(|| self.time.now())
    }

    pub(crate) fn lag(&self) -> Duration {
        self.behind_since.lock().map_or(Duration::ZERO, |since| self.time.now().since(since))
    }

    /// Whether reads are expected to succeed.
    pub(crate) fn is_ready(&self) -> bool {
        self.state.borrow().progress.built_until.is_some() && self.lag() < SYNC_TIMEOUT
    }

    /// Notes that these open games were running after these events, to spare reading them again.
    pub(super) async fn note_running(&self, games: Vec<(GameId, Seq)>) -> Result<(), Refusal> {
        let note = move |tables: &Tables<'_>| {
            games.into_iter().try_for_each(|(id, at)| tables.note_running(id, at))
        };
        self.database().map_err(unavailable)?.write(note).await.map_err(unavailable)
    }

    /// A server whose archive nobody has used leaves no file for it.
    pub(crate) async fn close(&self) {
        self.close_database().await;
        if let Some(file) = self.file.as_ref().filter(|_| self.progress().position == 0) {
            let _ = file.remove();
        }
    }

    async fn close_database(&self) {
        let database = self.database.lock().take();
        if let Some(database) = database {
            database.close().await;
        }
    }

    fn database(&self) -> anyhow::Result<Arc<Database>> {
        self.database.lock().clone().context("the index is not open")
    }

    fn wake_follower(&self) {
        self.wanted.send_modify(|_| ());
    }
}
