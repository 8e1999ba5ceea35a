//! Tracks whether the store has space left, both under `--max-store` and on its disk.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use bytesize::ByteSize;
use inarow_protocol::{ErrorCode, Refusal, Why};

use crate::store::Space;

/// New rooms are refused once the disk or `--max-store` is this full, so that running games can finish.
const PERCENT_FOR_NEW_ROOMS: u64 = 80;
/// On a large disk, new rooms are allowed until only this many bytes are free: enough for a million moves.
const MAX_RESERVE: u64 = 256 << 20;

/// Tracks how full the store is, against both `--max-store` and its disk's free space.
pub(crate) struct Capacity {
    max: u64,
    used: AtomicU64,
    is_space_low: AtomicBool,
}

impl Capacity {
    pub(super) fn new(max: Option<usize>) -> Self {
        let max = max.map_or(u64::MAX, |max| max as u64);
        Self { max, used: 0.into(), is_space_low: false.into() }
    }

    pub(crate) fn set_used(&self, used: u64) {
        let before = self.level();
        self.used.store(used, Ordering::Relaxed);
        match self.level() {
            level if level == before => {}
            (_, true) => tracing::error!("the store has reached --max-store, and takes no moves"),
            (true, _) => tracing::warn!("the store is near --max-store, and takes no new rooms"),
            _ => tracing::info!("the store is well under --max-store again"),
        }
    }

    pub(crate) fn set_space(&self, space: Option<Space>) {
        let low = space.filter(|Space { free, total }| {
            *free < MAX_RESERVE.min(total / 100 * (100 - PERCENT_FOR_NEW_ROOMS))
        });
        match (self.is_space_low.swap(low.is_some(), Ordering::Relaxed), low) {
            (false, Some(Space { free, .. })) => {
                tracing::warn!(
                    "the store has only {} free, and takes no new rooms",
                    ByteSize(free)
                );
            }
            (true, None) => tracing::info!("the store has enough free space again"),
            _ => {}
        }
    }

    pub(crate) fn used(&self) -> u64 {
        self.used.load(Ordering::Relaxed)
    }

    pub(crate) fn is_space_low(&self) -> bool {
        self.is_space_low.load(Ordering::Relaxed)
    }

    /// Returns whether the store is near `--max-store`, and whether the store has reached that limit.
    fn level(&self) -> (bool, bool) {
        let used = self.used();
        (used >= self.max / 100 * PERCENT_FOR_NEW_ROOMS, used >= self.max)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.level().1
    }

    /// Refuses a new room if the store is nearly full.
    pub(crate) fn allow_room(&self) -> Result<(), Refusal> {
        if self.level().0 || self.is_space_low() {
            let message = "the server's store has no space for another room";
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::StoreFull));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_rooms_stop_with_a_fifth_of_a_small_disk_free_or_256_mib_of_a_large_one() {
        let capacity = Capacity::new(None);
        for (free, total, is_allowed) in
            [(19, 100, false), (21, 100, true), (255, 500_000, false), (257, 500_000, true)]
        {
            capacity.set_space(Some(Space { free: free << 20, total: total << 20 }));
            assert_eq!(capacity.allow_room().is_ok(), is_allowed, "{free} of {total} MiB");
            assert!(!capacity.is_full());
        }
    }
}
