//! Where rooms' events and the ledger are kept: a trait for each, and a module for each store.

pub(crate) mod copy;
pub(crate) mod heartbeats;
pub(crate) mod ledger;
mod memory;
pub(crate) mod nats;
pub(crate) mod peers;
mod shared;
mod sqlite;
#[cfg(test)]
mod tests;

use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;
use inarow_protocol::{RoomCode, Seq, Timestamp};

pub(crate) use self::memory::MemoryLog;
pub(crate) use self::shared::{Broker, Offset, Rejection, SharedLog, Stored};
pub(crate) use self::sqlite::{SqliteLog, back_up};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::metrics::StoreMetrics;
use crate::table::stored::Format;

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
    pub(crate) format: Format,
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

/// Whole lines of events, in order, in chunks of up to about [`CHUNK_BYTES`]. A chunk may be empty.
pub(crate) type Lines = BoxStream<'static, anyhow::Result<Bytes>>;

/// Small enough that parsing a chunk does not hold up other tasks.
const CHUNK_BYTES: usize = 64 * 1024;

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

    /// When retention will end a room that is being followed, if it can in mid-game.
    fn expires_at(&self, _room: RoomCode) -> Option<Timestamp> {
        None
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

    /// Removes rooms that are past their retention, and names them.
    async fn expire(&self, now: Timestamp, in_use: InUse<'_>) -> Vec<RoomCode>;

    /// Removes a room at once, if there is one.
    async fn delete(&self, room: RoomCode) -> anyhow::Result<()>;

    /// About how many bytes the store holds.
    async fn size(&self) -> anyhow::Result<u64>;

    /// Whether appends are expected to succeed.
    fn is_ready(&self) -> bool;

    /// Leaves the store tidy for the next start.
    async fn close(&self) {}
}

/// The last of `lines`, without its newline.
fn last_of(lines: &[u8]) -> Option<Bytes> {
    let lines = lines.strip_suffix(b"\n")?;
    let start = memchr::memrchr(b'\n', lines).map_or(0, |end| end + 1);
    Some(Bytes::copy_from_slice(&lines[start..]))
}
