//! The ledger and this node's index of it, as one thing to write facts to and to ask.

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Context;
use async_trait::async_trait;
use futures::future::try_join_all;
use inarow_protocol::{
    GameId, LineupEntry, PlayerId, Refusal, RoomCode, Seq, Timestamp, TournamentId,
};
use parking_lot::{Mutex, RwLock};
use tokio::sync::{Notify, watch};
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use super::bans::Bans;
use super::facts::{Entrant, Fact, Game, digest, fresh_key, game_key, record_key};
use super::index::{Index, Tally};
use super::unavailable;
use crate::base::blocking::Blocking;
use crate::base::time::Time;
use crate::rooms::Archive;
use crate::store::ledger::{Ledger, Position};
use crate::table::{Beginning, Outcome};
use crate::wire::caller::Caller;

/// How long a query waits for the index to have all that the ledger had when it was asked.
const CATCH_UP_PATIENCE: Duration = Duration::from_secs(5);

pub(crate) struct Books {
    pub(super) ledger: Arc<dyn Ledger>,
    pub(super) index: Blocking<Index>,
    pub(super) index_file: Option<PathBuf>,
    pub(super) bans: RwLock<Bans>,
    pub(super) time: Time,
    /// Counts the wishes for the follower to read the ledger to its end, and wakes it for them.
    pub(super) wishes: AtomicU64,
    pub(super) wished: Notify,
    /// The last of those wishes that has been met.
    pub(super) granted: watch::Sender<u64>,
    /// The last fact in the index.
    pub(super) position: watch::Sender<Position>,
    pub(super) tally: Mutex<Tally>,
    /// Since when the follower has been reading, or trying to, without reaching the end.
    pub(super) behind_since: Mutex<Option<Timestamp>>,
    /// When to look at which rooms.
    pub(super) looks: Mutex<BTreeSet<(Timestamp, RoomCode)>>,
    /// Wakes those who wait for one tournament to change, and the director for any.
    watched: Mutex<HashMap<TournamentId, watch::Sender<()>>>,
    pub(super) stirred: Notify,
    recording: TaskTracker,
    this: Weak<Self>,
}

/// What the index has of the player in a seat.
enum Known {
    As(String),
    Not,
    /// They were erased after they took the seat.
    Erased,
}

impl Known {
    fn of(
        index: &Index,
        entry: &LineupEntry,
        claimed_at: Option<Timestamp>,
    ) -> anyhow::Result<Self> {
        Ok(match entry.player.as_ref().zip(claimed_at) {
            None => Self::Not,
            Some((player, since)) if index.is_erased_since(&digest(player), since)? => Self::Erased,
            Some((player, _)) => index.alias(player, &entry.name)?.map_or(Self::Not, Self::As),
        })
    }
}

impl Books {
    /// The index is temporary until there is a fact to keep in `index_file`.
    pub(crate) fn new(
        ledger: Arc<dyn Ledger>,
        index_file: Option<PathBuf>,
        time: Time,
    ) -> anyhow::Result<Arc<Self>> {
        let index = Blocking::new(Index::temporary().context("cannot make an index")?);
        let (bans, wishes, wished, granted, position, looks, watched, stirred, recording) =
            Default::default();
        Ok(Arc::new_cyclic(|this| Self {
            ledger,
            index,
            index_file,
            bans,
            time,
            wishes,
            wished,
            granted,
            position,
            tally: Mutex::default(),
            behind_since: Mutex::default(),
            looks,
            watched,
            stirred,
            recording,
            this: this.clone(),
        }))
    }

    pub(crate) fn tally(&self) -> Tally {
        *self.tally.lock()
    }

    pub(crate) fn lag(&self) -> Duration {
        self.behind_since.lock().map_or(Duration::ZERO, |since| self.time.now().since(since))
    }

    /// Returns once the index has every fact that was stored before the call, by any node.
    pub(crate) async fn catch_up(&self) -> anyhow::Result<()> {
        let wish = self.wishes.fetch_add(1, Ordering::SeqCst) + 1;
        self.wished.notify_one();
        let mut granted = self.granted.subscribe();
        let met = timeout(CATCH_UP_PATIENCE, granted.wait_for(|granted| *granted >= wish)).await;
        met.map(drop).ok().context("the index is behind the ledger")
    }

    pub(super) async fn ask<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Index) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        self.index.run(|index| query(index)).await
    }

    /// Asks once the index has caught up, as every answer to a client must.
    pub(super) async fn ask_afresh<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Index) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.catch_up().await.map_err(unavailable)?;
        self.ask(query).await.map_err(unavailable)
    }

    pub(super) async fn write(&self, key: &str, fact: &Fact) -> anyhow::Result<()> {
        let outcome = self.ledger.insert(key, fact.write()).await;
        self.wished.notify_one();
        outcome
    }

    pub(super) async fn read(&self, key: &str) -> anyhow::Result<Option<Fact>> {
        self.ledger.get(key).await?.as_ref().map(Fact::read).transpose()
    }

    pub(super) async fn write_record(&self, game: Game, outcome: Outcome) -> anyhow::Result<()> {
        self.write(&record_key(game.id), &Fact::Recorded { game, outcome }).await
    }

    /// Whether a connection's address is banned, or a player that it speaks for.
    pub(crate) fn has_banned(&self, caller: &Caller) -> bool {
        self.bans.read().has_caller(caller)
    }

    /// Whether the address of a request over HTTP is banned.
    pub(crate) fn has_banned_address(&self, ip: IpAddr) -> bool {
        self.bans.read().has_address(ip.to_canonical())
    }

    /// Tells of each change that is folded into a tournament from now on.
    pub(super) fn watch(&self, id: TournamentId) -> watch::Receiver<()> {
        let mut watched = self.watched.lock();
        if watched.len() == watched.capacity() {
            watched.retain(|_, sender| !sender.is_closed());
        }
        watched.entry(id).or_default().subscribe()
    }

    pub(super) fn announce(&self, changed: &[TournamentId]) {
        let watched = self.watched.lock();
        changed.iter().filter_map(|id| watched.get(id)).for_each(|sender| sender.send_replace(()));
        if !changed.is_empty() {
            self.stirred.notify_one();
        }
    }

    /// Waits for the records that are being written, and closes the index.
    pub(crate) async fn close(&self) {
        self.recording.close();
        self.recording.wait().await;
        self.index.close().await;
    }

    /// The key of a fact that holds `player` under `name`, which is stored if there is none yet.
    pub(super) async fn alias(&self, player: PlayerId, name: String) -> anyhow::Result<String> {
        let asked = (player.clone(), name.clone());
        match self.ask(move |index| index.alias(&asked.0, &asked.1)).await? {
            Some(known) => Ok(known),
            None => self.new_alias(player, name).await,
        }
    }

    async fn new_alias(&self, player: PlayerId, name: String) -> anyhow::Result<String> {
        let alias = fresh_key("alias");
        self.write(&alias, &Fact::Alias { player, name }).await.map(|()| alias)
    }

    /// How the archive is to name one of a game's players, and the digest that their rating goes by.
    async fn entrant(
        &self,
        entry: LineupEntry,
        known: Known,
    ) -> anyhow::Result<(Entrant, Option<String>)> {
        let LineupEntry { player, name, bot, .. } = entry;
        let Some(player) = player else {
            return Ok((
                bot.map_or(Entrant::Name(name.clone()), |level| Entrant::Bot { name, level }),
                None,
            ));
        };
        let digest = Some(digest(&player));
        Ok(match known {
            Known::As(alias) => (Entrant::Alias(alias), digest),
            Known::Not => (Entrant::Alias(self.new_alias(player, name).await?), digest),
            // An alias that was never stored reads as one that has been erased.
            Known::Erased => (Entrant::Alias(fresh_key("alias")), None),
        })
    }

    pub(super) async fn record_now(&self, id: GameId, outcome: Outcome) -> anyhow::Result<()> {
        let Some(Fact::Registered { game }) = self.read(&game_key(id)).await? else {
            anyhow::bail!("it is not registered");
        };
        self.write_record(game, outcome).await
    }
}

#[async_trait]
impl Archive for Books {
    async fn register(
        &self,
        room: RoomCode,
        after: Seq,
        beginning: &Beginning,
    ) -> anyhow::Result<()> {
        let Beginning { id, rules, public, tag, tournament, .. } = beginning.clone();
        let id = id.context("the game has no id")?;
        let (entries, claimed_at) = (beginning.players.clone(), beginning.claimed_at.clone());
        let look_up = move |index: &Index| {
            let seats = entries.into_iter().zip(claimed_at);
            let known = seats.map(|(entry, since)| Ok((Known::of(index, &entry, since)?, entry)));
            (!index.is_open(id)?).then(|| known.collect::<anyhow::Result<Vec<_>>>()).transpose()
        };
        // A hosted game is registered when its room is opened.
        let Some(seats) = self.ask(look_up).await? else { return Ok(()) };
        let entrants =
            try_join_all(seats.into_iter().map(|(known, entry)| self.entrant(entry, known)));
        let (players, digests) = entrants.await?.into_iter().unzip();
        let digests = if rules.rated() { digests } else { Vec::new() };
        let game = Game {
            id,
            room,
            after,
            at: self.time.now(),
            rules,
            players,
            public,
            tag,
            tournament,
            digests,
        };
        self.write(&game_key(id), &Fact::Registered { game }).await
    }

    fn record(&self, room: RoomCode, id: GameId, outcome: Outcome) {
        let Some(books) = self.this.upgrade() else { return };
        self.recording.spawn(async move {
            if let Err(error) = books.record_now(id, outcome).await {
                tracing::warn!("cannot record game {id} yet: {error:#}");
                books.look_at(room, books.time.now());
            }
        });
    }

    fn look_at(&self, room: RoomCode, at: Timestamp) {
        // Whole seconds, so that a room which comes and goes is not listed many times for one deadline.
        let at = if at > self.time.now() { Timestamp(at.0.next_multiple_of(1000)) } else { at };
        self.looks.lock().insert((at, room));
    }

    fn is_banned(&self, player: &PlayerId) -> bool {
        self.bans.read().has_player(player)
    }
}
