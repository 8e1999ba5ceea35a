//! Schedules moves at a fixed rate.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use mio::Waker;

pub(crate) struct Schedule {
    interval: Duration,
    next: Instant,
    moves_taken: usize,
}

impl Schedule {
    /// Starts a thread that calls `waker` whenever a move is due. epoll's own timeout is in whole
    /// milliseconds, and that rounding error would count as the server's latency.
    pub(crate) fn start(rate: NonZeroU32, waker: Arc<Waker>) -> Self {
        let interval = Duration::from_secs(1) / rate.get();
        let start = Instant::now();
        thread::spawn(move || {
            let mut next = start;
            while waker.wake().is_ok() {
                next += interval;
                thread::sleep(next.saturating_duration_since(Instant::now()));
            }
        });
        Self { interval, next: start, moves_taken: 0 }
    }

    /// Returns the next move's number and scheduled time, if that time has come.
    pub(crate) fn take_due(&mut self) -> Option<(usize, Instant)> {
        if self.next > Instant::now() {
            return None;
        }
        let due = (self.moves_taken, self.next);
        self.moves_taken += 1;
        self.next += self.interval;
        Some(due)
    }
}
