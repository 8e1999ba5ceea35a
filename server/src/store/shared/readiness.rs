//! Tracks whether the broker is working. This node accepts requests only while the broker works.

use std::fmt::Display;
use std::time::Duration;

use anyhow::Result;
use inarow_protocol::Timestamp;

/// How long health checks may fail before this node reports that it is not ready. The timeout is longer
/// than a leader election, because otherwise an election would make every node unready at once.
const FAILURE_TIMEOUT: Duration = Duration::from_secs(12);
/// Replaces `FAILURE_TIMEOUT` while disconnected. It allows time to reconnect to another broker server.
const DISCONNECTED_TIMEOUT: Duration = Duration::from_secs(2);

/// How long the store counts as full after a write fails for lack of space. Health checks run more often.
const FULL_DURATION: Duration = Duration::from_secs(2);

pub(super) struct Readiness {
    last_success: Timestamp,
    first_failure: Option<Timestamp>,
    pub(super) is_ready: bool,
    full_until: Timestamp,
}

impl Readiness {
    pub(super) fn new(now: Timestamp) -> Self {
        Self { last_success: now, first_failure: None, is_ready: true, full_until: Timestamp(0) }
    }

    pub(super) fn is_full(&self, now: Timestamp) -> bool {
        now < self.full_until
    }

    pub(super) fn mark_full(&mut self, cause: &impl Display, now: Timestamp) {
        if !self.is_full(now) {
            tracing::error!("the store has no space: {cause}");
        }
        self.full_until = now + FULL_DURATION;
    }

    pub(super) fn record_check(&mut self, check: &Result<()>, is_connected: bool, now: Timestamp) {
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
        let timeout = if is_connected { FAILURE_TIMEOUT } else { DISCONNECTED_TIMEOUT };
        if self.is_ready && failing_for >= timeout {
            tracing::error!("refusing requests until the store answers: {error:#}");
            self.is_ready = false;
        }
    }
}
