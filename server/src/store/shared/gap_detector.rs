//! Detects messages that a room's subscription has lost, for a whole shard at once.
//!
//! A shard's offsets are consecutive, so this node can check off each offset. An offset is checked off if
//! this node appended the message, if a room here received the message, or if the writer's *append notice*
//! names a room that does not need the message here. Every other offset is read from the shard. An idle shard
//! costs an occasional request, and a busy shard costs 16 bytes for each append by another node.

use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use backon::Retryable;
use bytes::Bytes;
use futures::future::join_all;
use futures::{StreamExt, stream};
use inarow_protocol::RoomCode;
use parking_lot::Mutex;
use tokio::time::sleep;

use super::{MAX_SCAN, Offset, Shared, Topic};

/// How often to look for lost messages. A lost message is fetched one to two intervals after it was stored.
const DETECTION_INTERVAL: Duration = Duration::from_millis(1500);
const NOTICE_INTERVAL: Duration = Duration::from_millis(500);
/// The size of an append notice: a room's code and an offset, each as 8 big-endian bytes.
const NOTICE_BYTES: usize = 16;
const MAX_APPEND_NOTICES_PER_MESSAGE: usize = 8192;
/// If more offsets than this need reading, as after a long freeze, read each room's last entry instead.
const MAX_UNREAD: u64 = 50_000;
const MAX_CONCURRENT_ROOM_RECHECKS: usize = 8;

#[derive(Default)]
pub(super) struct GapDetector {
    shards: Mutex<foldhash::HashMap<u8, ShardOffsets>>,
    /// The room and offset of each recent append by this node, encoded and waiting to be published.
    notices: Mutex<Vec<u8>>,
}

/// Tracks which of one shard's messages are known not to have been missed by any room on this node.
#[derive(Default)]
struct ShardOffsets {
    /// No room here is missing a message up to this offset. `known` lists later offsets that are not missing.
    accounted_through: Offset,
    known: BTreeSet<Offset>,
    /// The shard's last offset at the previous check. The next check reads unknown offsets up to here.
    target: Offset,
}

impl ShardOffsets {
    fn mark_checked_through(&mut self, offset: Offset) {
        self.accounted_through = self.accounted_through.max(offset);
        self.known = self.known.split_off(&(self.accounted_through + 1));
        while self.known.remove(&(self.accounted_through + 1)) {
            self.accounted_through += 1;
        }
    }

    /// Returns the next range of offsets to read, as (the offset before the range, the range's length).
    fn next_gap(&mut self) -> Option<(Offset, u64)> {
        self.mark_checked_through(0);
        let reach = self.accounted_through + 1..=self.target.min(self.accounted_through + MAX_SCAN);
        let last = reach.rev().find(|offset| !self.known.contains(offset))?;
        Some((self.accounted_through, last - self.accounted_through))
    }

    fn count_unread_offsets(&self) -> u64 {
        self.target.saturating_sub(
            self.accounted_through + self.known.range(..=self.target).count() as u64,
        )
    }
}

impl GapDetector {
    /// Records that no room at this node is missing the message at `offset`.
    pub(super) fn account_for(&self, room: RoomCode, offset: Offset) {
        self.with_shard(room.shard(), |offsets| offsets.known.insert(offset));
    }

    pub(super) fn record_append(&self, room: RoomCode, offset: Offset) {
        self.account_for(room, offset);
        self.notices.lock().extend([room.to_bits(), offset].map(u64::to_be_bytes).as_flattened());
    }

    fn with_shard<T>(&self, shard: u8, action: impl FnOnce(&mut ShardOffsets) -> T) -> Option<T> {
        self.shards.lock().get_mut(&shard).map(action)
    }
}

impl Shared {
    pub(super) async fn run_gap_detection(self: Arc<Self>) {
        loop {
            // Ignore errors, because the regular health check already reports broker failures.
            join_all(self.broker.shards().into_iter().map(|shard| self.fetch_missed(shard))).await;
            sleep(DETECTION_INTERVAL).await;
        }
    }

    async fn fetch_missed(&self, shard: u8) -> anyhow::Result<()> {
        let end = self.broker.end(shard).await?;
        let unread = self.gaps.with_shard(shard, |offsets| offsets.count_unread_offsets());
        if unread.is_none_or(|unread| unread > MAX_UNREAD) {
            let from_end = ShardOffsets { accounted_through: end, ..ShardOffsets::default() };
            self.gaps.shards.lock().insert(shard, from_end);
            self.rooms.recheck_shard(shard);
        }
        while let Some((after, count)) =
            self.gaps.with_shard(shard, ShardOffsets::next_gap).flatten()
        {
            let messages = self.broker.scan(shard, after, count).await?;
            if messages.is_empty() {
                // The messages were deleted, or an outdated leader answered, so check each room separately.
                self.rooms.recheck_shard(shard);
            }
            let through = messages.last().map_or(after + count, |(_, last)| last.offset);
            messages.into_iter().for_each(|(room, message)| self.rooms.deliver(room, message));
            self.metrics.audited.inc_by(count);
            self.gaps.with_shard(shard, |offsets| offsets.mark_checked_through(through));
        }
        self.gaps.with_shard(shard, |offsets| offsets.target = end);
        Ok(())
    }

    /// Re-reads the last entry of each room that is scheduled for a check, in case the room missed the entry.
    pub(super) async fn run_rechecks(self: Arc<Self>) {
        let recheck = async |room| match self.loads.run(self.broker.last(Topic::Room(room))).await {
            Ok(last) => last.into_iter().for_each(|last| self.rooms.deliver(room, last)),
            Err(_) => self.rooms.recheck_now(room),
        };
        loop {
            sleep(DETECTION_INTERVAL).await;
            let rooms = stream::iter(self.rooms.take_due_rechecks());
            rooms.for_each_concurrent(MAX_CONCURRENT_ROOM_RECHECKS, recheck).await;
        }
    }

    /// Periodically tells the other nodes which rooms this node has appended to, and at which offsets.
    pub(super) async fn publish_append_notices(self: Arc<Self>) {
        loop {
            sleep(NOTICE_INTERVAL).await;
            let notices = Bytes::from(mem::take(&mut *self.gaps.notices.lock()));
            for some in notices.chunks(MAX_APPEND_NOTICES_PER_MESSAGE * NOTICE_BYTES) {
                self.broker.send_append_notices(notices.slice_ref(some)).await;
            }
        }
    }

    /// Listens for other nodes' lists of their appends, and checks off those that no room here is missing.
    pub(super) async fn receive_append_notices(self: Arc<Self>) {
        let subscribe = || self.broker.append_notices();
        let Ok(mut messages) = subscribe.retry(std::iter::repeat(NOTICE_INTERVAL)).await else {
            return;
        };
        while let Some(notices) = messages.next().await {
            for &[room, offset] in notices.as_chunks::<8>().0.as_chunks::<2>().0 {
                let room = RoomCode::from_bits(u64::from_be_bytes(room));
                let offset = u64::from_be_bytes(offset);
                if !self.rooms.may_be_missing(room, offset) {
                    self.gaps.account_for(room, offset);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_due_and_unknown_is_read() {
        let mut offsets = ShardOffsets {
            accounted_through: 10,
            known: [3, 11, 12, 14, 16, 17, 20].into(),
            target: 17,
        };
        assert_eq!((offsets.next_gap(), offsets.count_unread_offsets()), (Some((12, 3)), 2));
        offsets.mark_checked_through(15);
        assert_eq!((offsets.next_gap(), offsets.accounted_through), (None, 17));
        offsets.target = 1000;
        assert_eq!(offsets.next_gap(), Some((17, MAX_SCAN)));
    }
}
