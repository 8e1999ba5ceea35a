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
    /// The log's own bookkeeping under one key, outside the shards. A key is words joined by dots. As a
    /// filter, it may end in `*` for any one word, or in `>` for any words.
    Note(&'a str),
    /// The cluster's uptime. Only the last message is kept.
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
    /// Stores `payload` only if the topic's last message is at `expected`.
    async fn append(
        &self,
        topic: Topic<'_>,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection>;

    /// The topic's last message, from the leader. It can be stale only during a change of leader.
    async fn last(&self, topic: Topic<'_>) -> anyhow::Result<Option<StoredMessage>>;

    /// Removes the topic's messages, all or those up to `through`. Their bytes may stay in the files.
    async fn purge(&self, topic: Topic<'_>, through: Option<Offset>) -> anyhow::Result<()>;

    /// Removes one of the topic's messages if it exists, and overwrites its bytes, which is expensive.
    async fn erase(&self, topic: Topic<'_>, offset: Offset) -> anyhow::Result<()>;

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

    /// The first note after `offset` whose key matches `filter`, and that key.
    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> anyhow::Result<Option<(String, StoredMessage)>>;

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
