//! Finds the entries that a room's feed has lost, for a whole shard at once.
//!
//! A shard numbers its messages without a gap, and this node accounts for every number. It has appended
//! that message, or a room here has heard it, or the node that appended it has sent a *receipt* which names a
//! room that does not need it. The rest are read from the shard. So an idle shard costs one question now and
//! then, and a busy one 16 bytes for each entry of the other nodes'.

use std::collections::BTreeSet;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::future::join_all;
use futures::{StreamExt, stream};
use inarow_protocol::RoomCode;
use parking_lot::Mutex;
use tokio::time::sleep;

use super::{Offset, Shared};

/// A message is read if it is unaccounted for one to two of these after it was stored.
const AUDIT_EVERY: Duration = Duration::from_millis(1500);
const RECEIPTS_EVERY: Duration = Duration::from_millis(500);
/// A room's code and an offset, each as eight bytes with the highest first.
const RECEIPT_BYTES: usize = 16;
const RECEIPTS_PER_MESSAGE: usize = 8192;
/// With more messages than this to read, as after a long freeze, each room is asked about instead.
const MAX_UNREAD: u64 = 50_000;
const MAX_SCAN: u64 = 256;
const DOUBTS_AT_ONCE: usize = 8;

#[derive(Default)]
pub(super) struct Audit {
    shards: Mutex<foldhash::HashMap<u8, Account>>,
    receipts: Mutex<Vec<u8>>,
}

#[derive(Default)]
struct Account {
    /// Every offset up to this one is accounted for, and so are those in `known`.
    settled: Offset,
    known: BTreeSet<Offset>,
    /// The shard's end at the last audit, which the next must reach.
    due: Offset,
}

impl Account {
    fn settle_through(&mut self, offset: Offset) {
        self.settled = self.settled.max(offset);
        self.known = self.known.split_off(&(self.settled + 1));
        while self.known.remove(&(self.settled + 1)) {
            self.settled += 1;
        }
    }

    /// The offsets from the first that is due and unknown to the last such within one scan.
    fn next_gap(&mut self) -> Option<(Offset, u64)> {
        self.settle_through(0);
        let reach = self.settled + 1..=self.due.min(self.settled + MAX_SCAN);
        let last = reach.rev().find(|offset| !self.known.contains(offset))?;
        Some((self.settled, last - self.settled))
    }

    fn unread(&self) -> u64 {
        self.due.saturating_sub(self.settled + self.known.range(..=self.due).count() as u64)
    }
}

impl Audit {
    /// Notes that no room at this node can be missing the message at `offset`.
    pub(super) fn account_for(&self, room: RoomCode, offset: Offset) {
        if let Some(account) = self.shards.lock().get_mut(&room.shard()) {
            account.known.insert(offset);
        }
    }

    pub(super) fn note_appended(&self, room: RoomCode, offset: Offset) {
        self.account_for(room, offset);
        self.receipts.lock().extend([room.to_bits(), offset].map(u64::to_be_bytes).as_flattened());
    }

    fn with<T>(&self, shard: u8, use_it: impl FnOnce(&mut Account) -> T) -> Option<T> {
        self.shards.lock().get_mut(&shard).map(use_it)
    }
}

impl Shared {
    pub(super) async fn keep_auditing(self: Arc<Self>) {
        loop {
            // A failure here is for `check_in` to report.
            join_all(self.broker.shards().into_iter().map(|shard| self.audit_shard(shard))).await;
            sleep(AUDIT_EVERY).await;
        }
    }

    async fn audit_shard(&self, shard: u8) -> anyhow::Result<()> {
        let end = self.broker.end(shard).await?;
        if self
            .audit
            .with(shard, |account| account.unread())
            .is_none_or(|unread| unread > MAX_UNREAD)
        {
            self.audit.shards.lock().insert(shard, Account { settled: end, ..Account::default() });
            self.tracks.doubt_all(shard);
        }
        while let Some((after, count)) = self.audit.with(shard, Account::next_gap).flatten() {
            let messages = self.broker.scan(shard, after, count).await?;
            if messages.is_empty() {
                // They were deleted, unless a leader that is being replaced has answered.
                self.tracks.doubt_all(shard);
            }
            let through = messages.last().map_or(after + count, |(_, last)| last.offset);
            messages.into_iter().for_each(|(room, message)| self.tracks.deliver(room, message));
            self.metrics.audited.inc_by(count);
            self.audit.with(shard, |account| account.settle_through(through));
        }
        self.audit.with(shard, |account| account.due = end);
        Ok(())
    }

    /// Reads the last entry of each room that may lack one which the audit has passed over.
    pub(super) async fn keep_settling_doubts(self: Arc<Self>) {
        let settle = async |room| match self.loads.call(self.broker.last(room)).await {
            Ok(last) => last.into_iter().for_each(|last| self.tracks.deliver(room, last)),
            Err(_) => self.tracks.doubt(room),
        };
        loop {
            sleep(AUDIT_EVERY).await;
            stream::iter(self.tracks.take_doubted())
                .for_each_concurrent(DOUBTS_AT_ONCE, settle)
                .await;
        }
    }

    pub(super) async fn keep_sending_receipts(self: Arc<Self>) {
        loop {
            sleep(RECEIPTS_EVERY).await;
            let receipts = Bytes::from(mem::take(&mut *self.audit.receipts.lock()));
            for some in receipts.chunks(RECEIPTS_PER_MESSAGE * RECEIPT_BYTES) {
                self.broker.send_receipts(receipts.slice_ref(some)).await;
            }
        }
    }

    pub(super) async fn keep_taking_receipts(self: Arc<Self>) {
        let mut messages = loop {
            match self.broker.receipts().await {
                Ok(messages) => break messages,
                Err(_) => sleep(RECEIPTS_EVERY).await,
            }
        };
        while let Some(receipts) = messages.next().await {
            for &[room, offset] in receipts.as_chunks::<8>().0.as_chunks::<2>().0 {
                let (room, offset) =
                    (RoomCode::from_bits(u64::from_be_bytes(room)), u64::from_be_bytes(offset));
                if !self.tracks.may_lack(room, offset) {
                    self.audit.account_for(room, offset);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_due_and_unknown_is_read() {
        let mut account =
            Account { settled: 10, known: [3, 11, 12, 14, 16, 17, 20].into(), due: 17 };
        assert_eq!((account.next_gap(), account.unread()), (Some((12, 3)), 2));
        account.settle_through(15);
        assert_eq!((account.next_gap(), account.settled), (None, 17));
        account.due = 1000;
        assert_eq!(account.next_gap(), Some((17, MAX_SCAN)));
    }
}
