//! The ledger: one ordered list of facts that outlive rooms, such as records and bans.
//!
//! Each fact has a key, and is stored only if no other has that key. That is all the agreement that
//! nodes need: any of them may try any step, and a repeat changes nothing.

mod memory;

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;

pub(crate) use self::memory::MemoryLedger;

/// A fact's place in the order. Positions rise, with gaps; 0 is before all.
pub(crate) type Position = u64;

/// The most facts, and about the most bytes, that one read gives.
pub(super) const READ_FACTS: usize = 500;
pub(super) const READ_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Filed {
    pub(crate) position: Position,
    pub(crate) key: String,
    /// [`DAMAGED`] in place of one whose checksum is wrong, so that damage stops no read.
    pub(crate) body: Bytes,
}

/// This is no JSON, so it stays damaged when it is copied to another store.
pub(super) const DAMAGED: &str = "damaged";

pub(crate) type Pages = BoxStream<'static, anyhow::Result<Vec<Filed>>>;

/// Keys are letters, digits and dots.
#[async_trait]
pub(crate) trait Ledger: Send + Sync {
    /// Returns once a fact with this key is stored, whether this one or an earlier. After an error,
    /// it may or may not be.
    async fn insert(&self, key: &str, body: Bytes) -> anyhow::Result<()>;

    async fn get(&self, key: &str) -> anyhow::Result<Option<Filed>>;

    /// Some of the facts after `position`, in order and with none skipped. The newest may be missing.
    async fn after(&self, position: Position) -> anyhow::Result<Vec<Filed>>;

    /// Every fact that was stored before the call and whose key is `kind`, a dot and one more word, in any order.
    fn of_kind(&self, kind: &'static str) -> Pages;

    /// The position of the last fact.
    async fn end(&self) -> anyhow::Result<Position>;

    /// Removes these facts in order. If they `hold_text` of a user's, their bytes are overwritten, which
    /// can be slow. Their keys can then be used again, so no agreement may depend on them.
    async fn remove(&self, keys: &[String], hold_text: bool) -> anyhow::Result<()>;
}

/// The first of `facts` that fit in one read.
pub(super) fn one_read<E>(facts: impl Iterator<Item = Result<Filed, E>>) -> Result<Vec<Filed>, E> {
    let mut bytes = 0;
    let fits = |fact: &Result<Filed, E>| {
        let had_space = bytes < READ_BYTES;
        bytes += fact.as_ref().map_or(0, |fact| fact.body.len());
        had_space
    };
    facts.take(READ_FACTS).take_while(fits).collect()
}
