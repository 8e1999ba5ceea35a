//! The server's one source of time.

use std::time::{Duration, SystemTime};

use inarow_protocol::Timestamp;
use tokio::time::Instant;

/// Unix time, read once at the start and then counted on a monotonic clock, so that setting the
/// machine's date changes nobody's clock.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    started: Timestamp,
    base: Instant,
}

impl Time {
    pub(crate) fn start() -> Self {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or(Duration::ZERO);
        Self::starting_at(Timestamp(0) + since_epoch)
    }

    pub(crate) fn starting_at(started: Timestamp) -> Self {
        Self { started, base: Instant::now() }
    }

    pub(crate) fn started(self) -> Timestamp {
        self.started
    }

    pub(crate) fn now(self) -> Timestamp {
        self.at(Instant::now())
    }

    pub(crate) fn at(self, instant: Instant) -> Timestamp {
        self.started + instant.duration_since(self.base)
    }

    pub(crate) fn instant(self, at: Timestamp) -> Instant {
        self.base + at.since(self.started)
    }
}

/// The time that is `by` before `time`, or 0 if there is none.
pub(crate) fn earlier(time: Timestamp, by: Duration) -> Timestamp {
    Timestamp(0) + time.since(Timestamp(0) + by)
}
