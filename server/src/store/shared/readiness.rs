//! Whether the broker is working, which decides whether this node takes requests.

use std::fmt::Display;
use std::time::Duration;

use inarow_protocol::Timestamp;

/// Longer than an election. Every node sees the same one, and they must not all turn unready for it.
const PATIENCE: Duration = Duration::from_secs(12);
/// Longer than moving to another of the broker's servers.
const PATIENCE_DISCONNECTED: Duration = Duration::from_secs(2);

/// A store that has no space counts as full for this long. A node finds out again sooner.
const FULL_FOR: Duration = Duration::from_secs(2);

pub(super) struct Readiness {
    last_success: Timestamp,
    first_failure: Option<Timestamp>,
    is_ready: bool,
    full_until: Timestamp,
}

impl Readiness {
    pub(super) fn new(now: Timestamp) -> Self {
        Self { last_success: now, first_failure: None, is_ready: true, full_until: Timestamp(0) }
    }

    pub(super) fn is_ready(&self) -> bool {
        self.is_ready
    }

    pub(super) fn is_full(&self, now: Timestamp) -> bool {
        now < self.full_until
    }

    pub(super) fn note_full(&mut self, cause: &impl Display, now: Timestamp) {
        if !self.is_full(now) {
            tracing::error!("the store has no space: {cause}");
        }
        self.full_until = now + FULL_FOR;
    }

    pub(super) fn note(&mut self, check: &anyhow::Result<()>, is_connected: bool, now: Timestamp) {
        let Err(error) = check else {
            if self.first_failure.is_some() {
                let lasted = now.since(self.last_success);
                tracing::info!("the store answers again, after {lasted:?}");
            }
            *self = Self { full_until: self.full_until, ..Self::new(now) };
            return;
        };
        if self.first_failure.is_none() {
            tracing::warn!("the store does not answer: {error:#}");
        }
        let failing_for = now.since(*self.first_failure.get_or_insert(now));
        let patience = if is_connected { PATIENCE } else { PATIENCE_DISCONNECTED };
        if self.is_ready && failing_for >= patience {
            tracing::error!("refusing requests until the store answers: {error:#}");
            self.is_ready = false;
        }
    }
}
