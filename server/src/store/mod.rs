//! Where rooms' events and the ledger are kept: a trait for each, and a module for each store.

pub(crate) mod copy;
pub(crate) mod heartbeats;
pub(crate) mod ledger;
mod memory;
pub(crate) mod nats;
pub(crate) mod peers;
mod retention;
mod shared;
mod sqlite;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::ensure;
use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;
use inarow_protocol::{RoomCode, Seq, Timestamp};

pub(crate) use self::memory::MemoryLog;
pub(crate) use self::retention::Retention;
pub(crate) use self::shared::{Broker, Migration, Offset, Rejection, SharedLog, Stored};
pub(crate) use self::sqlite::{RoomSummary, SqliteLog, back_up};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::metrics::StoreMetrics;

/// An append whose outcome is unknown is given up as lost once the store has worked for this long.
pub(crate) const LATEST_ARRIVAL: Duration = Duration::from_secs(30);

/// Events that are stored together or not at all.
pub(crate) struct Entry {
    pub(crate) room: RoomCode,
    /// The event that must be the room's last for this entry to be stored; 0 for a new room.
    pub(crate) after: Seq,
    pub(crate) last: Seq,
    pub(crate) at: Timestamp,
    /// Whether a game has ever started in the room, which retention depends on.
    pub(crate) played: bool,
    pub(crate) lines: Bytes,
}

/// Why an entry is not known to be stored. The log has already reported the cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AppendError {
    /// The room's last event is not `after`: another writer came first, or the room has expired.
    Conflict,
    /// Nothing was stored.
    Refused,
    /// The entry may or may not have been stored.
    InDoubt,
}

/// An entry that this release can never use, because it is damaged or of a newer format. Any other
/// error in reading may pass.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unusable(String);

impl Unusable {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// The last item of a [`NewsFeed`], when the room has been deleted.
#[derive(Debug, thiserror::Error)]
#[error("the room has been deleted")]
pub(crate) struct Deleted;

/// Whole lines of events, in order, in chunks of up to about [`CHUNK_BYTES`]. A chunk may be empty.
pub(crate) type Lines = BoxStream<'static, anyhow::Result<Bytes>>;

/// Small enough that parsing a chunk does not hold up other tasks.
pub(crate) const CHUNK_BYTES: usize = 64 * 1024;

/// An entry that is in the log, whoever appended it.
pub(crate) struct News {
    pub(crate) after: Seq,
    pub(crate) last: Seq,
    pub(crate) lines: Bytes,
}

/// A room's entries as they are stored. Some never come, but its last one always does, if some seconds late.
pub(crate) type NewsFeed = BoxStream<'static, anyhow::Result<News>>;

/// Tells whether a room is in memory.
pub(crate) type InUse<'a> = &'a (dyn Fn(RoomCode) -> bool + Sync);

/// Entries' lines, each with its room, a few at a time. A step may be empty.
pub(crate) type Scan = BoxStream<'static, anyhow::Result<Vec<(RoomCode, Bytes)>>>;

/// Gives new lines for an entry, with the same events' numbers, or `None` to leave it as it is.
pub(crate) type Edit<'a> = &'a mut (dyn FnMut(&[u8]) -> Option<Vec<u8>> + Send + 'a);

/// The space that a store can grow into, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub(crate) free: u64,
    pub(crate) total: u64,
}

/// About the most rooms that [`Log::past_retention`] names at once.
const EXPIRY_BATCH: usize = 500;

#[async_trait]
pub(crate) trait Log: Send + Sync {
    /// Returns once the entry is as safe as this store can make it.
    async fn append(&self, entry: Entry) -> Result<(), AppendError>;

    /// A room's events from the one after `after`; none for an unknown room.
    fn read(&self, room: RoomCode, after: Seq) -> Lines;

    /// The same, as far as `last` at least, which the caller knows to be stored. It may wait for other reads.
    fn reread(&self, room: RoomCode, after: Seq, _last: Seq) -> Lines {
        self.read(room, after)
    }

    /// A room's last event, without its newline; `None` for an unknown room.
    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>>;

    /// If others can append too, the way to hear of it. A writer must follow a room before it
    /// reads it, and for as long as it appends to it.
    async fn follow(&self, _room: RoomCode) -> anyhow::Result<Option<NewsFeed>> {
        Ok(None)
    }

    /// The counts that this store keeps up to date.
    fn metrics(&self) -> StoreMetrics {
        StoreMetrics::default()
    }

    /// A random code that this store can keep a room under.
    fn new_code(&self) -> RoomCode {
        RoomCode::new(0, rand::random())
    }

    /// The uptime that was last stored.
    async fn uptime(&self) -> anyhow::Result<Uptime>;

    /// Checks that a move could be stored, and stores the uptime. `downtime` is told of both.
    async fn check_in(&self, downtime: &Downtime);

    /// Names some of the rooms that are past their retention. They stay readable, and are named again,
    /// until they are deleted.
    async fn past_retention(&self, now: Timestamp, in_use: InUse<'_>) -> Vec<RoomCode>;

    /// Removes those of these rooms that exist. Their text has left the files after the next [`Log::wipe`].
    async fn delete(&self, rooms: &[RoomCode]) -> anyhow::Result<()>;

    /// The lines of every entry that was stored before the call, in any order, and unchecked. A store
    /// may have joined entries of one room, and may still give those of a deleted one.
    fn scan(&self) -> Scan;

    /// Shows `edit` each of a room's entries, once and in order, and stores what it gives in their place.
    /// The room may be in play, and keeps its age. After a failure or a kill some entries are
    /// rewritten, and a repeat does the rest. A damaged room gives [`Unusable`], after all that can
    /// be reached has been rewritten.
    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> anyhow::Result<()>;

    /// Returns once nothing that was removed or replaced before the call is left in the store's files.
    async fn wipe(&self) -> anyhow::Result<()>;

    /// About how many bytes the store holds.
    async fn size(&self) -> anyhow::Result<u64>;

    /// `None` if the store cannot tell.
    async fn space(&self) -> anyhow::Result<Option<Space>> {
        Ok(None)
    }

    /// Whether appends are expected to succeed.
    fn is_ready(&self) -> bool;

    /// Leaves the store tidy for the next start.
    async fn close(&self) {}
}

fn count_events(lines: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', lines).count() as u64
}

/// What `edit` makes of an entry's lines, if that differs from them.
fn edited(
    edit: &mut dyn FnMut(&[u8]) -> Option<Vec<u8>>,
    lines: &[u8],
) -> anyhow::Result<Option<Bytes>> {
    let Some(new) = edit(lines).filter(|new| new != lines) else { return Ok(None) };
    ensure!(count_events(&new) == count_events(lines), "an edit has added or dropped an event");
    Ok(Some(new.into()))
}

/// The last of `lines`, without its newline.
fn last_of(lines: &[u8]) -> Option<Bytes> {
    let lines = lines.strip_suffix(b"\n")?;
    let start = memchr::memrchr(b'\n', lines).map_or(0, |end| end + 1);
    Some(Bytes::copy_from_slice(&lines[start..]))
}
