//! Tracks one client address's use of shared resources: store writes, downloads, memory and the lobby.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use super::limit_log;
use super::rate::{Bucket, Rate};
use super::time::Time;

/// The limits for each address. `None` means no limit.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    /// Bytes written to the store.
    pub(crate) writes: Option<Rate>,
    /// KiB of large states and histories sent.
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

/// One of the rooms that an address may list in the lobby. Dropping it frees the slot.
pub(crate) struct LobbySlot(Arc<Usage>);

impl Drop for LobbySlot {
    fn drop(&mut self) {
        self.0.listed_rooms.fetch_sub(1, Relaxed);
    }
}

impl Usage {
    pub(crate) fn new(quota: Quota, time: Time) -> Self {
        let (writes, downloads, room_bytes, listed_rooms) = Default::default();
        Self { quota, time, writes, downloads, room_bytes, listed_rooms }
    }

    /// Charges for bytes written to the store, and returns how long the address must now wait.
    pub(crate) fn charge_write(&self, bytes: usize) -> Duration {
        let charge = |rate| self.writes.lock().take_on_credit(bytes as u64, rate, self.time.now());
        let wait = self.quota.writes.map_or(Duration::ZERO, charge);
        limit_log::delayed(wait, "what an address adds to the store (--write-rate)")
    }

    /// How long the address must wait before it causes another write.
    pub(crate) fn write_delay(&self) -> Duration {
        self.charge_write(0)
    }

    /// Charges for a large download, and returns how long its connection must wait.
    pub(crate) fn charge_download(&self, bytes: usize) -> Duration {
        let kib = bytes.div_ceil(1024) as u64;
        let wait = self.downloads.lock().take_on_credit(kib, self.quota.downloads, self.time.now());
        limit_log::delayed(wait, "downloads to an address (--download-rate)")
    }

    /// Charges for a large download and waits as needed. Always yields to other tasks.
    pub(crate) async fn throttle_download(&self, bytes: usize) {
        match self.charge_download(bytes) {
            Duration::ZERO => tokio::task::yield_now().await,
            wait => tokio::time::sleep(wait).await,
        }
    }

    /// Adjusts the memory that the address's rooms use. To lower it, pass the result of `wrapping_sub`.
    pub(crate) fn change_room_bytes(&self, change: usize) {
        self.room_bytes.fetch_add(change, Relaxed);
    }

    /// Whether the address is within its memory limit, not counting one room of `own` bytes.
    pub(crate) fn has_memory_apart_from(&self, own: usize) -> bool {
        let others = self.room_bytes.load(Relaxed).saturating_sub(own);
        self.quota.room_bytes.is_none_or(|max| others < max)
    }

    pub(crate) fn take_lobby_slot(self: &Arc<Self>) -> Option<LobbySlot> {
        let before = self.listed_rooms.fetch_add(1, Relaxed);
        let slot = LobbySlot(self.clone());
        if self.quota.listed_rooms.is_some_and(|max| before >= max) {
            limit_log::reached("an address's rooms in the lobby (--listed-per-address)");
            return None;
        }
        Some(slot)
    }

    /// Whether nothing holds this usage and its buckets are full, so that dropping it loses nothing.
    pub(crate) fn is_idle(self: &Arc<Self>) -> bool {
        let is_full = |bucket: &Mutex<Bucket>| bucket.lock().is_full(self.time.now());
        Arc::strong_count(self) == 1 && is_full(&self.writes) && is_full(&self.downloads)
    }
}
