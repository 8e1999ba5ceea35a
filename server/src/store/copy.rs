//! Copies one store into another, and verifies the copy. Data that is already there is only verified.

use std::pin::pin;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use backon::Retryable;
use bytes::Bytes;
use futures::{Stream, TryStreamExt, stream};
use inarow_protocol::{RoomCode, Seq};
use serde::de::IgnoredAny;

use super::ledger::{FactNumber, Ledger, StoredFact, is_valid_key};
use super::nats::{NatsLedger, retry_delays};
use super::{CHUNK_BYTES, Entry, Log, Rejection, ReplicaBehind, RoomSummary, count_events};

/// How long a call to the cluster's ledger is retried: long enough for NATS to restart or to elect a leader.
const RETRY_TIMEOUT: Duration = Duration::from_secs(30);
/// NATS keeps a broken batch for 10 s, and a stream may have 50. Quicker retries could use them all up.
const RETRY_DELAY: Duration = Duration::from_millis(250);

async fn read_all_events(log: &dyn Log, room: RoomCode) -> Result<Bytes> {
    Ok(log.read(room, Seq(0)).try_collect::<Vec<_>>().await?.concat().into())
}

/// Copies the room's events that `to` lacks, keeping the room's age. Returns whether any were copied.
/// `may_have_some` is false if `to` is known to have none of them, which saves asking.
pub(crate) async fn room(
    from: &dyn Log,
    to: &dyn Log,
    summary: &RoomSummary,
    may_have_some: bool,
) -> Result<bool> {
    let &RoomSummary { code: room, at, played } = summary;
    let original = read_all_events(from, room).await?;
    // Only a room's first append works without following the room.
    let needs_following = may_have_some || original.len() > CHUNK_BYTES;
    let _following = if needs_following { to.follow(room).await? } else { None };
    // Hide the error's type, or the caller would read a failure of the copy as damage in the original.
    let copy = async || read_all_events(to, room).await.map_err(|error| anyhow!("{error:#}"));
    let copied = if may_have_some { copy().await? } else { Bytes::new() };
    if copied == original {
        return Ok(false);
    }
    ensure!(original.starts_with(&copied), "the cluster has other events under this code");
    let (mut rest, mut after) = (original.slice(copied.len()..), Seq(count_events(&copied)));
    while !rest.is_empty() {
        let least = CHUNK_BYTES.min(rest.len() - 1);
        let lines = rest.split_to(
            memchr::memchr(b'\n', &rest[least..]).map_or(rest.len(), |end| least + end + 1),
        );
        let last = Seq(after.0 + count_events(&lines));
        let entry = Entry { room, after, last, at, played, lines };
        to.append(entry)
            .await
            .map_err(|_| anyhow!("the cluster did not take the events after {after}"))?;
        after = last;
    }
    ensure!(copy().await? == original, "its copy does not read back the same");
    Ok(true)
}

/// The error for a ledger that is not the start of the one that is being copied into it.
#[derive(Debug, thiserror::Error)]
#[error("fact {0} of the cluster's ledger is not the one that the file has in that place")]
pub(crate) struct LedgersDiffer(FactNumber);

/// A place up to which a ledger and its copy agree. Their numbers differ if entries were removed from the original.
#[derive(Clone, Copy, Default)]
pub(crate) struct Agreed {
    original: FactNumber,
    pub(crate) copy: FactNumber,
}

/// Copies a ledger so that the copy is at all times the start of the original, in the same order: a page is stored
/// as one atomic batch, and only directly after the page before it.
pub(crate) struct LedgerCopy<'a> {
    pub(crate) from: &'a dyn Ledger,
    pub(crate) to: NatsLedger,
}

impl LedgerCopy<'_> {
    /// The number of the copy's last entry.
    pub(crate) async fn end(&self) -> Result<FactNumber> {
        retry(|| self.to.end()).await
    }

    /// Copies the entries after `start`, and returns the copy's new end. Calls `on_page` with the size of each page.
    pub(crate) async fn append(&self, start: Agreed, on_page: impl Fn(u64)) -> Result<FactNumber> {
        let mut pages = pin!(self.original_pages(start.original));
        let (mut next, mut end) = (pages.try_next().await?, start.copy);
        while let Some(mut page) = next {
            let size = page.len() as u64;
            page.retain(|fact| is_valid_key(&fact.key));
            let append = retry(|| self.to.append_all(end, &page));
            (next, end) = tokio::try_join!(pages.try_next(), append)?;
            on_page(size);
        }
        Ok(end)
    }

    /// Checks that the copy's entries after `start`, up to `end`, are the original's next ones, in the same order.
    /// Adds the damaged entries that it passes to `damaged`. Those are copied too, unless their key is unusable.
    pub(crate) async fn compare(
        &self,
        start: Agreed,
        end: FactNumber,
        damaged: &mut Vec<String>,
        on_page: impl Fn(u64),
    ) -> Result<Agreed> {
        let mut agreed = start;
        let one_by_one = |page: Vec<_>| stream::iter(page.into_iter().map(anyhow::Ok));
        let mut originals =
            pin!(self.original_pages(start.original).map_ok(one_by_one).try_flatten());
        let mut copies = Vec::new().into_iter();
        while let Some(fact) = originals.try_next().await? {
            let is_copied = is_valid_key(&fact.key);
            if is_copied {
                if agreed.copy == end {
                    break;
                }
                if copies.len() == 0 {
                    copies = retry(|| self.copied_page(agreed.copy)).await?.into_iter();
                    on_page(copies.len() as u64);
                }
                let copy = copies.next().filter(|it| it.key == fact.key && it.body == fact.body);
                agreed.copy = copy.ok_or(LedgersDiffer(agreed.copy + 1))?.number;
            }
            if !is_copied || serde_json::from_slice::<IgnoredAny>(&fact.body).is_err() {
                damaged.push(format!("fact {}", fact.key.escape_debug()));
            }
            agreed.original = fact.number;
        }
        ensure!(agreed.copy == end, LedgersDiffer(agreed.copy + 1));
        Ok(agreed)
    }

    fn original_pages(&self, after: FactNumber) -> impl Stream<Item = Result<Vec<StoredFact>>> {
        stream::try_unfold(after, move |after| async move {
            let page = self.from.after(after).await?;
            Ok(page.last().map(|last| last.number).map(|reached| (page, reached)))
        })
    }

    async fn copied_page(&self, after: FactNumber) -> Result<Vec<StoredFact>> {
        let page = self.to.after(after).await?;
        ensure!(!page.is_empty(), ReplicaBehind);
        Ok(page)
    }
}

async fn retry<T, F: Future<Output = Result<T>>>(call: impl FnMut() -> F) -> Result<T> {
    let may_pass =
        |error: &anyhow::Error| !matches!(error.downcast_ref(), Some(Rejection::Full(_)));
    call.retry(retry_delays(RETRY_DELAY, RETRY_TIMEOUT)).when(may_pass).await
}
