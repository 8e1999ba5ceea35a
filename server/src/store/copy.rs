//! Copies one store into another, and verifies the copy. Data that is already there is only verified.

use anyhow::{Result, anyhow, ensure};
use bytes::Bytes;
use futures::TryStreamExt;
use futures::future::try_join_all;
use inarow_protocol::{RoomCode, Seq};
use serde::de::IgnoredAny;

use super::ledger::{FactNumber, Ledger, StoredFact};
use super::{CHUNK_BYTES, Entry, Log, RoomSummary, count_events};

async fn read_all_events(log: &dyn Log, room: RoomCode) -> Result<Bytes> {
    Ok(log.read(room, Seq(0)).try_collect::<Vec<_>>().await?.concat().into())
}

/// Copies the room's events that `to` lacks, keeping the room's age. Returns whether any were copied.
pub(crate) async fn room(from: &dyn Log, to: &dyn Log, summary: &RoomSummary) -> Result<bool> {
    let &RoomSummary { code: room, at, played } = summary;
    let _following = to.follow(room).await?;
    // Hide the error's type, or the caller would read a failure of the copy as damage in the original.
    let copy = async || read_all_events(to, room).await.map_err(|error| anyhow!("{error:#}"));
    let (original, copied) = (read_all_events(from, room).await?, copy().await?);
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

/// Checks that the two ledgers agree on every entry after `number` that both contain. Returns the last such
/// entry's number in `from`.
async fn compare(from: &dyn Ledger, to: &dyn Ledger, mut number: FactNumber) -> Result<FactNumber> {
    let mut shared = number;
    loop {
        let facts = from.after(number).await?;
        let Some(last) = facts.last() else { return Ok(shared) };
        number = last.number;
        let copies = try_join_all(facts.iter().map(|fact| to.get(&fact.key))).await?;
        for (fact, copy) in facts.iter().zip(copies) {
            let Some(StoredFact { body, .. }) = copy else { continue };
            ensure!(
                body == fact.body,
                "the cluster has another fact under the key of fact {}",
                fact.number
            );
            shared = fact.number;
        }
    }
}

/// Copies the ledger entries that `to` lacks, in order, and returns how many. Damaged entries are
/// copied too, and their keys are added to `damaged`.
pub(crate) async fn ledger(
    from: &dyn Ledger,
    to: &dyn Ledger,
    damaged: &mut Vec<String>,
) -> Result<u64> {
    let start = compare(from, to, 0).await?;
    let (mut number, mut count) = (start, 0);
    while let facts = from.after(number).await?
        && !facts.is_empty()
    {
        for fact in facts {
            if serde_json::from_slice::<IgnoredAny>(&fact.body).is_err() {
                damaged.push(format!("fact {}", fact.key));
            }
            to.insert(&fact.key, fact.body).await?;
            number = fact.number;
            count += 1;
        }
    }
    ensure!(compare(from, to, start).await? == number, "its copy does not read back the same");
    Ok(count)
}
