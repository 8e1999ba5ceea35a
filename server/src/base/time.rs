//! The server's two kinds of time.
//!
//! *Steady time* is used for game clocks, deadlines, downtime and rate limits. It follows the monotonic
//! clock, so changing the system clock or suspending the machine does not move it. It never goes back,
//! even across a restart, and all nodes of a cluster share it. *The date* is the system clock's time,
//! which clients are shown. Steady time and the date are equal until the system clock is changed.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use inarow_protocol::Timestamp;
use tokio::time::Instant;

/// Two clocks that differ by no more than this count as agreeing.
const TOLERANCE_MS: u64 = 50;
/// On restart, a difference up to this size between the system clock and monotonic time is reset to zero.
/// While the two differ, every event has to store both.
const SMALL_OFFSET_MS: u64 = 60_000;

/// One instant, as both steady (monotonic) time and the system clock's date.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Moment {
    pub(crate) steady: Timestamp,
    pub(crate) date: Timestamp,
}

impl Moment {
    /// Returns the steady (monotonic) time if it differs from the date, since only then must it be stored.
    pub(crate) fn steady_if_different(self) -> Option<Timestamp> {
        (self.steady != self.date).then_some(self.steady)
    }
}

/// The server's clock, which gives both a steady (monotonic) time and the system clock's date.
#[derive(Clone)]
pub(crate) struct Time(Arc<ClockState>);

struct ClockState {
    base: Instant,
    /// The steady (monotonic) time at the instant `base`, in milliseconds.
    origin: AtomicU64,
    /// When the steady (monotonic) time was synchronised with the store or cluster. Until then it is a guess.
    synced_at: OnceLock<Timestamp>,
    /// The system clock's time minus the steady (monotonic) time, in milliseconds, as last measured.
    date_offset: AtomicI64,
    read_date: Box<dyn Fn() -> Timestamp + Send + Sync>,
}

impl Time {
    pub(crate) fn start() -> Self {
        Self::with_system_clock(system_date)
    }

    /// Creates a `Time` that uses `read_date` as its system clock, starting at that clock's current value.
    pub(crate) fn with_system_clock(
        read_date: impl Fn() -> Timestamp + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(ClockState {
            origin: read_date().0.into(),
            base: Instant::now(),
            synced_at: OnceLock::new(),
            date_offset: AtomicI64::new(0),
            read_date: Box::new(read_date),
        }))
    }

    /// Returns the current steady time, which is monotonic and ignores changes to the system clock.
    pub(crate) fn now(&self) -> Timestamp {
        self.at(Instant::now())
    }

    /// Converts a Tokio `Instant` to the server's steady (monotonic) time.
    pub(crate) fn at(&self, instant: Instant) -> Timestamp {
        Timestamp(self.0.origin.load(Relaxed)) + instant.duration_since(self.0.base)
    }

    /// Converts the server's steady (monotonic) time to a Tokio `Instant`.
    pub(crate) fn instant(&self, at: Timestamp) -> Instant {
        self.0.base + at.since(Timestamp(self.0.origin.load(Relaxed)))
    }

    pub(crate) fn date(&self) -> Timestamp {
        self.date_of(self.now())
    }

    /// Returns the current instant, as both steady (monotonic) time and the system clock's date.
    pub(crate) fn moment(&self) -> Moment {
        let steady = self.now();
        Moment { steady, date: self.date_of(steady) }
    }

    /// Converts a steady (monotonic) time to a date, using the system clock's current setting.
    pub(crate) fn date_of(&self, steady: Timestamp) -> Timestamp {
        let shifted = |offset| Timestamp(steady.0.saturating_add_signed(offset));
        let expected = shifted(self.0.date_offset.load(Relaxed));
        if expected.0.abs_diff((self.0.read_date)().0) <= TOLERANCE_MS {
            return expected;
        }
        shifted(self.measure_date_offset())
    }

    /// Measures how many milliseconds the system clock is ahead of the steady (monotonic) time.
    ///
    /// Returns zero, or else the previous offset, if that value is within the tolerance. Reads the steady
    /// time both before and after the system clock, so that a preemption is not mistaken for a clock change.
    pub(crate) fn measure_date_offset(&self) -> i64 {
        let [before, date, after] =
            [self.now(), (self.0.read_date)(), self.now()].map(|time| time.0.cast_signed());
        let tolerance = TOLERANCE_MS.cast_signed();
        let possible = date - after - tolerance..=date - before + tolerance;
        let preferred = [0, self.0.date_offset.load(Relaxed)];
        let offset = preferred.into_iter().find(|offset| possible.contains(offset));
        let offset = offset.unwrap_or(date - before);
        self.0.date_offset.store(offset, Relaxed);
        offset
    }

    /// Continues the steady (monotonic) time from the previous run. `reached` is that run's last time, and
    /// `date_offset` is how far its system clock was ahead, in milliseconds.
    pub(crate) fn resume_from(&self, reached: Timestamp, date_offset: i64) {
        if self.synced_at().is_none() && date_offset.unsigned_abs() > SMALL_OFFSET_MS {
            let now = Timestamp(self.now().0.saturating_sub_signed(date_offset));
            self.0.origin.store(self.monotonic_ms_at_start(now), Relaxed);
        }
        self.0.origin.fetch_max(self.monotonic_ms_at_start(reached), Relaxed);
        self.0.synced_at.get_or_init(|| self.now());
    }

    /// When this clock was first synchronised with the store or another node, if it has been.
    pub(crate) fn synced_at(&self) -> Option<Timestamp> {
        self.0.synced_at.get().copied()
    }

    /// Synchronises with another node's steady (monotonic) time. A starting node adopts `theirs` even if
    /// it is earlier, so that a machine with a wrong system clock does not move the other nodes' time.
    pub(crate) fn sync_with_peer(&self, theirs: Timestamp) {
        self.0.synced_at.get_or_init(|| {
            if self.now().0.abs_diff(theirs.0) > TOLERANCE_MS {
                self.0.origin.store(self.monotonic_ms_at_start(theirs), Relaxed);
            }
            self.now()
        });
        self.catch_up(theirs);
    }

    /// Jumps forward to `reached`, a time reported by another node or an earlier run, for example after
    /// this machine was suspended. `Downtime` treats the jump as a freeze, so players lose no clock time.
    pub(crate) fn catch_up(&self, reached: Timestamp) {
        let origin = self.monotonic_ms_at_start(reached);
        if origin > self.0.origin.load(Relaxed) + TOLERANCE_MS {
            self.0.origin.fetch_max(origin, Relaxed);
        }
    }

    fn monotonic_ms_at_start(&self, now: Timestamp) -> u64 {
        earlier(now, self.0.base.elapsed()).0
    }
}

/// Reads the system clock.
pub(crate) fn system_date() -> Timestamp {
    Timestamp(0) + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Returns `time` minus `by`, saturating at 0.
pub(crate) fn earlier(time: Timestamp, by: Duration) -> Timestamp {
    Timestamp(0) + time.since(Timestamp(0) + by)
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    /// Returns a `Time` that starts at 10 s, and a handle that sets its mock system clock.
    fn start() -> (Time, Arc<AtomicU64>) {
        let date = Arc::new(AtomicU64::new(10_000));
        let read = date.clone();
        (Time::with_system_clock(move || Timestamp(read.load(Relaxed))), date)
    }

    #[tokio::test(start_paused = true)]
    async fn the_date_follows_each_step_but_no_jitter_and_the_steady_time_neither() {
        let (time, date) = start();
        advance(Duration::from_secs(1)).await;
        for (set, shown) in
            [(11_003, 11_000), (90_000, 90_000), (90_003, 90_000), (2000, 2000), (10_998, 11_000)]
        {
            date.store(set, Relaxed);
            assert_eq!(time.date_of(Timestamp(16_000)), Timestamp(shown + 5000));
            assert_eq!(time.moment(), Moment { steady: Timestamp(11_000), date: Timestamp(shown) });
        }
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_node_that_is_starting_goes_back_to_anothers_time() {
        let (time, _) = start();
        for (theirs, ours) in [(4000, 4000), (3000, 4000), (4010, 4000), (7000, 7000)] {
            time.sync_with_peer(Timestamp(theirs));
            assert_eq!((time.now(), time.date()), (Timestamp(ours), Timestamp(10_000)));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_run_keeps_the_last_ones_offset_unless_that_is_small() {
        for (offset, now) in [(100_000, 400_000), (-100_000, 600_000), (1000, 500_000)] {
            let time = Time::with_system_clock(|| Timestamp(500_000));
            time.resume_from(Timestamp(1), offset);
            assert_eq!(time.moment(), Moment { steady: Timestamp(now), date: Timestamp(500_000) });
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_run_starts_no_earlier_than_the_last_ended() {
        for (reached, now) in [(9000, 10_000), (10_001, 10_001), (50_000, 50_000)] {
            let (time, _) = start();
            time.resume_from(Timestamp(reached), 0);
            time.sync_with_peer(Timestamp(1000));
            assert_eq!(time.now(), Timestamp(now));
        }
    }
}
