//! The ledger: one ordered list of facts that outlive rooms, such as records and bans.
//!
//! Each fact has a key, and is stored only if that key is unused. Nodes need no other coordination:
//! any node may try to write any fact, and writing it twice changes nothing.

use anyhow::Result;
use async_trait::async_trait;
use bytes::Bytes;

/// A fact's place in the ledger. Numbers rise, with gaps, and 0 comes before the first fact.
pub(crate) type FactNumber = u64;

/// The most facts, and roughly the most bytes, that one read returns.
const READ_FACTS: usize = 500;
const READ_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StoredFact {
    pub(crate) number: FactNumber,
    pub(crate) key: String,
    /// If the checksum is wrong, this is [`DAMAGED`], so that one damaged fact does not fail a read.
    pub(crate) body: Bytes,
}

/// The body of a damaged fact. It is not valid JSON, so it still reads as damaged in a copy.
pub(super) const DAMAGED: &str = "damaged";

/// An ordered list of facts with unique keys. A key consists of letters, digits and dots.
#[async_trait]
pub(crate) trait Ledger: Send + Sync {
    /// Returns once a fact with this key is stored. If the key was taken, the earlier fact stays.
    /// After an error, the fact may or may not be stored.
    async fn insert(&self, key: &str, body: Bytes) -> Result<()>;

    async fn get(&self, key: &str) -> Result<Option<StoredFact>>;

    /// The next facts after `number`, in order and without gaps. A replica may lack the newest.
    async fn after(&self, number: FactNumber) -> Result<Vec<StoredFact>>;

    /// The next facts with a key of the form `KIND.WORD`, in an order of the store's choosing. `after` is
    /// the last fact of the previous page. An empty page is the end.
    async fn of_kind(&self, kind: &str, after: Option<StoredFact>) -> Result<Vec<StoredFact>>;

    /// The number of the last fact, or 0.
    async fn end(&self) -> Result<FactNumber>;

    /// Removes these facts in order, which frees their keys. `overwrite` also clears their bytes from
    /// the files, which can be slow.
    async fn remove(&self, keys: &[String], overwrite: bool) -> Result<()>;
}

/// Takes as many of `facts` as fit in one read.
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
