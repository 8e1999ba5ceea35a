//! A log that several nodes write to, through a broker that replicates it.
//!
//! No node owns a room. Each append names the broker's offset of the room's last entry, so of two
//! racing writers exactly one succeeds, and the other reads what won and decides again.

mod audit;
mod broker;
mod cursor;
mod deleting;
mod expiry;
mod lane;
mod message;
mod migration;
mod readiness;
mod rewriting;
mod tracks;

use std::ops::Range;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use async_trait::async_trait;
use bytes::Bytes;
use futures::future::ready;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{RoomCode, Seq, Timestamp};
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use self::audit::Audit;
pub(crate) use self::broker::{Broker, Offset, Rejection, Stored};
use self::cursor::Cursor;
use self::lane::Lane;
use self::message::{Header, Message};
pub(crate) use self::migration::Migration;
use self::readiness::Readiness;
use self::tracks::Tracks;
use super::{
    AppendError, Deleted, Edit, Entry, InUse, Lines, Log, News, NewsFeed, Scan, Space, last_of,
};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::metrics::StoreMetrics;
use crate::base::time::Time;

/// How long one append or read keeps trying. An election takes up to about ten seconds.
const PATIENCE: Duration = Duration::from_secs(15);
/// The pause before trying again starts at the first of these and doubles up to the second.
const PAUSES: Range<Duration> = Duration::from_millis(2)..Duration::from_millis(200);
/// How many calls may be under way for rooms that are in memory, and for reading rooms from their start.
/// A crowd that reconnects thus waits here, where nothing times out, and not in front of running games.
const MOVES_AT_ONCE: usize = 256;
const LOADS_AT_ONCE: usize = 32;
const DELETES_AT_ONCE: usize = 8;
/// A node leaves the stored uptime alone if another has stored it this recently.
const UPTIME_FRESH: Duration = Duration::from_millis(400);

pub(crate) struct SharedLog {
    shared: Arc<Shared>,
    _chores: JoinSet<()>,
}

struct Shared {
    broker: Arc<dyn Broker>,
    tracks: Tracks,
    audit: Audit,
    moves: Lane,
    loads: Lane,
    metrics: StoreMetrics,
    readiness: Mutex<Readiness>,
    /// The time of the first message that retention has yet to look at, in each shard.
    next_to_age: Mutex<foldhash::HashMap<(u8, expiry::Kind), Timestamp>>,
    /// Held while deleted rooms are being cleared away.
    clearing: tokio::sync::Mutex<()>,
    /// When this node may next erase a message.
    next_erasure: tokio::sync::Mutex<Instant>,
    time: Time,
}

/// Paces the attempts at one thing.
struct Retries {
    deadline: Instant,
    pause: Duration,
}

impl Retries {
    fn new() -> Self {
        Self { deadline: Instant::now() + PATIENCE, pause: PAUSES.start }
    }

    /// Pauses, and says whether to try again.
    async fn again(&mut self, shared: &Shared) -> bool {
        sleep(self.pause).await;
        self.pause = PAUSES.end.min(2 * self.pause);
        Instant::now() < self.deadline && shared.is_ready()
    }
}

impl SharedLog {
    pub(crate) fn new(broker: Arc<dyn Broker>, time: Time) -> Self {
        let readiness = Mutex::new(Readiness::new(time.now()));
        let (tracks, audit, metrics): (_, _, StoreMetrics) = Default::default();
        let moves = Lane::new(MOVES_AT_ONCE, metrics.moves_waiting.clone());
        let loads = Lane::new(LOADS_AT_ONCE, metrics.loads_waiting.clone());
        let shared = Arc::new(Shared {
            broker,
            tracks,
            audit,
            moves,
            loads,
            metrics,
            readiness,
            next_to_age: Default::default(),
            clearing: Default::default(),
            next_erasure: Instant::now().into(),
            time,
        });
        let mut chores = JoinSet::new();
        chores.spawn(shared.clone().keep_auditing());
        chores.spawn(shared.clone().keep_settling_doubts());
        chores.spawn(shared.clone().keep_sending_receipts());
        chores.spawn(shared.clone().keep_taking_receipts());
        chores.spawn(shared.clone().keep_clearing());
        Self { shared, _chores: chores }
    }
}

impl Shared {
    fn is_ready(&self) -> bool {
        self.readiness.lock().is_ready()
    }

    /// What a message tells a room, unless the room has appended it or heard a later one.
    fn news_in(&self, room: RoomCode, stored: Stored) -> Option<anyhow::Result<News>> {
        self.audit.account_for(room, stored.offset);
        self.tracks.hear(room, stored.offset).then(|| {
            let Message { offset, header, lines } = message::decode(stored)?;
            ensure!(!header.deleted, Deleted);
            self.tracks.note(room, &header, offset);
            Ok(News { after: header.after, last: header.last, lines })
        })
    }

    /// The stored uptime and its offset. One that is damaged reads as none, and gets replaced.
    async fn read_uptime(&self) -> anyhow::Result<(Uptime, Offset)> {
        let read = |Stored { offset, payload }| {
            (serde_json::from_slice(&payload).unwrap_or_default(), offset)
        };
        Ok(self.broker.uptime().await?.map(read).unwrap_or_default())
    }

    /// Any node may store the uptime. The append is conditional, so none undoes another's.
    async fn store_uptime(&self, downtime: &Downtime, stored_at: Timestamp, offset: Offset) {
        let fresh = stored_at..stored_at + UPTIME_FRESH;
        let next = downtime.uptime();
        if fresh.contains(&next.serving_at) || downtime.needs_fresh_uptime() {
            return;
        }
        let payload = serde_json::to_vec(&next).expect("an uptime is valid JSON");
        match self.broker.store_uptime(offset, payload.into()).await {
            Ok(_) => downtime.note_stored(next.clone(), next.serving_at),
            // Another node has stored it just now.
            Err(Rejection::Mismatch) => {}
            // A store that can be read but not written to takes no moves.
            Err(rejection) => {
                if let Rejection::Full(_) = rejection {
                    self.readiness.lock().note_full(&rejection, self.time.now());
                }
                downtime.note_store_failure();
            }
        }
    }

    /// Sends the same bytes until it is known which entry follows `expected`. Sending them
    /// twice is safe, since the condition lets at most one copy in.
    async fn append_until_known(
        &self,
        room: RoomCode,
        expected: Offset,
        header: &Header,
        lines: &[u8],
    ) -> Result<Offset, AppendError> {
        let payload = header.seal(lines);
        let (mut retries, mut may_be_stored) = (None, false);
        loop {
            let attempt = async {
                retries.get_or_insert_with(Retries::new);
                match self.is_ready() {
                    true => self.broker.append(room, expected, payload.clone()).await,
                    false => Err(Rejection::NotStored(anyhow!("the store does not answer"))),
                }
            };
            let rejection = match self.moves.call(attempt).await {
                Ok(offset) => return Ok(offset),
                Err(Rejection::Mismatch) if !may_be_stored => return Err(AppendError::Conflict),
                Err(rejection @ Rejection::Full(_)) if !may_be_stored => {
                    self.readiness.lock().note_full(&rejection, self.time.now());
                    return Err(AppendError::Refused);
                }
                Err(rejection) => rejection,
            };
            self.metrics.unknown_outcomes.inc_by(matches!(rejection, Rejection::Unknown(_)).into());
            may_be_stored |= matches!(rejection, Rejection::Unknown(_));
            if may_be_stored
                && let Ok(later) = self.moves.call(self.broker.after(room, expected)).await
                && let Some(next) = later.into_iter().next()
            {
                if next.payload == payload {
                    return Ok(next.offset);
                }
                if !message::decode(next).is_ok_and(|next| next.header.after > header.after) {
                    return Err(AppendError::Conflict);
                }
                // The entry in that place has been rewritten since. Its offset is lost, so the next
                // append will conflict, and read on from the one before.
                if let Ok(holder) = self.replacement(room, header.after).await {
                    let is_ours = holder.is_some_and(|holder| holder.header.id == header.id);
                    return is_ours.then_some(expected).ok_or(AppendError::Conflict);
                }
            }
            if !retries.get_or_insert_with(Retries::new).again(self).await {
                tracing::error!("cannot append: {rejection}");
                return Err(if may_be_stored {
                    AppendError::InDoubt
                } else {
                    AppendError::Refused
                });
            }
        }
    }

    async fn last(&self, room: RoomCode) -> anyhow::Result<Option<Stored>> {
        self.persist(&self.loads, || self.broker.last(room)).await
    }

    /// At least one more message of a room that has one after `offset`, unless it is [`Deleted`].
    async fn messages_after(&self, room: RoomCode, offset: Offset) -> anyhow::Result<Vec<Stored>> {
        let later = self.persist(&self.loads, || async {
            let later = self.broker.after(room, offset).await?;
            let is_behind = later.is_empty() && self.broker.last(room).await?.is_some();
            ensure!(!is_behind, "the store's replicas are behind its leader");
            Ok(later)
        });
        Ok(Some(later.await?).filter(|later| !later.is_empty()).ok_or(Deleted)?)
    }

    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> anyhow::Result<Option<(String, Stored)>> {
        self.persist(&self.loads, || self.broker.next_note(filter, offset)).await
    }

    async fn persist<T, F>(&self, lane: &Lane, attempt: impl Fn() -> F) -> anyhow::Result<T>
    where
        F: Future<Output = anyhow::Result<T>>,
    {
        let mut retries = None;
        loop {
            let attempt = async {
                // The first wait for the lane is no failure, however long it is.
                retries.get_or_insert_with(Retries::new);
                ensure!(self.is_ready(), "the store does not answer");
                attempt().await
            };
            match lane.call(attempt).await {
                Err(_) if retries.get_or_insert_with(Retries::new).again(self).await => {}
                outcome => return outcome,
            }
        }
    }
}

#[async_trait]
impl Log for SharedLog {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        let (Shared { tracks, audit, metrics, .. }, header) = (&*self.shared, Header::of(&entry));
        let outcome = match tracks.newest(entry.room) {
            (newest, _) if newest != entry.after => Err(AppendError::Conflict),
            _ if !self.shared.is_ready() => Err(AppendError::Refused),
            (_, expected) => {
                self.shared.append_until_known(entry.room, expected, &header, &entry.lines).await
            }
        };
        if outcome == Err(AppendError::Conflict) {
            metrics.conflicts.inc();
        }
        let offset = outcome?;
        tracks.note_appended(entry.room, &header, offset);
        audit.note_appended(entry.room, offset);
        Ok(())
    }

    fn read(&self, room: RoomCode, after: Seq) -> Lines {
        stream::once(Cursor::start(self.shared.clone(), room, after)).try_flatten().boxed()
    }

    fn reread(&self, room: RoomCode, after: Seq, last: Seq) -> Lines {
        Cursor::lines(self.shared.clone(), room, after..last, None)
    }

    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>> {
        let last = self.shared.last(room).await?.map(message::decode).transpose()?;
        let Some(last) = last.filter(|last| !last.header.deleted) else { return Ok(None) };
        if !last.lines.is_empty() {
            return Ok(last_of(&last.lines));
        }
        // A spacer has no events.
        let wanted = Seq(last.header.last.0.saturating_sub(1))..last.header.last;
        let chunks = Cursor::lines(self.shared.clone(), room, wanted, Some(last));
        chunks.try_fold(None, |line, chunk| ready(Ok(last_of(&chunk).or(line)))).await
    }

    async fn follow(&self, room: RoomCode) -> anyhow::Result<Option<NewsFeed>> {
        let mut feed =
            self.shared.persist(&self.shared.loads, || self.shared.broker.feed(room)).await?.fuse();
        let (tracking, shared) = (self.shared.tracks.track(room), self.shared.clone());
        let heard = stream::poll_fn(move |context| match feed.poll_next_unpin(context) {
            Poll::Ready(Some(stored)) => Poll::Ready(Some(stored)),
            _ => tracking.poll_found(context).map(Some),
        });
        let news = heard.filter_map(move |stored| ready(shared.news_in(room, stored)));
        Ok(Some(news.boxed()))
    }

    fn metrics(&self) -> StoreMetrics {
        self.shared.metrics.clone()
    }

    async fn past_retention(&self, now: Timestamp, _: InUse<'_>) -> Vec<RoomCode> {
        self.shared.past_retention(now).await
    }

    async fn delete(&self, rooms: &[RoomCode]) -> anyhow::Result<()> {
        let rooms = stream::iter(rooms.to_vec()).map(Ok);
        rooms.try_for_each_concurrent(DELETES_AT_ONCE, |room| self.shared.delete(room)).await
    }

    fn scan(&self) -> Scan {
        rewriting::scan(self.shared.clone())
    }

    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> anyhow::Result<()> {
        self.shared.rewrite(room, edit).await
    }

    /// What was replaced, and the ledger's facts, were overwritten as they went.
    async fn wipe(&self) -> anyhow::Result<()> {
        self.shared.clear_deleted().await
    }

    async fn size(&self) -> anyhow::Result<u64> {
        self.shared.broker.size().await
    }

    async fn space(&self) -> anyhow::Result<Option<Space>> {
        self.shared.broker.space().await
    }

    fn is_ready(&self) -> bool {
        let readiness = self.shared.readiness.lock();
        readiness.is_ready() && !readiness.is_full(self.shared.time.now())
    }

    async fn uptime(&self) -> anyhow::Result<Uptime> {
        Ok(self.shared.persist(&self.shared.loads, || self.shared.read_uptime()).await?.0)
    }

    async fn check_in(&self, downtime: &Downtime) {
        let Shared { broker, readiness, time, .. } = &*self.shared;
        let check = async {
            let check = downtime.check_store(broker.check()).await;
            readiness.lock().note(&check, broker.is_connected(), time.now());
            check
        };
        // If only this fails, its stream is choosing a leader, which holds up no move.
        let read = async {
            let asked = time.now();
            let (stored, offset) = self.shared.read_uptime().await.ok()?;
            let stored_at = stored.serving_at;
            downtime.note_stored(stored, asked);
            Some((stored_at, offset))
        };
        if let (Ok(()), Some((stored_at, offset))) = tokio::join!(check, read) {
            self.shared.store_uptime(downtime, stored_at, offset).await;
        }
    }

    fn new_code(&self) -> RoomCode {
        self.shared.broker.new_code()
    }
}
