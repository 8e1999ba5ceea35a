//! The queue of rooms to check for ended games, each with the time at which it is due.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use inarow_protocol::{RoomCode, Timestamp};
use parking_lot::Mutex;

use crate::base::time::Time;

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// The delays before a failed check is retried.
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_secs(2))
    .with_max_delay(Duration::from_secs(32))
    .without_max_times();

pub(super) struct Schedule {
    time: Time,
    due: Mutex<BTreeSet<(Timestamp, RoomCode)>>,
    /// The retry delays of each room whose last check failed.
    backoffs: Mutex<HashMap<RoomCode, ExponentialBackoff>>,
}

impl Schedule {
    pub(super) fn new(time: Time) -> Self {
        Self { time, due: Mutex::default(), backoffs: Mutex::default() }
    }

    pub(super) fn add(&self, room: RoomCode, at: Timestamp) {
        // Round a future time up to a whole second, so that repeats of one deadline are queued only once.
        let at = if at > self.time.now() { Timestamp(at.0.next_multiple_of(1000)) } else { at };
        self.due.lock().insert((at, room));
    }

    /// Schedules a check of `room` for ended games, `wait` from now.
    pub(super) fn add_in(&self, room: RoomCode, wait: Duration) {
        self.add(room, self.time.now() + wait);
    }

    pub(super) fn retry_if_failed(&self, room: RoomCode, has_failed: bool) {
        let mut backoffs = self.backoffs.lock();
        if !has_failed {
            backoffs.remove(&room);
        } else if let Some(delay) = backoffs.entry(room).or_insert_with(|| BACKOFF.build()).next() {
            self.add_in(room, delay);
        }
    }

    /// Waits until a room is due to be checked, and returns that room. Only one task may call this method.
    pub(super) async fn next(&self) -> RoomCode {
        while self.due.lock().first().is_none_or(|(at, _)| *at > self.time.now()) {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        let (_, room) = self.due.lock().pop_first().expect("no other task takes checks");
        room
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_check_that_keeps_failing_is_tried_less_and_less_often() {
        let (time, room) = (Time::with_system_clock(|| Timestamp(0)), RoomCode::new(0, 1));
        let (schedule, mut tries) = (Schedule::new(time.clone()), Vec::new());
        for _ in 0..7 {
            schedule.retry_if_failed(room, true);
            schedule.next().await;
            tries.push(time.now().0 / 1000);
        }
        assert_eq!(tries, [2, 6, 14, 30, 62, 94, 126]);
    }
}
