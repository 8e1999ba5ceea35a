//! Storage for rooms' events and for the ledger: a trait for each, and a module for each kind of store.

pub(crate) mod copy;
pub(crate) mod ledger;
mod memory;
pub(crate) mod nats;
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

pub(crate) use self::memory::{MemoryLedger, MemoryLog};
pub(crate) use self::shared::{
    Broker, Migration, Offset, Rejection, SharedLog, StoredMessage, Topic,
};
pub(crate) use self::sqlite::{RoomSummary, SqliteLog, back_up};
use crate::base::downtime::{Downtime, Uptime};
use crate::base::metrics::StoreMetrics;

/// An append with an unknown outcome is assumed to have failed after the store has worked for this long.
pub(crate) const MAX_APPEND_DELAY: Duration = Duration::from_secs(30);

/// How long a new cluster node waits before serving, so that all the nodes can discover each other.
pub(crate) const JOIN_DELAY: Duration = Duration::from_millis(600);

/// Events that are stored together or not at all.
pub(crate) struct Entry {
    pub(crate) room: RoomCode,
    /// The number that the room's last event must have for the append to succeed; 0 for a new room.
    pub(crate) after: Seq,
    pub(crate) last: Seq,
    pub(crate) at: Timestamp,
    /// Whether a game has ever started in the room. Unplayed rooms can be deleted sooner.
    pub(crate) played: bool,
    pub(crate) lines: Bytes,
}

/// Why an append failed. The store has already logged the cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AppendError {
    /// The room's last event is not `Entry::after`: another writer appended first, or the room expired.
    Conflict,
    /// Nothing was stored.
    Refused,
    /// The entry may or may not have been stored.
    InDoubt,
}

/// The error for an entry that is damaged, or in a newer format. Other read errors may be temporary.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UnreadableEntry(String);

impl UnreadableEntry {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// The error that ends an [`EntryFeed`] when the room has been deleted.
#[derive(Debug, thiserror::Error)]
#[error("the room has been deleted")]
pub(crate) struct Deleted;

/// A replica answered a read without the newest messages, so the read should be retried.
#[derive(Debug, thiserror::Error)]
#[error("the store's replicas are behind its leader")]
pub(crate) struct ReplicaBehind;

/// A stream of JSON events, one per line, in chunks of up to about [`CHUNK_BYTES`]. A chunk may be empty.
pub(crate) type Lines = BoxStream<'static, anyhow::Result<Bytes>>;

/// The target size of a chunk of events: small enough that parsing a chunk does not delay other tasks.
pub(crate) const CHUNK_BYTES: usize = 64 * 1024;

/// The events of one stored append, by any node, as delivered to a room's subscription.
pub(crate) struct FeedEntry {
    pub(crate) after: Seq,
    pub(crate) last: Seq,
    pub(crate) lines: Bytes,
}

/// A stream of a room's new entries. Some may be skipped, but the newest always arrives within seconds.
pub(crate) type EntryFeed = BoxStream<'static, anyhow::Result<FeedEntry>>;

/// Returns whether a room is loaded in memory.
pub(crate) type IsLoaded<'a> = &'a (dyn Fn(RoomCode) -> bool + Sync);

/// A stream of batches of log entries, each as a room's code and lines of events. A batch may be empty.
pub(crate) type Scan = BoxStream<'static, anyhow::Result<Vec<(RoomCode, Bytes)>>>;

/// A callback that rewrites stored events. It returns the new text, or `None` to keep the old text.
pub(crate) type Edit<'a> = &'a mut (dyn FnMut(&[u8]) -> Option<Vec<u8>> + Send + 'a);

/// A store's free and total storage space, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub(crate) free: u64,
    pub(crate) total: u64,
}

const UNPLAYED_ROOM_RETENTION: Duration = Duration::from_hours(7 * 24);

/// How long SQLite and NATS keep a room after its last event.
#[derive(Clone, Copy)]
pub(crate) struct Retention {
    /// How long to keep a room in which a game has started (`--retention`). `None` means for ever.
    pub(crate) played: Option<Duration>,
}

impl Retention {
    /// How long to keep a room in which no game has started.
    pub(crate) fn unplayed(self) -> Duration {
        self.played.map_or(UNPLAYED_ROOM_RETENTION, |kept| kept.min(UNPLAYED_ROOM_RETENTION))
    }
}

/// The approximate limit on how many rooms one call of [`Log::past_retention`] returns.
const EXPIRY_BATCH: usize = 500;

/// An append-only store of every room's events.
#[async_trait]
pub(crate) trait Log: Send + Sync {
    /// Returns once the entry is as durable as this store can make it.
    async fn append(&self, entry: Entry) -> Result<(), AppendError>;

    /// Reads the room's events that come after event number `after`. An unknown room has no events.
    fn read(&self, room: RoomCode, after: Seq) -> Lines;

    /// Like [`Log::read`], but at a lower priority. The caller must know that event number `last` is stored.
    fn read_known_range(&self, room: RoomCode, after: Seq, _last: Seq) -> Lines {
        self.read(room, after)
    }

    /// Returns a room's last event as a line of JSON, without the newline. `None` for an unknown room.
    async fn last_line(&self, room: RoomCode) -> anyhow::Result<Option<Bytes>>;

    /// Subscribes to other nodes' appends to a room. Returns `None` outside a cluster. The caller must
    /// subscribe before reading the room, and stay subscribed for as long as it appends to the room.
    async fn follow(&self, _room: RoomCode) -> anyhow::Result<Option<EntryFeed>> {
        Ok(None)
    }

    /// The metrics that this store updates.
    fn metrics(&self) -> StoreMetrics {
        StoreMetrics::default()
    }

    /// Generates a random room code that is valid for this store.
    fn new_code(&self) -> RoomCode {
        RoomCode::new(0, rand::random())
    }

    /// Reads the stored record of when the server was last running, and of its earlier downtime.
    async fn uptime(&self) -> anyhow::Result<Uptime>;

    /// Checks that writes work, and saves a record that the server is up. Reports both to `downtime`.
    async fn check_health(&self, downtime: &Downtime);

    /// Returns a batch of rooms that are old enough to delete. The rooms stay readable until deleted.
    async fn past_retention(&self, now: Timestamp, is_loaded: IsLoaded<'_>) -> Vec<RoomCode>;

    /// Deletes the rooms, ignoring unknown codes. Their text may stay on disk until the next [`Log::wipe`].
    async fn delete(&self, rooms: &[RoomCode]) -> anyhow::Result<()>;

    /// Reads every entry stored before the call, in any order, without verifying checksums. Entries of
    /// the same room may be merged, and entries of deleted rooms may still appear.
    fn scan(&self) -> Scan;

    /// Passes each of a room's entries to `edit`, once and in order, and stores the edited versions. A
    /// game may be running, and the room's age does not change. After a failure, call this again to
    /// finish. For a damaged room, rewrites every readable entry and then returns [`UnreadableEntry`].
    async fn rewrite(&self, room: RoomCode, edit: Edit<'_>) -> anyhow::Result<()>;

    /// Clears from the store's files all data that was deleted or replaced before the call.
    async fn wipe(&self) -> anyhow::Result<()>;

    /// About how many bytes the store holds.
    async fn size(&self) -> anyhow::Result<u64>;

    /// The store's free and total space, or `None` if it cannot tell.
    async fn space(&self) -> anyhow::Result<Option<Space>> {
        Ok(None)
    }

    /// Whether appends are expected to succeed.
    fn is_ready(&self) -> bool;

    /// Flushes and closes the store.
    async fn close(&self) {}
}

fn count_events(lines: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', lines).count() as u64
}

/// Runs the `edit` callback on stored events. Returns the new text, or `None` if nothing changed.
fn apply_edit(
    edit: &mut dyn FnMut(&[u8]) -> Option<Vec<u8>>,
    lines: &[u8],
) -> anyhow::Result<Option<Bytes>> {
    let Some(new) = edit(lines).filter(|new| new != lines) else { return Ok(None) };
    ensure!(count_events(&new) == count_events(lines), "an edit has added or dropped an event");
    Ok(Some(new.into()))
}

/// Returns the last line of the text, without its newline.
fn last_line_of(lines: &[u8]) -> Option<Bytes> {
    let lines = lines.strip_suffix(b"\n")?;
    let start = memchr::memrchr(b'\n', lines).map_or(0, |end| end + 1);
    Some(Bytes::copy_from_slice(&lines[start..]))
}
