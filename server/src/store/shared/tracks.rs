//! What this node knows of the rooms that it follows: where their recent entries lie.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use dashmap::DashMap;
use futures::task::AtomicWaker;
use inarow_protocol::{RoomCode, Seq};
use parking_lot::Mutex;
use tokio::time::Instant;

use super::broker::{Offset, Stored};
use super::message::Header;

/// Enough to find the events that a returning client missed without reading from the start.
const OFFSETS_KEPT: usize = 600;
/// A read may have been answered by a leader that was being replaced, so it is repeated after this.
/// In the rare case that such a leader still answers then, the room's next entry shows what it lacks.
const DOUBT_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
pub(super) struct Tracks(Arc<DashMap<RoomCode, Track, foldhash::fast::RandomState>>);

#[derive(Default)]
struct Track {
    /// The last event and the offset of recent entries, oldest first.
    offsets: VecDeque<(Seq, Offset)>,
    /// The newest message that the room itself has appended or been given.
    heard: Offset,
    /// When to read the room's last entry, if it may lack one that no audit would find.
    doubted_at: Option<Instant>,
    found: Arc<Found>,
}

/// The newest message that has been read for a room, until the room takes it.
#[derive(Default)]
struct Found {
    message: Mutex<Option<Stored>>,
    waker: AtomicWaker,
}

/// Keeps a room tracked until it is dropped.
pub(super) struct Tracking {
    tracks: Tracks,
    room: RoomCode,
    found: Arc<Found>,
}

impl Tracking {
    pub(super) fn poll_found(&self, context: &Context<'_>) -> Poll<Stored> {
        self.found.waker.register(context.waker());
        self.found.message.lock().take().map_or(Poll::Pending, Poll::Ready)
    }
}

impl Drop for Tracking {
    fn drop(&mut self) {
        self.tracks.0.remove(&self.room);
    }
}

impl Track {
    fn note(&mut self, &Header { last, .. }: &Header, offset: Offset) {
        // A spacer ends at the same event as the entry before it.
        if self.offsets.back().is_none_or(|&newest| newest < (last, offset)) {
            if self.offsets.len() == OFFSETS_KEPT {
                self.offsets.pop_front();
            }
            self.offsets.push_back((last, offset));
        }
    }
}

impl Tracks {
    pub(super) fn track(&self, room: RoomCode) -> Tracking {
        let track = Track { doubted_at: Some(Instant::now() + DOUBT_AFTER), ..Track::default() };
        let found = track.found.clone();
        self.0.insert(room, track);
        Tracking { tracks: self.clone(), room, found }
    }

    /// Whether the room is here, and has had neither this message nor a later one.
    pub(super) fn may_lack(&self, room: RoomCode, offset: Offset) -> bool {
        self.0.get(&room).is_some_and(|track| track.heard < offset)
    }

    pub(super) fn note(&self, room: RoomCode, header: &Header, offset: Offset) {
        if let Some(mut track) = self.0.get_mut(&room) {
            track.note(header, offset);
        }
    }

    /// An append succeeds only at the room's end, so it leaves no doubt.
    pub(super) fn note_appended(&self, room: RoomCode, header: &Header, offset: Offset) {
        if let Some(mut track) = self.0.get_mut(&room) {
            track.note(header, offset);
            (track.heard, track.doubted_at) = (offset, None);
        }
    }

    /// Notes that the room is being given a message, and says whether it is newer than all before.
    pub(super) fn hear(&self, room: RoomCode, offset: Offset) -> bool {
        let newer = self.0.get_mut(&room).filter(|track| track.heard < offset);
        newer.map(|mut track| track.heard = offset).is_some()
    }

    /// The newest known entry that ends no later than `seq`, or else the room's start.
    pub(super) fn at_or_before(&self, room: RoomCode, seq: Seq) -> (Seq, Offset) {
        let track = self.0.get(&room);
        let known = track.and_then(|t| t.offsets.iter().rfind(|(last, _)| *last <= seq).copied());
        known.unwrap_or((Seq(0), 0))
    }

    pub(super) fn newest(&self, room: RoomCode) -> (Seq, Offset) {
        self.at_or_before(room, Seq(u64::MAX))
    }

    /// Leaves a message that was not from its feed for a room to take, if the room is here.
    pub(super) fn deliver(&self, room: RoomCode, message: Stored) {
        let Some(track) = self.0.get(&room).filter(|track| track.heard < message.offset) else {
            return;
        };
        let mut waiting = track.found.message.lock();
        if waiting.as_ref().is_none_or(|waiting| waiting.offset < message.offset) {
            *waiting = Some(message);
            track.found.waker.wake();
        }
    }

    pub(super) fn doubt(&self, room: RoomCode) {
        self.0.entry(room).and_modify(|track| track.doubted_at = Some(Instant::now()));
    }

    pub(super) fn doubt_all(&self, shard: u8) {
        for mut track in self.0.iter_mut().filter(|track| track.key().shard() == shard) {
            track.doubted_at.get_or_insert_with(|| Instant::now() + DOUBT_AFTER);
        }
    }

    pub(super) fn take_doubted(&self) -> Vec<RoomCode> {
        let now = Instant::now();
        self.0
            .iter_mut()
            .filter_map(|mut track| track.doubted_at.take_if(|at| *at <= now).map(|_| *track.key()))
            .collect()
    }
}
