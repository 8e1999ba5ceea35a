//! A log in memory, which is lost when the process ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use dashmap::DashMap;
use futures::{StreamExt, stream};
use inarow_protocol::{RoomCode, Seq, Timestamp};

use super::{
    AppendError, CHUNK_BYTES, EXPIRY_BATCH, Edit, Entry, IsLoaded, Lines, Log, Scan, Space,
    apply_edit, last_line_of,
};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::time::earlier;

const KEEP_EMPTY_ROOMS: Duration = Duration::from_secs(60 * 60);
const CHUNKS_PER_SCAN_BATCH: usize = 32;

type Rooms = DashMap<RoomCode, History, foldhash::fast::RandomState>;

pub(crate) struct MemoryLog {
    rooms: Arc<Rooms>,
    retention: Option<Duration>,
    max_bytes: usize,
    bytes: AtomicUsize,
    has_logged_full: AtomicBool,
}

#[derive(Default)]
struct History {
    chunks: Vec<Chunk>,
    at: Timestamp,
}

/// Whole entries, joined until they pass [`CHUNK_BYTES`].
#[derive(Default)]
struct Chunk {
    lines: Vec<u8>,
    last: Seq,
}

impl History {
    fn last(&self) -> Seq {
        self.chunks.last().map_or(Seq(0), |chunk| chunk.last)
    }

    /// Returns the events from just after `after` to the end of that chunk, and the last one's number.
    fn read(&self, after: Seq) -> Option<(Bytes, Seq)> {
        let Chunk { lines, last } =
            self.chunks.get(self.chunks.partition_point(|chunk| chunk.last <= after))?;
        let wanted = (last.0 - after.0) as usize;
        let start = memchr::memrchr_iter(b'\n', lines).nth(wanted).map_or(0, |end| end + 1);
        Some((Bytes::copy_from_slice(&lines[start..]), *last))
    }
}

fn read(rooms: Arc<Rooms>, room: RoomCode, mut after: Seq) -> impl Iterator<Item = Bytes> {
    std::iter::from_fn(move || {
        let (lines, last) = rooms.get(&room)?.read(after)?;
        after = last;
        Some(lines)
    })
}

impl MemoryLog {
    pub(crate) fn new(retention: Option<Duration>, max_bytes: usize) -> Self {
        Self {
            rooms: Arc::default(),
            retention,
            max_bytes,
            bytes: 0.into(),
            has_logged_full: false.into(),
        }
    }

    fn track_resize(&self, before: usize, after: usize) {
        if after != before {
            // Atomic addition wraps, so this subtracts if the size has shrunk.
            self.bytes.fetch_add(after.wrapping_sub(before), Ordering::Relaxed);
        }
    }
}

#[async_trait]
impl Log for MemoryLog {
    async fn append(&self, entry: Entry) -> Result<(), AppendError> {
        if self.bytes.load(Ordering::Relaxed) >= self.max_bytes {
            if !self.has_logged_full.swap(true, Ordering::Relaxed) {
                tracing::error!("the memory store has reached --max-memory-store");
            }
            return Err(AppendError::Refused);
        }
        let history = match entry.after {
            Seq(0) => Some(self.rooms.entry(entry.room).or_default()),
            _ => self.rooms.get_mut(&entry.room),
        };
        let mut history =
            history.filter(|history| history.last() == entry.after).ok_or(AppendError::Conflict)?;
        history.at = entry.at;
        if history.chunks.last().is_none_or(|chunk| chunk.lines.len() >= CHUNK_BYTES) {
            history.chunks.push(Chunk::default());
        }
        let chunk = history.chunks.last_mut().expect("it has just been given one");
        let before = chunk.lines.capacity();
        chunk.lines.extend_from_slice(&entry.lines);
        chunk.last = entry.last;
        if chunk.lines.len() >= CHUNK_BYTES {
            chunk.lines.shrink_to_fit();
        }
        self.track_resize(before, chunk.lines.capacity());
        Ok(())
    }

    fn read(&self, room: RoomCode, after: Seq) -> Lines {
        stream::iter(read(self.rooms.clone(), room, after)).map(Ok).boxed()
    }

    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>> {
        Ok(self.rooms.get(&room).and_then(|history| last_line_of(&history.chunks.last()?.lines)))
    }

    async fn uptime(&self) -> anyhow::Result<Uptime> {
        Ok(Uptime::default())
    }

    /// No room outlives the process, so there is no uptime to store.
    async fn check_health(&self, downtime: &Downtime) {
        let _ = downtime.check_store(async { self.is_ready().then_some(()).ok_or(()) }).await;
    }

    async fn past_retention(&self, now: Timestamp, is_loaded: IsLoaded<'_>) -> Vec<RoomCode> {
        let cutoff = earlier(now, self.retention.unwrap_or(KEEP_EMPTY_ROOMS));
        let old = self.rooms.iter().filter(|history| history.at <= cutoff).map(|it| *it.key());
        old.filter(|room| self.retention.is_some() || !is_loaded(*room))
            .take(EXPIRY_BATCH)
            .collect()
    }

    async fn delete(&self, rooms: &[RoomCode]) -> anyhow::Result<()> {
        for (_, history) in rooms.iter().filter_map(|room| self.rooms.remove(room)) {
            self.track_resize(history.chunks.iter().map(|chunk| chunk.lines.capacity()).sum(), 0);
            self.has_logged_full.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    fn scan(&self) -> Scan {
        let rooms = self.rooms.clone();
        let codes = Vec::from_iter(rooms.iter().map(|history| *history.key()));
        let chunks = codes
            .into_iter()
            .flat_map(move |room| read(rooms.clone(), room, Seq(0)).map(move |it| (room, it)));
        stream::iter(chunks).chunks(CHUNKS_PER_SCAN_BATCH).map(Ok).boxed()
    }

    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> anyhow::Result<()> {
        for index in 0.. {
            {
                let mut history = self.rooms.get_mut(&room);
                let Some(chunk) = history.as_mut().and_then(|it| it.chunks.get_mut(index)) else {
                    break;
                };
                if let Some(lines) = apply_edit(edit, &chunk.lines)? {
                    let old = std::mem::replace(&mut chunk.lines, lines.into());
                    self.track_resize(old.capacity(), chunk.lines.capacity());
                }
            }
            tokio::task::yield_now().await;
        }
        Ok(())
    }

    async fn wipe(&self) -> anyhow::Result<()> {
        Ok(())
    }

    async fn size(&self) -> anyhow::Result<u64> {
        Ok(self.bytes.load(Ordering::Relaxed) as u64)
    }

    async fn space(&self) -> anyhow::Result<Option<Space>> {
        let total = self.max_bytes as u64;
        Ok(Some(Space { free: total.saturating_sub(self.size().await?), total }))
    }

    fn is_ready(&self) -> bool {
        self.bytes.load(Ordering::Relaxed) < self.max_bytes
    }
}
