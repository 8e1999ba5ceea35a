//! The ledger: one ordered list of entries (facts) that outlive rooms, such as finished games and bans.
//!
//! Each fact has a key, and is stored only if that key is unused. Nodes need no other coordination:
//! any node may try to write any fact, and writing it twice changes nothing.

use anyhow::Result;
use async_trait::async_trait;
use bytes::Bytes;

/// A ledger entry's position. Numbers increase but may skip values, and 0 comes before the first entry.
pub(crate) type FactNumber = u64;

/// The most ledger entries that one read returns. `READ_BYTES` roughly limits their total size.
const READ_FACTS: usize = 500;
const READ_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredFact {
    pub(crate) number: FactNumber,
    pub(crate) key: String,
    /// The fact's contents, or [`DAMAGED`] if its checksum is wrong, so that damage does not fail the read.
    pub(crate) body: Bytes,
}

/// Replaces a damaged fact's body. It is not valid JSON, so a copy of the ledger shows the damage too.
pub(super) const DAMAGED: &str = "damaged";

/// An ordered list of facts with unique keys. A key consists of letters, digits and dots.
#[async_trait]
pub(crate) trait Ledger: Send + Sync {
    /// Returns once a fact with this key is stored. If the key already exists, the existing fact is kept.
    /// After an error, the fact may or may not be stored.
    async fn insert(&self, key: &str, body: Bytes) -> Result<()>;

    async fn get(&self, key: &str) -> Result<Option<StoredFact>>;

    /// Returns the next facts after `number`, in order, skipping none. The newest may not be included yet.
    async fn after(&self, number: FactNumber) -> Result<Vec<StoredFact>>;

    /// Returns a page of the facts whose keys start with `kind` and a dot, in an order that the store
    /// chooses. `after` is the last fact of the previous page. An empty page marks the end.
    async fn of_kind(&self, kind: &str, after: Option<StoredFact>) -> Result<Vec<StoredFact>>;

    /// The number of the last fact, or 0.
    async fn end(&self) -> Result<FactNumber>;

    /// Removes the facts with these keys, in order, so the keys can be used again. `overwrite` also
    /// clears the facts' bytes from the store's files, which can be slow.
    async fn remove(&self, keys: &[String], overwrite: bool) -> Result<()>;
}

/// Collects `facts` until the page reaches `READ_FACTS` items or `READ_BYTES` bytes.
pub(super) fn take_page<E>(
    facts: impl Iterator<Item = Result<StoredFact, E>>,
) -> Result<Vec<StoredFact>, E> {
    let mut bytes = 0;
    let fits = |fact: &Result<StoredFact, E>| {
        let had_space = bytes < READ_BYTES;
        bytes += fact.as_ref().map_or(0, |fact| fact.body.len());
        had_space
    };
    facts.take(READ_FACTS).take_while(fits).collect()
}
