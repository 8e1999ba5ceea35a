//! When to check which room.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use inarow_protocol::{RoomCode, Timestamp};
use parking_lot::Mutex;

use crate::base::time::Time;

const TICK: Duration = Duration::from_millis(250);
/// The pause after a room's check has failed doubles from the first of these to the second.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(32);

pub(super) struct Schedule {
    time: Time,
    due: Mutex<BTreeSet<(Timestamp, RoomCode)>>,
    /// The latest pause of each room whose last check failed.
    pauses: Mutex<HashMap<RoomCode, Duration>>,
}

impl Schedule {
    pub(super) fn new(time: Time) -> Self {
        Self { time, due: Mutex::default(), pauses: Mutex::default() }
    }

    pub(super) fn add(&self, room: RoomCode, at: Timestamp) {
        // Whole seconds, so that a room which comes and goes is not listed many times for one deadline.
        let at = if at > self.time.now() { Timestamp(at.0.next_multiple_of(1000)) } else { at };
        self.due.lock().insert((at, room));
    }

    pub(super) fn add_in(&self, room: RoomCode, wait: Duration) {
        self.add(room, self.time.now() + wait);
    }

    pub(super) fn note_outcome(&self, room: RoomCode, has_failed: bool) {
        let mut pauses = self.pauses.lock();
        let last = pauses.remove(&room);
        if has_failed {
            let pause = last.map_or(FIRST_PAUSE, |last| LONGEST_PAUSE.min(2 * last));
            pauses.insert(room, pause);
            self.add_in(room, pause);
        }
    }

    /// Waits until some room's check is due.
    pub(super) async fn next(&self) -> RoomCode {
        let take_due = || {
            let mut due = self.due.lock();
            due.first().filter(|(at, _)| *at <= self.time.now())?;
            due.pop_first()
        };
        loop {
            match take_due() {
                Some((_, room)) => return room,
                None => tokio::time::sleep(TICK).await,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_check_that_keeps_failing_is_tried_less_and_less_often() {
        let (time, room) = (Time::following(|| Timestamp(0)), RoomCode::new(0, 1));
        let (schedule, mut tries) = (Schedule::new(time.clone()), Vec::new());
        for _ in 0..7 {
            schedule.note_outcome(room, true);
            schedule.next().await;
            tries.push(time.now().0 / 1000);
        }
        assert_eq!(tries, [2, 6, 14, 30, 62, 94, 126]);
    }
}
