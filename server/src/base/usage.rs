//! What one client address takes of the things that rooms use: the store, its logs, memory and
//! the lobby.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use super::limit_log;
use super::rate::{Bucket, Rate};
use super::time::Time;

/// What any one address may take. `None` is no limit.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    /// In bytes.
    pub(crate) writes: Option<Rate>,
    /// In KiB.
    pub(crate) downloads: Rate,
    pub(crate) room_bytes: Option<usize>,
    pub(crate) listed_rooms: Option<usize>,
}

pub(crate) struct Usage {
    quota: Quota,
    time: Time,
    writes: Mutex<Bucket>,
    downloads: Mutex<Bucket>,
    room_bytes: AtomicUsize,
    listed_rooms: AtomicUsize,
}

/// One of an address's places in the lobby, given back on drop.
pub(crate) struct Slot(Arc<Usage>);

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.listed_rooms.fetch_sub(1, Relaxed);
    }
}

impl Usage {
    pub(crate) fn new(quota: Quota, time: Time) -> Self {
        let (writes, downloads, room_bytes, listed_rooms) = Default::default();
        Self { quota, time, writes, downloads, room_bytes, listed_rooms }
    }

    /// Charges for bytes that have gone to the store, and says how long until they are paid for.
    pub(crate) fn charge_write(&self, bytes: usize) -> Duration {
        let charge = |rate| self.writes.lock().borrow(bytes as u64, rate, self.time.now());
        let wait = self.quota.writes.map_or(Duration::ZERO, charge);
        limit_log::delayed(wait, "what an address adds to the store (--write-rate)")
    }

    /// How long the address must wait before it causes another write.
    pub(crate) fn write_debt(&self) -> Duration {
        self.charge_write(0)
    }

    /// Charges for bytes moved in bulk, and says how long their connection must wait.
    pub(crate) fn charge_bulk(&self, bytes: usize) -> Duration {
        let kib = bytes.div_ceil(1024) as u64;
        let wait = self.downloads.lock().borrow(kib, self.quota.downloads, self.time.now());
        limit_log::delayed(wait, "downloads to an address (--download-rate)")
    }

    /// Charges for bytes moved in bulk, and waits. Other tasks get a turn in any case.
    pub(crate) async fn pace(&self, bytes: usize) {
        match self.charge_bulk(bytes) {
            Duration::ZERO => tokio::task::yield_now().await,
            wait => tokio::time::sleep(wait).await,
        }
    }

    /// Atomic addition wraps, so a `change` that has wrapped lowers the total.
    pub(crate) fn change_room_bytes(&self, change: usize) {
        self.room_bytes.fetch_add(change, Relaxed);
    }

    /// Whether its rooms, apart from one that takes `own` bytes, leave it space for that one.
    pub(crate) fn has_space_beside(&self, own: usize) -> bool {
        let others = self.room_bytes.load(Relaxed).saturating_sub(own);
        self.quota.room_bytes.is_none_or(|most| others < most)
    }

    pub(crate) fn take_slot(self: &Arc<Self>) -> Option<Slot> {
        let (before, slot) = (self.listed_rooms.fetch_add(1, Relaxed), Slot(self.clone()));
        if self.quota.listed_rooms.is_some_and(|most| before >= most) {
            limit_log::reached("an address's rooms in the lobby (--listed-per-address)");
            return None;
        }
        Some(slot)
    }

    /// Whether forgetting this would change nothing.
    pub(crate) fn is_at_rest(self: &Arc<Self>) -> bool {
        let is_full = |bucket: &Mutex<Bucket>| bucket.lock().is_full(self.time.now());
        Arc::strong_count(self) == 1 && is_full(&self.writes) && is_full(&self.downloads)
    }
}
