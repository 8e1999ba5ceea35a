//! A log that lasts as long as the process.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use dashmap::DashMap;
use futures::{StreamExt, stream};
use inarow_protocol::{RoomCode, Seq, Timestamp};

use super::{AppendError, CHUNK_BYTES, Entry, InUse, Lines, Log, last_of};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::time::earlier;

const KEEP_EMPTY_ROOMS: Duration = Duration::from_secs(60 * 60);

pub(crate) struct MemoryLog {
    rooms: Arc<DashMap<RoomCode, History, foldhash::fast::RandomState>>,
    retention: Option<Duration>,
    max_bytes: usize,
    bytes: AtomicUsize,
    full: AtomicBool,
}

#[derive(Default)]
struct History {
    lines: Vec<u8>,
    last: Seq,
    at: Timestamp,
}

impl History {
    /// Where the event after `after` begins.
    fn offset(&self, after: Seq) -> usize {
        if after == Seq(0) {
            return 0;
        }
        let later = self.last.0.saturating_sub(after.0) as usize;
        memchr::memrchr_iter(b'\n', &self.lines).nth(later).map_or(0, |end| end + 1)
    }

    fn chunk(&self, offset: usize) -> Option<Bytes> {
        let rest = self.lines.get(offset..).filter(|rest| !rest.is_empty())?;
        let least = CHUNK_BYTES.min(rest.len() - 1);
        let end = least + memchr::memchr(b'\n', &rest[least..])?;
        Some(Bytes::copy_from_slice(&rest[..=end]))
    }
}

impl MemoryLog {
    pub(crate) fn new(retention: Option<Duration>, max_bytes: usize) -> Self {
        Self { rooms: Arc::default(), retention, max_bytes, bytes: 0.into(), full: false.into() }
    }
}

#[async_trait]
impl Log for MemoryLog {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        if self.bytes.load(Ordering::Relaxed) >= self.max_bytes {
            if !self.full.swap(true, Ordering::Relaxed) {
                tracing::error!("the memory store has reached --max-memory-store");
            }
            return Err(AppendError::Refused);
        }
        let history = match entry.after {
            Seq(0) => Some(self.rooms.entry(entry.room).or_default()),
            _ => self.rooms.get_mut(&entry.room),
        };
        let mut history = history.filter(|h| h.last == entry.after).ok_or(AppendError::Conflict)?;
        let before = history.lines.capacity();
        history.lines.extend_from_slice(&entry.lines);
        (history.last, history.at) = (entry.last, entry.at);
        if history.lines.capacity() > before {
            self.bytes.fetch_add(history.lines.capacity() - before, Ordering::Relaxed);
        }
        Ok(())
    }

    fn read(&self, room: RoomCode, after: Seq) -> Lines {
        let rooms = self.rooms.clone();
        let mut offset = rooms.get(&room).map_or(0, |history| history.offset(after));
        let chunks = std::iter::from_fn(move || {
            let chunk = rooms.get(&room)?.chunk(offset)?;
            offset += chunk.len();
            Some(Ok(chunk))
        });
        stream::iter(chunks).boxed()
    }

    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>> {
        Ok(self.rooms.get(&room).and_then(|history| last_of(&history.lines)))
    }

    async fn uptime(&self) -> anyhow::Result<Uptime> {
        Ok(Uptime::default())
    }

    /// No room outlives the process, so there is no uptime to store.
    async fn check_in(&self, downtime: &Downtime) {
        let _ = downtime.check_store(async { self.is_ready().then_some(()).ok_or(()) }).await;
    }

    async fn expire(&self, now: Timestamp, in_use: InUse<'_>) -> Vec<RoomCode> {
        let any_room = self.retention.map(|retention| earlier(now, retention));
        let empty_room = earlier(now, KEEP_EMPTY_ROOMS);
        let mut expired = Vec::new();
        self.rooms.retain(|room, history| {
            let over = match any_room {
                Some(cutoff) => history.at <= cutoff,
                None => history.at <= empty_room && !in_use(*room),
            };
            if over {
                self.bytes.fetch_sub(history.lines.capacity(), Ordering::Relaxed);
                self.full.store(false, Ordering::Relaxed);
                expired.push(*room);
            }
            !over
        });
        expired
    }

    async fn delete(&self, room: RoomCode) -> anyhow::Result<()> {
        if let Some((_, history)) = self.rooms.remove(&room) {
            self.bytes.fetch_sub(history.lines.capacity(), Ordering::Relaxed);
        }
        Ok(())
    }

    async fn size(&self) -> anyhow::Result<u64> {
        Ok(self.bytes.load(Ordering::Relaxed) as u64)
    }

    fn is_ready(&self) -> bool {
        self.bytes.load(Ordering::Relaxed) < self.max_bytes
    }
}
