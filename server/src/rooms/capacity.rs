//! How near the store is to `--max-store`.

use std::sync::atomic::{AtomicU64, Ordering};

use inarow_protocol::{ErrorCode, Refusal, Why};

/// New rooms stop at this many fifths of the limit, which leaves running games space to finish.
const FIFTHS_FOR_NEW_ROOMS: u64 = 4;

pub(crate) struct Capacity {
    max: u64,
    used: AtomicU64,
}

impl Capacity {
    pub(super) fn new(max: Option<usize>) -> Self {
        Self { max: max.map_or(u64::MAX, |max| max as u64), used: 0.into() }
    }

    pub(crate) fn note(&self, used: u64) {
        let before = self.level();
        self.used.store(used, Ordering::Relaxed);
        match self.level() {
            level if level == before => {}
            (_, true) => tracing::error!("the store has reached --max-store, and takes no moves"),
            (true, _) => tracing::warn!("the store is near --max-store, and takes no new rooms"),
            _ => tracing::info!("the store has space for new rooms again"),
        }
    }

    pub(crate) fn used(&self) -> u64 {
        self.used.load(Ordering::Relaxed)
    }

    /// Whether it is nearly full, and whether it is full.
    fn level(&self) -> (bool, bool) {
        let used = self.used();
        (used >= self.max / 5 * FIFTHS_FOR_NEW_ROOMS, used >= self.max)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.level().1
    }

    pub(crate) fn allow_room(&self) -> Result<(), Refusal> {
        if self.level().0 {
            let message = "the server's store has no space for another room";
            return Err(Refusal::new(ErrorCode::Limit, message).because(Why::StoreFull));
        }
        Ok(())
    }
}
