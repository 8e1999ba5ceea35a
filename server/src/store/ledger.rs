//! The ledger: one ordered list of entries (facts) that outlive rooms, such as finished games and bans.
//!
//! Each fact has a key, and is stored only if that key is unused. Nodes need no other coordination:
//! any node may try to write any fact, and writing it twice changes nothing.

use anyhow::Result;
use async_trait::async_trait;
use bytes::Bytes;

/// A ledger entry's position. Numbers increase but may skip values, and 0 comes before the first entry.
pub(crate) type FactNumber = u64;

/// How the keys of a game's record, and of the notice that it is about to end, start. A ledger that is at its size
/// limit still takes these, because a game that has started must end and get a record.
pub(crate) const RECORD_PREFIX: &str = "record.";
pub(crate) const ENDING_PREFIX: &str = "ending.";

/// The most ledger entries that one read returns. `MAX_PAGE_BYTES` roughly limits their total size.
const MAX_PAGE_ENTRIES: usize = 500;
const MAX_PAGE_BYTES: usize = 1 << 20;

/// One ledger entry (fact), such as a finished game or a ban, as read from the store.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredFact {
    pub(crate) number: FactNumber,
    pub(crate) key: String,
    /// The entry's contents, or [`DAMAGED`] if the stored checksum is wrong.
    pub(crate) body: Bytes,
}

/// The body returned for a damaged ledger entry. It is deliberately not valid JSON.
pub(super) const DAMAGED: &str = "damaged";

/// Whether `key` is words of letters and digits joined by dots, as every key is unless it is damaged.
pub(super) fn is_valid_key(key: &str) -> bool {
    key.split('.').all(|word| !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphanumeric()))
}

/// An ordered list of entries (facts) with unique keys.
#[async_trait]
pub(crate) trait Ledger: Send + Sync {
    /// Stores a ledger entry, unless its key already exists. After an error, the entry may or may not be stored.
    async fn insert(&self, key: &str, body: Bytes) -> Result<()>;

    async fn get(&self, key: &str) -> Result<Option<StoredFact>>;

    /// Returns the next ledger entries after `number`, in order, skipping none. The newest may be missing.
    async fn after(&self, number: FactNumber) -> Result<Vec<StoredFact>>;

    /// Returns a page of the ledger entries whose keys start with `kind` and a dot, in an order that the
    /// store chooses. `after` is the last entry of the previous page. An empty page marks the end.
    async fn of_kind(&self, kind: &str, after: Option<StoredFact>) -> Result<Vec<StoredFact>>;

    /// The number of the last ledger entry, or 0 if there is none.
    async fn end(&self) -> Result<FactNumber>;

    /// Removes the ledger entries with these keys, in order, so the keys can be used again. `overwrite` also
    /// clears their bytes from the store's files for privacy, which can be slow.
    async fn remove(&self, keys: &[String], overwrite: bool) -> Result<()>;
}

/// Collects ledger entries until the page reaches its limit on count or on bytes.
pub(super) fn take_page<E>(
    facts: impl Iterator<Item = Result<StoredFact, E>>,
) -> Result<Vec<StoredFact>, E> {
    let mut bytes = 0;
    let fits = |fact: &Result<StoredFact, E>| {
        let had_space = bytes < MAX_PAGE_BYTES;
        bytes += fact.as_ref().map_or(0, |fact| fact.body.len());
        had_space
    };
    facts.take(MAX_PAGE_ENTRIES).take_while(fits).collect()
}
