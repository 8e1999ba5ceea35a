//! What the shared log needs from a message broker such as NATS, and which guarantees it cannot assume.

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;
use inarow_protocol::RoomCode;

use crate::store::{Retention, Space};

/// A message's sequence number in its shard. Rooms share a shard, so one room's offsets have gaps.
pub(crate) type Offset = u64;

/// How many messages to ask for in one call of [`Broker::scan`].
pub(super) const MAX_SCAN: u64 = 256;

/// A sequence of messages in the broker.
#[derive(Clone, Copy)]
pub(crate) enum Topic<'a> {
    Room(RoomCode),
    /// A note: internal data that is stored under a key, separately from rooms. A key is words joined by
    /// dots. In a filter, the key may end in `*` to match one word, or in `>` to match several.
    Note(&'a str),
    /// The record of when the cluster was running. Only the last message is kept.
    Uptime,
}

#[derive(Clone)]
pub(crate) struct StoredMessage {
    pub(crate) offset: Offset,
    pub(crate) payload: Bytes,
}

/// Why one attempt to append was not acknowledged.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Rejection {
    /// Nothing was stored, because another writer's message was stored first, or is being stored.
    #[error("another writer came first")]
    Mismatch,
    /// Nothing was stored.
    #[error("{0:#}")]
    NotStored(anyhow::Error),
    /// Nothing was stored, because the store is full.
    #[error("{0:#}")]
    Full(anyhow::Error),
    /// The outcome is unknown: the message may have been stored, or may be stored later.
    #[error("{0:#}")]
    Unknown(anyhow::Error),
}

/// A replicated message store. Every call times out within a second or two.
#[async_trait]
pub(crate) trait Broker: Send + Sync {
    /// Stores `payload` only if the offset of the topic's last message is `expected`.
    async fn append(
        &self,
        topic: Topic<'_>,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection>;

    /// Reads the topic's last message from the leader. The result can be stale only during an election.
    async fn last(&self, topic: Topic<'_>) -> anyhow::Result<Option<StoredMessage>>;

    /// Removes the topic's messages up to `through`, or all if `None`. Their bytes may stay on disk.
    async fn purge(&self, topic: Topic<'_>, through: Option<Offset>) -> anyhow::Result<()>;

    /// Removes one of the topic's messages if it exists, and overwrites its bytes, which is expensive.
    async fn erase(&self, topic: Topic<'_>, offset: Offset) -> anyhow::Result<()>;

    /// Reads the room's next messages after `offset`, in order, skipping none. The read goes to a
    /// replica, so the newest messages are often missing.
    async fn after(&self, room: RoomCode, offset: Offset) -> anyhow::Result<Vec<StoredMessage>>;

    fn shards(&self) -> Vec<u8>;

    /// A shard's latest offset. It can be stale while the shard has no leader.
    async fn end(&self, shard: u8) -> anyhow::Result<Offset>;

    /// Reads up to `count` of a shard's messages after `offset`, in order, skipping none. The result is
    /// empty only if there are no such messages, or during a leader election.
    async fn scan(
        &self,
        shard: u8,
        offset: Offset,
        count: u64,
    ) -> anyhow::Result<Vec<(RoomCode, StoredMessage)>>;

    /// Tells every node which rooms this node has appended to, and at which offsets. Delivery may fail.
    async fn send_append_notices(&self, append_notices: Bytes);

    async fn append_notices(&self) -> anyhow::Result<BoxStream<'static, Bytes>>;

    /// Subscribes to the room's new messages. Delivery is not guaranteed.
    async fn feed(&self, room: RoomCode) -> anyhow::Result<BoxStream<'static, StoredMessage>>;

    /// Returns the key and message of the first internal record (note) after `offset` that matches `filter`.
    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> anyhow::Result<Option<(String, StoredMessage)>>;

    /// Returns how many bytes the cluster stores, counting replicated data once.
    async fn size(&self) -> anyhow::Result<u64>;

    /// The free and total space, or `None` if the broker reports no limit.
    async fn space(&self) -> anyhow::Result<Option<Space>>;

    /// Checks the broker's health. Succeeds if appends are expected to work.
    async fn check(&self) -> anyhow::Result<()>;

    /// Whether this node is connected to the broker. A leader election does not break the connection.
    fn is_connected(&self) -> bool;

    /// Returns how long rooms are kept, according to the cluster's stored settings.
    fn retention(&self) -> Retention;

    fn new_code(&self) -> RoomCode;
}
