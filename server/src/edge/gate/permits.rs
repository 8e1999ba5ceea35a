//! Counts things that are under way, such as connections, against a limit.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Counts as one until it is dropped.
pub(crate) type Permit = OwnedSemaphorePermit;

pub(super) struct Permits(Arc<Semaphore>);

impl Permits {
    pub(super) fn new(max: Option<u32>) -> Self {
        let max = max.map_or(usize::MAX, |max| max as usize);
        Self(Arc::new(Semaphore::new(max.min(Semaphore::MAX_PERMITS))))
    }

    pub(super) fn take(&self) -> Option<Permit> {
        self.0.clone().try_acquire_owned().ok()
    }

    /// Each permit holds a reference to the semaphore, so the count of references tells.
    pub(super) fn is_unused(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}
