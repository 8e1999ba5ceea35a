//! The rooms that this node is subscribed to, and the offsets of their recent entries.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use dashmap::DashMap;
use futures::task::AtomicWaker;
use inarow_protocol::{RoomCode, Seq};
use parking_lot::Mutex;
use tokio::time::Instant;

use super::broker::{Offset, StoredMessage};
use super::message::Header;

/// How many offsets to keep for each room: enough to resume a client without reading from the start.
const OFFSETS_KEPT: usize = 600;
/// How long to wait before reading a room's last entry again, in case an outdated leader answered at first.
const RECHECK_DELAY: Duration = Duration::from_secs(10);

/// The rooms whose new messages this node is subscribed to.
#[derive(Clone, Default)]
pub(super) struct FollowedRooms(Arc<DashMap<RoomCode, FollowedRoom, foldhash::fast::RandomState>>);

#[derive(Default)]
struct FollowedRoom {
    /// For each recent entry, the number of its last event and its offset. The oldest entry is first.
    offsets: VecDeque<(Seq, Offset)>,
    /// The offset of the newest message that the room has appended or received.
    last_seen: Offset,
    /// When to read the room's last entry again, in case the room missed an entry without noticing.
    recheck_at: Option<Instant>,
    recovered: Arc<RefetchedMessage>,
}

/// Holds the newest message that the subscription lost and that was fetched again, until the room reads it.
#[derive(Default)]
struct RefetchedMessage {
    message: Mutex<Option<StoredMessage>>,
    waker: AtomicWaker,
}

/// Keeps a room in [`FollowedRooms`] until dropped.
pub(super) struct FollowGuard {
    rooms: FollowedRooms,
    room: RoomCode,
    recovered: Arc<RefetchedMessage>,
}

impl FollowGuard {
    /// Polls for a message that the subscription lost and that has been fetched again.
    pub(super) fn poll_recovered(&self, context: &Context<'_>) -> Poll<StoredMessage> {
        self.recovered.waker.register(context.waker());
        self.recovered.message.lock().take().map_or(Poll::Pending, Poll::Ready)
    }
}

impl Drop for FollowGuard {
    fn drop(&mut self) {
        self.rooms.0.remove(&self.room);
    }
}

impl FollowedRoom {
    fn add_offset(&mut self, &Header { last, .. }: &Header, offset: Offset) {
        // Compare offsets too, because an empty message has the same last event as the entry before it.
        if self.offsets.back().is_none_or(|&newest| newest < (last, offset)) {
            if self.offsets.len() == OFFSETS_KEPT {
                self.offsets.pop_front();
            }
            self.offsets.push_back((last, offset));
        }
    }
}

impl FollowedRooms {
    pub(super) fn follow(&self, room: RoomCode) -> FollowGuard {
        let followed = FollowedRoom {
            recheck_at: Some(Instant::now() + RECHECK_DELAY),
            ..FollowedRoom::default()
        };
        let recovered = followed.recovered.clone();
        self.0.insert(room, followed);
        FollowGuard { rooms: self.clone(), room, recovered }
    }

    /// Whether this node is subscribed to the room, and has seen no message of it at or after `offset`.
    pub(super) fn may_be_missing(&self, room: RoomCode, offset: Offset) -> bool {
        self.0.get(&room).is_some_and(|followed| followed.last_seen < offset)
    }

    pub(super) fn add_offset(&self, room: RoomCode, header: &Header, offset: Offset) {
        if let Some(mut followed) = self.0.get_mut(&room) {
            followed.add_offset(header, offset);
        }
    }

    /// Records this node's append. It proves that no message was missed, so any scheduled check is cancelled.
    pub(super) fn record_append(&self, room: RoomCode, header: &Header, offset: Offset) {
        if let Some(mut followed) = self.0.get_mut(&room) {
            followed.add_offset(header, offset);
            followed.last_seen = offset;
            followed.recheck_at = None;
        }
    }

    /// Records that the room received the message at `offset`. Returns whether it is the newest so far.
    pub(super) fn mark_seen(&self, room: RoomCode, offset: Offset) -> bool {
        let newer = self.0.get_mut(&room).filter(|followed| followed.last_seen < offset);
        newer.map(|mut followed| followed.last_seen = offset).is_some()
    }

    /// Returns the last event and offset of the newest known entry that ends at or before `seq`, or zeros.
    pub(super) fn at_or_before(&self, room: RoomCode, seq: Seq) -> (Seq, Offset) {
        let followed = self.0.get(&room);
        let mut known = followed.iter().flat_map(|followed| &followed.offsets);
        known.rfind(|(last, _)| *last <= seq).copied().unwrap_or((Seq(0), 0))
    }

    /// Returns the last event number and the offset of the room's newest known entry.
    pub(super) fn newest(&self, room: RoomCode) -> (Seq, Offset) {
        self.at_or_before(room, Seq(u64::MAX))
    }

    /// Delivers a re-fetched message, if this node is subscribed to the room and the room lacks the message.
    pub(super) fn deliver(&self, room: RoomCode, message: StoredMessage) {
        let Some(followed) = self.0.get(&room) else { return };
        let mut waiting = followed.recovered.message.lock();
        let waiting_offset = waiting.as_ref().map_or(0, |waiting| waiting.offset);
        if message.offset > followed.last_seen.max(waiting_offset) {
            *waiting = Some(message);
            followed.recovered.waker.wake();
        }
    }

    pub(super) fn recheck_now(&self, room: RoomCode) {
        self.0.entry(room).and_modify(|followed| followed.recheck_at = Some(Instant::now()));
    }

    /// Schedules a check for missed messages in every subscribed room of the shard.
    pub(super) fn recheck_shard(&self, shard: u8) {
        for mut followed in self.0.iter_mut().filter(|followed| followed.key().shard() == shard) {
            followed.recheck_at.get_or_insert_with(|| Instant::now() + RECHECK_DELAY);
        }
    }

    pub(super) fn take_due_rechecks(&self) -> Vec<RoomCode> {
        let now = Instant::now();
        let due = self.0.iter_mut().filter_map(|mut followed| {
            followed.recheck_at.take_if(|at| *at <= now).map(|_| *followed.key())
        });
        due.collect()
    }
}
