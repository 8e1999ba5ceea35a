//! A log that several nodes write to, through a broker that replicates it.
//!
//! No node owns a room. Each append is conditional on the offset of the room's last entry, so exactly one
//! of two racing writers succeeds. The loser reads the winner's entry, and handles its requests again.

mod broker;
mod call_limiter;
mod cursor;
mod deleting;
mod expiry;
mod followed_rooms;
mod gap_detector;
mod message;
mod migration;
mod readiness;
mod rewriting;

use std::sync::{Arc, OnceLock};
use std::task::Poll;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use async_trait::async_trait;
use backon::{BackoffBuilder, ExponentialBuilder, Retryable};
use bytes::Bytes;
use futures::future::ready;
use futures::{StreamExt, TryStreamExt, stream};
use inarow_protocol::{RoomCode, Seq, Timestamp};
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use self::broker::MAX_SCAN;
pub(crate) use self::broker::{Broker, Offset, Rejection, StoredMessage, Topic};
use self::call_limiter::CallLimiter;
use self::cursor::Cursor;
use self::followed_rooms::FollowedRooms;
use self::gap_detector::GapDetector;
use self::message::{Header, Message};
pub(crate) use self::migration::Migration;
use self::readiness::Readiness;
use super::{
    AppendError, Deleted, Edit, Entry, EntryFeed, FeedEntry, IsLoaded, Lines, Log, ReplicaBehind,
    Scan, Space, last_line_of,
};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::metrics::StoreMetrics;
use crate::base::time::Time;

/// How long one append or read is retried. A leader election takes up to about ten seconds.
const RETRY_TIMEOUT: Duration = Duration::from_secs(15);
const RETRY_BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(2))
    .with_max_delay(Duration::from_millis(200))
    .without_max_times();
/// The most concurrent broker calls for running games. Loading rooms has a separate limit, so that many
/// players reconnecting at once cannot delay moves.
const MAX_CONCURRENT_GAME_CALLS: usize = 256;
const MAX_CONCURRENT_BACKGROUND_CALLS: usize = 32;
const CONCURRENT_DELETES: usize = 8;
/// A node skips saving the cluster's uptime record if another node saved the record this recently.
const UPTIME_SAVE_INTERVAL: Duration = Duration::from_millis(400);

/// The log of rooms' events for a cluster, which all nodes write to through a message broker.
pub(crate) struct SharedLog {
    shared: Arc<Shared>,
    _tasks: JoinSet<()>,
}

/// The state that a `SharedLog` shares with its background tasks.
struct Shared {
    broker: Arc<dyn Broker>,
    rooms: FollowedRooms,
    gaps: GapDetector,
    moves: CallLimiter,
    loads: CallLimiter,
    metrics: StoreMetrics,
    readiness: Mutex<Readiness>,
    /// For each shard and filter, the timestamp of the oldest message not yet checked for expiry.
    oldest_unexamined: Mutex<foldhash::HashMap<(u8, expiry::RoomFilter), Timestamp>>,
    /// Held while deleted rooms' messages are being removed.
    cleanup_lock: tokio::sync::Mutex<()>,
    /// The earliest time at which this node may erase the next message. Erasing is throttled.
    next_erase_at: tokio::sync::Mutex<Instant>,
    time: Time,
}

impl SharedLog {
    pub(crate) fn new(broker: Arc<dyn Broker>, time: Time) -> Self {
        let metrics = StoreMetrics::default();
        let shared = Arc::new(Shared {
            broker,
            rooms: FollowedRooms::default(),
            gaps: GapDetector::default(),
            moves: CallLimiter::new(MAX_CONCURRENT_GAME_CALLS, metrics.moves_waiting.clone()),
            loads: CallLimiter::new(MAX_CONCURRENT_BACKGROUND_CALLS, metrics.loads_waiting.clone()),
            metrics,
            readiness: Mutex::new(Readiness::new(time.now())),
            oldest_unexamined: Default::default(),
            cleanup_lock: Default::default(),
            next_erase_at: Instant::now().into(),
            time,
        });
        let mut tasks = JoinSet::new();
        tasks.spawn(shared.clone().run_gap_detection());
        tasks.spawn(shared.clone().run_rechecks());
        tasks.spawn(shared.clone().publish_append_notices());
        tasks.spawn(shared.clone().receive_append_notices());
        tasks.spawn(shared.clone().run_cleanup());
        Self { shared, _tasks: tasks }
    }
}

impl Shared {
    fn is_ready(&self) -> bool {
        self.readiness.lock().is_ready
    }

    /// Decodes a room's incoming message. Returns `None` if the room has seen that offset or a later one.
    fn accept_message(&self, room: RoomCode, stored: StoredMessage) -> Option<Result<FeedEntry>> {
        self.gaps.account_for(room, stored.offset);
        self.rooms.mark_seen(room, stored.offset).then(|| {
            let Message { offset, header, lines } = message::decode(stored)?;
            ensure!(!header.deleted, Deleted);
            self.rooms.add_offset(room, &header, offset);
            Ok(FeedEntry { after: header.after, last: header.last, lines })
        })
    }

    /// Reads the uptime record and its offset. Returns the default for a damaged record, until the next save.
    async fn read_uptime(&self) -> Result<(Uptime, Offset)> {
        let read = |StoredMessage { offset, payload }| {
            (serde_json::from_slice(&payload).unwrap_or_default(), offset)
        };
        Ok(self.broker.last(Topic::Uptime).await?.map(read).unwrap_or_default())
    }

    /// Saves the uptime record only if it is still at `offset`, so that no other node's update is lost.
    async fn store_uptime(&self, downtime: &Downtime, stored_at: Timestamp, offset: Offset) {
        let fresh = stored_at..stored_at + UPTIME_SAVE_INTERVAL;
        let next = downtime.uptime();
        if fresh.contains(&next.serving_at) || downtime.needs_fresh_uptime() {
            return;
        }
        let payload = serde_json::to_vec(&next).expect("an uptime is valid JSON");
        match self.broker.append(Topic::Uptime, offset, payload.into()).await {
            Ok(_) => downtime.record_uptime(next.clone(), next.serving_at),
            // Another node has just saved the uptime.
            Err(Rejection::Mismatch) => {}
            // Moves cannot be stored while writes fail, so the store counts as down even if reads work.
            Err(rejection) => {
                if let Rejection::Full(_) = rejection {
                    self.readiness.lock().mark_full(&rejection, self.time.now());
                }
                downtime.record_store_failure();
            }
        }
    }

    /// Retries an append until it is known whether our entry or another was stored after offset
    /// `expected`. Retrying cannot store a duplicate, because each attempt is conditional on `expected`.
    async fn append_until_known(
        &self,
        room: RoomCode,
        expected: Offset,
        header: &Header,
        lines: &[u8],
    ) -> Result<Offset, AppendError> {
        let payload = header.encode(lines);
        let deadline = OnceLock::new();
        let mut delays = RETRY_BACKOFF.build();
        let mut may_be_stored = false;
        loop {
            let attempt = async {
                deadline.get_or_init(|| Instant::now() + RETRY_TIMEOUT);
                match self.is_ready() {
                    true => self.broker.append(Topic::Room(room), expected, payload.clone()).await,
                    false => Err(Rejection::NotStored(anyhow!("the store does not answer"))),
                }
            };
            let rejection = match self.moves.run(attempt).await {
                Ok(offset) => return Ok(offset),
                Err(Rejection::Mismatch) if !may_be_stored => return Err(AppendError::Conflict),
                Err(rejection @ Rejection::Full(_)) if !may_be_stored => {
                    self.readiness.lock().mark_full(&rejection, self.time.now());
                    return Err(AppendError::Refused);
                }
                Err(rejection) => rejection,
            };
            if let Rejection::Unknown(_) = rejection {
                self.metrics.unknown_outcomes.inc();
                may_be_stored = true;
            }
            if may_be_stored
                && let Ok(later) = self.moves.run(self.broker.after(room, expected)).await
                && let Some(next) = later.into_iter().next()
            {
                if next.payload == payload {
                    return Ok(next.offset);
                }
                if !message::decode(next).is_ok_and(|next| next.header.after > header.after) {
                    return Err(AppendError::Conflict);
                }
                // The entry after `expected` was rewritten, so its offset is lost. If the entry is ours, return
                // the outdated offset `expected`. The room's next append will conflict and re-read the log.
                if let Ok(replacement) = self.replacement(room, header.after).await {
                    let is_ours =
                        replacement.is_some_and(|replacement| replacement.header.id == header.id);
                    return is_ours.then_some(expected).ok_or(AppendError::Conflict);
                }
            }
            if !self.may_retry(&deadline) {
                tracing::error!("cannot append: {rejection}");
                let error = if may_be_stored { AppendError::InDoubt } else { AppendError::Refused };
                return Err(error);
            }
            sleep(delays.next().expect("the backoff has no limit")).await;
        }
    }

    async fn last_message(&self, room: RoomCode) -> Result<Option<StoredMessage>> {
        self.retry(|| self.broker.last(Topic::Room(room))).await
    }

    /// Reads at least one of a room's messages after `offset`, or fails with [`Deleted`].
    async fn messages_after(&self, room: RoomCode, offset: Offset) -> Result<Vec<StoredMessage>> {
        let later = self.retry(|| async {
            let later = self.broker.after(room, offset).await?;
            if later.is_empty() {
                ensure!(self.broker.last(Topic::Room(room)).await?.is_none(), ReplicaBehind);
            }
            Ok(later)
        });
        Ok(Some(later.await?).filter(|later| !later.is_empty()).ok_or(Deleted)?)
    }

    /// Reads the first internal record (note) after `offset` whose key matches `filter`.
    async fn next_by_key(
        &self,
        filter: &str,
        offset: Offset,
    ) -> Result<Option<(String, StoredMessage)>> {
        self.retry(|| self.broker.next_note(filter, offset)).await
    }

    /// Picks the concurrency limiter for a read. A read from the start of the log counts as loading a room.
    /// Any other read is for a running game, and shares the limiter for moves.
    fn limiter_for(&self, after: Seq) -> &CallLimiter {
        if after == Seq(0) { &self.loads } else { &self.moves }
    }

    fn may_retry(&self, deadline: &OnceLock<Instant>) -> bool {
        deadline.get().is_none_or(|deadline| Instant::now() < *deadline) && self.is_ready()
    }

    /// Retries a broker call under the concurrency limit for background work, so that it cannot delay moves.
    async fn retry<T, F>(&self, call: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        self.retry_in(&self.loads, call).await
    }

    async fn retry_in<T, F>(&self, limiter: &CallLimiter, call: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let deadline = OnceLock::new();
        let attempt = || async {
            // Start the timeout here, so that waiting for the limiter's first permit does not count.
            deadline.get_or_init(|| Instant::now() + RETRY_TIMEOUT);
            ensure!(self.is_ready(), "the store does not answer");
            call().await
        };
        (|| limiter.run(attempt())).retry(RETRY_BACKOFF).when(|_| self.may_retry(&deadline)).await
    }
}

#[async_trait]
impl Log for SharedLog {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        let Shared { rooms, gaps, metrics, .. } = &*self.shared;
        let header = Header::for_entry(&entry);
        let outcome = match rooms.newest(entry.room) {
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
        rooms.record_append(entry.room, &header, offset);
        gaps.record_append(entry.room, offset);
        Ok(())
    }

    fn read(&self, room: RoomCode, after: Seq) -> Lines {
        stream::once(Cursor::start(self.shared.clone(), room, after)).try_flatten().boxed()
    }

    fn read_known_range(&self, room: RoomCode, after: Seq, last: Seq) -> Lines {
        Cursor::lines(self.shared.clone(), room, after..last, None)
    }

    async fn last_line(&self, room: RoomCode) -> Result<Option<Bytes>> {
        let last = self.shared.last_message(room).await?.map(message::decode).transpose()?;
        let Some(last) = last.filter(|last| !last.header.deleted) else { return Ok(None) };
        if !last.lines.is_empty() {
            return Ok(last_line_of(&last.lines));
        }
        // The last message has no events (a rewrite appended it), so read the entry before it.
        let wanted = Seq(last.header.last.0.saturating_sub(1))..last.header.last;
        let chunks = Cursor::lines(self.shared.clone(), room, wanted, Some(last));
        chunks.try_fold(None, |line, chunk| ready(Ok(last_line_of(&chunk).or(line)))).await
    }

    /// Subscribes to the events that any node appends to the room.
    async fn follow(&self, room: RoomCode) -> Result<Option<EntryFeed>> {
        let mut feed = self.shared.retry(|| self.shared.broker.feed(room)).await?.fuse();
        let guard = self.shared.rooms.follow(room);
        let shared = self.shared.clone();
        let messages = stream::poll_fn(move |context| match feed.poll_next_unpin(context) {
            Poll::Ready(Some(stored)) => Poll::Ready(Some(stored)),
            _ => guard.poll_recovered(context).map(Some),
        });
        let news = messages.filter_map(move |stored| ready(shared.accept_message(room, stored)));
        Ok(Some(news.boxed()))
    }

    fn metrics(&self) -> StoreMetrics {
        self.shared.metrics.clone()
    }

    async fn past_retention(&self, now: Timestamp, _: IsLoaded<'_>) -> Vec<RoomCode> {
        self.shared.past_retention(now).await
    }

    async fn delete(&self, rooms: &[RoomCode]) -> Result<()> {
        let rooms = stream::iter(rooms.to_vec()).map(Ok);
        rooms.try_for_each_concurrent(CONCURRENT_DELETES, |room| self.shared.delete(room)).await
    }

    fn scan(&self) -> Scan {
        rewriting::scan(self.shared.clone())
    }

    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> Result<()> {
        self.shared.rewrite(room, edit).await
    }

    /// Clears deleted rooms from the broker's files. Other data is overwritten as soon as it is removed.
    async fn wipe(&self) -> Result<()> {
        self.shared.clean_up_deleted_rooms().await
    }

    async fn size(&self) -> Result<u64> {
        self.shared.broker.size().await
    }

    async fn space(&self) -> Result<Option<Space>> {
        self.shared.broker.space().await
    }

    fn is_ready(&self) -> bool {
        let readiness = self.shared.readiness.lock();
        readiness.is_ready && !readiness.is_full(self.shared.time.now())
    }

    async fn uptime(&self) -> Result<Uptime> {
        Ok(self.shared.retry(|| self.shared.read_uptime()).await?.0)
    }

    async fn check_health(&self, downtime: &Downtime) {
        let Shared { broker, readiness, time, .. } = &*self.shared;
        let check = async {
            let check = downtime.check_store(broker.check()).await;
            readiness.lock().record_check(&check, broker.is_connected(), time.now());
            check
        };
        // A failed read does not fail the check: moves still work while the uptime stream elects a leader.
        let read = async {
            let asked = time.now();
            let (stored, offset) = self.shared.read_uptime().await.ok()?;
            let stored_at = stored.serving_at;
            downtime.record_uptime(stored, asked);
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
