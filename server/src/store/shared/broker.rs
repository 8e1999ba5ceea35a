//! What a shared log needs from the system that replicates it, and how little it may trust it.

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;
use inarow_protocol::RoomCode;

use crate::store::{Retention, Space};

/// A message's number in a shard, which many rooms share. A room's offsets rise, with gaps; 0 is before all.
pub(crate) type Offset = u64;

#[derive(Clone)]
pub(crate) struct Stored {
    pub(crate) offset: Offset,
    pub(crate) payload: Bytes,
}

/// Why one attempt to append was not acknowledged.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Rejection {
    /// This attempt stored nothing, because another message follows the expected one, or is about to.
    #[error("another writer came first")]
    Mismatch,
    /// This attempt stored nothing.
    #[error("{0:#}")]
    NotStored(anyhow::Error),
    /// This attempt stored nothing, because the store has no space.
    #[error("{0:#}")]
    Full(anyhow::Error),
    /// This attempt may have been stored, or may be yet.
    #[error("{0:#}")]
    Unknown(anyhow::Error),
}

/// Every call gives up within a second or two.
#[async_trait]
pub(crate) trait Broker: Send + Sync {
    /// Stores `payload` only if the room's last message is at `expected`.
    async fn append(
        &self,
        room: RoomCode,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection>;

    /// The room's last message. It is out of date only while a leader is being replaced.
    async fn last(&self, room: RoomCode) -> anyhow::Result<Option<Stored>>;

    /// Some of the room's messages after `offset`, in order and with none skipped. A replica
    /// answers, so the newest are often missing.
    async fn after(&self, room: RoomCode, offset: Offset) -> anyhow::Result<Vec<Stored>>;

    fn shards(&self) -> Vec<u8>;

    /// The last offset that a shard has given out, or an earlier one while it has no leader.
    async fn end(&self, shard: u8) -> anyhow::Result<Offset>;

    /// Up to `count` of a shard's messages after `offset`, in order and with none skipped. There are
    /// none only if the shard has none, or while a leader is being replaced.
    async fn scan(
        &self,
        shard: u8,
        offset: Offset,
        count: u64,
    ) -> anyhow::Result<Vec<(RoomCode, Stored)>>;

    /// Sends receipts to every node. They may be lost.
    async fn send_receipts(&self, receipts: Bytes);

    async fn receipts(&self) -> anyhow::Result<BoxStream<'static, Bytes>>;

    /// The room's messages as they are stored. Any of them may be lost.
    async fn feed(&self, room: RoomCode) -> anyhow::Result<BoxStream<'static, Stored>>;

    /// The one message that holds the cluster's uptime, if any node has stored it.
    async fn uptime(&self) -> anyhow::Result<Option<Stored>>;

    /// Replaces that message, only if it is at `expected`.
    async fn store_uptime(&self, expected: Offset, payload: Bytes) -> Result<Offset, Rejection>;

    /// Removes a room's messages up to `through`, and may leave their bytes in the files.
    async fn purge(&self, room: RoomCode, through: Offset) -> anyhow::Result<()>;

    /// Removes one of a room's messages if it is there, and overwrites it. That is costly.
    async fn erase(&self, room: RoomCode, offset: Offset) -> anyhow::Result<()>;

    /// Stores a *note*, which is a message beside the shards, only if its key's last is at `expected`.
    /// A key is words joined by dots.
    async fn add_note(
        &self,
        key: &str,
        expected: Offset,
        payload: Bytes,
    ) -> Result<Offset, Rejection>;

    /// The last note with this key.
    async fn note(&self, key: &str) -> anyhow::Result<Option<Stored>>;

    /// The first note after `offset` whose key matches `filter`, and that key. A filter is a key, or
    /// ends in `*` for any one word, or in `>` for any words.
    async fn next_note(
        &self,
        filter: &str,
        offset: Offset,
    ) -> anyhow::Result<Option<(String, Stored)>>;

    /// As [`Broker::purge`], for the notes that match `filter`: all, or those up to `through`.
    async fn purge_notes(&self, filter: &str, through: Option<Offset>) -> anyhow::Result<()>;

    /// As [`Broker::erase`], for a note.
    async fn erase_note(&self, offset: Offset) -> anyhow::Result<()>;

    /// The bytes in one copy of everything that the cluster keeps.
    async fn size(&self) -> anyhow::Result<u64>;

    /// `None` if it has no limit that we can see.
    async fn space(&self) -> anyhow::Result<Option<Space>>;

    /// Succeeds if appends should.
    async fn check(&self) -> anyhow::Result<()>;

    /// Whether there is a connection, as there is during an election.
    fn is_connected(&self) -> bool;

    /// What the cluster was last given.
    fn retention(&self) -> Retention;

    fn new_code(&self) -> RoomCode;
}
