//! What the shared log needs from a message broker such as NATS, and which guarantees it cannot assume.

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;
use inarow_protocol::RoomCode;

use crate::store::{Retention, Space};

/// A message's sequence number in its shard. Rooms share a shard, so one room's offsets have gaps.
pub(crate) type Offset = u64;

#[derive(Clone)]
pub(crate) struct StoredMessage {
    pub(crate) offset: Offset,
    pub(crate) payload: Bytes,
}

/// Why one attempt to append was not acknowledged.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Rejection {
    /// Nothing was stored, because another message follows the expected one, or is about to.
    #[error("another writer came first")]
    Mismatch,
    /// Nothing was stored.
    #[error("{0:#}")]
    NotStored(anyhow::Error),
    /// Nothing was stored, because the store is full.
    #[error("{0:#}")]
    Full(anyhow::Error),
    /// The message may have been stored, or may still be.
    #[error("{0:#}")]
    Unknown(anyhow::Error),
}

/// A replicated message store. Every call times out within a second or two.
#[async_trait]
pub(crate) trait Broker: Send + Sync {
    /// Stores `payload` only if the room's last message is at `expected`.
    async fn append(
        &self,
        room: RoomCode,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection>;

    /// The room's last message, from the leader. It can be stale only during a change of leader.
    async fn last(&self, room: RoomCode) -> anyhow::Result<Option<StoredMessage>>;

    /// The room's next messages after `offset`, in order and without gaps. A replica answers, so the
    /// newest are often missing.
    async fn after(&self, room: RoomCode, offset: Offset) -> anyhow::Result<Vec<StoredMessage>>;

    fn shards(&self) -> Vec<u8>;

    /// A shard's latest offset. It can be stale while the shard has no leader.
    async fn end(&self, shard: u8) -> anyhow::Result<Offset>;

    /// Up to `count` of a shard's messages after `offset`, in order and without gaps. Empty only if
    /// there are none, or during a change of leader.
    async fn scan(
        &self,
        shard: u8,
        offset: Offset,
        count: u64,
    ) -> anyhow::Result<Vec<(RoomCode, StoredMessage)>>;

    /// Tells every node which rooms this node has appended to, and at which offsets. Delivery may fail.
    async fn send_append_notices(&self, append_notices: Bytes);

    async fn append_notices(&self) -> anyhow::Result<BoxStream<'static, Bytes>>;

    /// Subscribes to the room's new messages. Any of them may be lost.
    async fn feed(&self, room: RoomCode) -> anyhow::Result<BoxStream<'static, StoredMessage>>;

    /// The one message that holds the cluster's uptime, if any node has stored it.
    async fn uptime(&self) -> anyhow::Result<Option<StoredMessage>>;

    /// Replaces the uptime message, only if its offset is `expected`.
    async fn store_uptime(&self, expected: Offset, payload: Bytes) -> Result<Offset, Rejection>;

    /// Removes a room's messages up to `through`, and may leave their bytes in the files.
    async fn purge(&self, room: RoomCode, through: Offset) -> anyhow::Result<()>;

    /// Removes one of a room's messages if it exists, and overwrites its bytes, which is expensive.
    async fn erase(&self, room: RoomCode, offset: Offset) -> anyhow::Result<()>;

    /// Stores a note, which is a keyed message of the log's own bookkeeping, kept outside the shards.
    /// Succeeds only if the key's last note is at `expected`. A key is words joined by dots.
    async fn add_note(
        &self,
        key: &str,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection>;

    /// The last note with this key.
    async fn note(&self, key: &str) -> anyhow::Result<Option<StoredMessage>>;

    /// The first note after `offset` whose key matches `filter`, and that key. A filter is a key, or
    /// ends in `*` for any one word, or in `>` for any words.
    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> anyhow::Result<Option<(String, StoredMessage)>>;

    /// Like [`Broker::purge`], for the notes that match `filter`: all, or those up to `through`.
    async fn purge_notes(&self, filter: &str, through: Option<Offset>) -> anyhow::Result<()>;

    /// Like [`Broker::erase`], for a note.
    async fn erase_note(&self, offset: Offset) -> anyhow::Result<()>;

    /// The bytes in one copy of everything that the cluster keeps.
    async fn size(&self) -> anyhow::Result<u64>;

    /// The free and total space, or `None` if the broker reports no limit.
    async fn space(&self) -> anyhow::Result<Option<Space>>;

    /// A health check, which succeeds if appends are expected to.
    async fn check(&self) -> anyhow::Result<()>;

    /// Whether the connection to the broker is up. It stays up during an election.
    fn is_connected(&self) -> bool;

    /// The retention that is stored in the cluster's settings.
    fn retention(&self) -> Retention;

    fn new_code(&self) -> RoomCode;
}
