//! A log and a ledger in memory, which are lost when the process ends.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use async_trait::async_trait;
use bytes::Bytes;
use dashmap::DashMap;
use futures::{StreamExt, stream};
use inarow_protocol::{Event, RoomCode, Seq, Timestamp};
use parking_lot::Mutex;

use super::ledger::{ENDING_PREFIX, FactNumber, Ledger, RECORD_PREFIX, StoredFact, take_page};
use super::{
    AppendError, CHUNK_BYTES, EXPIRY_BATCH, Edit, Entry, IsLoaded, Lines, Log, Scan, Space,
    apply_edit, last_line_of,
};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::time::earlier;
use crate::table::stored::{self, StoredEvent};

const UNOCCUPIED_ROOM_RETENTION: Duration = Duration::from_secs(60 * 60);
const CHUNKS_PER_SCAN_BATCH: usize = 32;
/// The estimated bytes of memory that one ledger entry (fact) uses, apart from its body.
const ENTRY_OVERHEAD: usize = 200;

type RoomMap = DashMap<RoomCode, RoomHistory, foldhash::fast::RandomState>;

#[derive(Default)]
pub(crate) struct MemoryLog {
    rooms: Arc<RoomMap>,
    retention: Option<Duration>,
    max_bytes: usize,
    bytes: AtomicUsize,
    has_logged_full: AtomicBool,
}

#[derive(Default)]
struct RoomHistory {
    chunks: Vec<Chunk>,
    at: Timestamp,
    /// How long the room's rules let a player stay away. By default, the room is kept that much longer.
    absence: Duration,
}

/// Consecutive events of one room. Appends are added to a chunk until its size reaches [`CHUNK_BYTES`].
#[derive(Default)]
struct Chunk {
    lines: Vec<u8>,
    last: Seq,
}

impl RoomHistory {
    fn last(&self) -> Seq {
        self.chunks.last().map_or(Seq(0), |chunk| chunk.last)
    }

    /// Returns the events after `after`, as far as the end of one chunk, and the last event's number.
    fn read(&self, after: Seq) -> Option<(Bytes, Seq)> {
        let Chunk { lines, last } =
            self.chunks.get(self.chunks.partition_point(|chunk| chunk.last <= after))?;
        let wanted = (last.0 - after.0) as usize;
        let start = memchr::memrchr_iter(b'\n', lines).nth(wanted).map_or(0, |end| end + 1);
        Some((Bytes::copy_from_slice(&lines[start..]), *last))
    }
}

/// The longer of a slow game's turn and the room's own away grace, for a room whose log begins with `lines`.
fn allowed_absence(lines: &[u8]) -> Option<Duration> {
    let first = StoredEvent::read(stored::lines(lines).next()?).ok()?;
    let Event::Created { rules, .. } = first.public.event else { return None };
    Some(Duration::from_millis(rules.slow_turn_ms().max(rules.away_grace_ms())?.into()))
}

fn read_chunks(rooms: Arc<RoomMap>, room: RoomCode, mut after: Seq) -> impl Iterator<Item = Bytes> {
    std::iter::from_fn(move || {
        let (lines, last) = rooms.get(&room)?.read(after)?;
        after = last;
        Some(lines)
    })
}

impl MemoryLog {
    pub(crate) fn new(retention: Option<Duration>, max_bytes: usize) -> Self {
        Self { retention, max_bytes, ..Self::default() }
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
        if entry.after == Seq(0) {
            history.absence = allowed_absence(&entry.lines).unwrap_or_default();
        }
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
        stream::iter(read_chunks(self.rooms.clone(), room, after)).map(Ok).boxed()
    }

    async fn last_line(&self, room: RoomCode) -> Result<Option<Bytes>> {
        Ok(self.rooms.get(&room).and_then(|history| last_line_of(&history.chunks.last()?.lines)))
    }

    async fn uptime(&self) -> Result<Uptime> {
        Ok(Uptime::default())
    }

    /// Reports whether appends can succeed. Unlike other stores, this one saves nothing for the next run.
    async fn check_health(&self, downtime: &Downtime) {
        let _ = downtime.check_store(async { self.is_ready().then_some(()).ok_or(()) }).await;
    }

    async fn past_retention(&self, now: Timestamp, is_loaded: IsLoaded<'_>) -> Vec<RoomCode> {
        let kept =
            |it: &RoomHistory| self.retention.unwrap_or(it.absence + UNOCCUPIED_ROOM_RETENTION);
        let old =
            self.rooms.iter().filter(|it| it.at <= earlier(now, kept(it))).map(|it| *it.key());
        old.filter(|room| self.retention.is_some() || !is_loaded(*room))
            .take(EXPIRY_BATCH)
            .collect()
    }

    async fn delete(&self, rooms: &[RoomCode]) -> Result<()> {
        for (_, history) in rooms.iter().filter_map(|room| self.rooms.remove(room)) {
            self.track_resize(history.chunks.iter().map(|chunk| chunk.lines.capacity()).sum(), 0);
            self.has_logged_full.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    fn scan(&self) -> Scan {
        let rooms = self.rooms.clone();
        let codes = Vec::from_iter(rooms.iter().map(|history| *history.key()));
        let chunks = codes.into_iter().flat_map(move |room| {
            read_chunks(rooms.clone(), room, Seq(0)).map(move |it| (room, it))
        });
        stream::iter(chunks).chunks(CHUNKS_PER_SCAN_BATCH).map(Ok).boxed()
    }

    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> Result<()> {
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

    /// Does nothing, because this store has no files to clear deleted data from.
    async fn wipe(&self) -> Result<()> {
        Ok(())
    }

    async fn size(&self) -> Result<u64> {
        Ok(self.bytes.load(Ordering::Relaxed) as u64)
    }

    async fn space(&self) -> Result<Option<Space>> {
        let total = self.max_bytes as u64;
        Ok(Some(Space { free: total.saturating_sub(self.size().await?), total }))
    }

    fn is_ready(&self) -> bool {
        self.bytes.load(Ordering::Relaxed) < self.max_bytes
    }
}

pub(crate) struct MemoryLedger {
    max_bytes: usize,
    facts: Mutex<LedgerContents>,
}

#[derive(Default)]
struct LedgerContents {
    in_order: BTreeMap<FactNumber, StoredFact>,
    by_key: HashMap<String, FactNumber>,
    last: FactNumber,
    bytes: usize,
}

impl MemoryLedger {
    pub(crate) fn new(max_bytes: usize) -> Self {
        Self { max_bytes, facts: Mutex::default() }
    }
}

#[async_trait]
impl Ledger for MemoryLedger {
    async fn insert(&self, key: &str, body: Bytes) -> Result<()> {
        let facts = &mut *self.facts.lock();
        if !facts.by_key.contains_key(key) {
            let ends_game = key.starts_with(RECORD_PREFIX) || key.starts_with(ENDING_PREFIX);
            let fits = facts.bytes < self.max_bytes || ends_game;
            ensure!(fits, "the archive has reached --max-memory-store");
            let number = facts.last + 1;
            facts.last = number;
            facts.bytes += ENTRY_OVERHEAD + body.len();
            facts.by_key.insert(key.into(), number);
            facts.in_order.insert(number, StoredFact { number, key: key.into(), body });
        }
        Ok(())
    }

    async fn get(&self, key: &str) -> Result<Option<StoredFact>> {
        let facts = self.facts.lock();
        Ok(facts.by_key.get(key).map(|number| facts.in_order[number].clone()))
    }

    async fn after(&self, number: FactNumber) -> Result<Vec<StoredFact>> {
        let facts = self.facts.lock();
        take_page(facts.in_order.range(number + 1..).map(|(_, fact)| Ok(fact.clone())))
    }

    async fn of_kind(&self, kind: &str, after: Option<StoredFact>) -> Result<Vec<StoredFact>> {
        let (facts, prefix) = (self.facts.lock(), format!("{kind}."));
        let later = facts.in_order.range(after.map_or(0, |fact| fact.number + 1)..);
        let found = later.map(|(_, fact)| fact).filter(|fact| fact.key.starts_with(&prefix));
        take_page(found.cloned().map(Ok))
    }

    async fn end(&self) -> Result<FactNumber> {
        Ok(self.facts.lock().in_order.last_key_value().map_or(0, |(number, _)| *number))
    }

    async fn remove(&self, keys: &[String], _: bool) -> Result<()> {
        let LedgerContents { by_key, in_order, bytes, .. } = &mut *self.facts.lock();
        for number in keys.iter().filter_map(|key| by_key.remove(key)) {
            *bytes -= in_order.remove(&number).map_or(0, |fact| ENTRY_OVERHEAD + fact.body.len());
        }
        Ok(())
    }
}
