//! Copies one store into another, and verifies the copy. Data that is already there is only verified.

use anyhow::{Result, anyhow, ensure};
use bytes::Bytes;
use futures::TryStreamExt;
use futures::future::try_join_all;
use inarow_protocol::{RoomCode, Seq};
use serde::de::IgnoredAny;

use super::ledger::{FactNumber, Ledger, StoredFact};
use super::{CHUNK_BYTES, Entry, Log, RoomSummary, count_events};

async fn read_all(log: &dyn Log, room: RoomCode) -> Result<Bytes> {
    Ok(log.read(room, Seq(0)).try_collect::<Vec<_>>().await?.concat().into())
}

/// Copies the events of a room that `to` lacks, keeping its age. Returns whether there were any.
pub(crate) async fn room(from: &dyn Log, to: &dyn Log, summary: &RoomSummary) -> Result<bool> {
    let &RoomSummary { code: room, at, played } = summary;
    let _following = to.follow(room).await?;
    // Drop the error's type: to the caller, `UnreadableEntry` means that the original is damaged.
    let copy = async || read_all(to, room).await.map_err(|error| anyhow!("{error:#}"));
    let (original, copied) = (read_all(from, room).await?, copy().await?);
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

/// Compares the facts after `number` that both ledgers have. Returns the last one's number in `from`.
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

/// Copies the facts that `to` lacks, in order, and returns how many. Damaged facts are copied too, and
/// added to `damaged`.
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
