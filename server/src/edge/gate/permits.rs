//! Counts things that are under way, such as connections, against a limit.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// One slot under a limit, such as one connection. Dropping the permit frees the slot.
pub(crate) type Permit = OwnedSemaphorePermit;

/// A limited number of slots, such as one for each connection that may be open at once.
pub(super) struct Permits {
    semaphore: Arc<Semaphore>,
    max: usize,
}

impl Permits {
    pub(super) fn new(max: Option<u32>) -> Self {
        let max = max.map_or(usize::MAX, |max| max as usize).min(Semaphore::MAX_PERMITS);
        Self { semaphore: Arc::new(Semaphore::new(max)), max }
    }

    pub(super) fn take(&self) -> Option<Permit> {
        self.semaphore.clone().try_acquire_owned().ok()
    }

    pub(super) fn is_unused(&self) -> bool {
        self.semaphore.available_permits() == self.max
    }

    pub(super) fn is_over_half_used(&self) -> bool {
        self.semaphore.available_permits() < self.max / 2
    }
}
