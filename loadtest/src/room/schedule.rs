//! Computes when each of a room's moves is due, in a run with a fixed rate.
//!
//! Due times are never postponed. A late move's latency is measured from its due time, so a stall raises
//! the latency of every move that it delayed, as it would for real players.

use std::time::Duration;

use tokio::time::Instant;

/// The evenly spaced times at which one room's moves are due.
pub(super) struct Schedule {
    next: Instant,
    period: Duration,
}

impl Schedule {
    /// Schedules a room's moves from `origin`, offset evenly from other rooms'. Skips times before `now`.
    pub(super) fn new(rate: u32, room: usize, rooms: u32, origin: Instant, now: Instant) -> Self {
        let period = Duration::from_secs(rooms.into()) / rate;
        let period = period.max(Duration::from_nanos(1));
        let first = origin + Duration::from_secs(room as u64) / rate;
        let missed = now.saturating_duration_since(first).div_duration_f64(period).ceil();
        Self { next: first + period.mul_f64(missed), period }
    }

    pub(super) fn next_due(&mut self) -> Instant {
        let due = self.next;
        self.next += self.period;
        due
    }
}

/// Converts a move's due time at a constant `rate` to its due time in a stepped run, where the rate
/// rises by `increment` after each `step_length`.
pub(super) fn with_steps(
    due: Duration,
    rate: u32,
    increment: u32,
    step_length: Duration,
) -> Duration {
    let mut rate = f64::from(rate);
    let mut moves = due.as_secs_f64() * rate;
    let mut step_start = Duration::ZERO;
    while moves > rate * step_length.as_secs_f64() {
        moves -= rate * step_length.as_secs_f64();
        step_start += step_length;
        rate += f64::from(increment);
    }
    step_start + Duration::from_secs_f64(moves / rate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rooms_take_even_turns_from_when_they_join() {
        let origin = Instant::now();
        let due = |room, joined_ms| {
            let mut schedule =
                Schedule::new(8, room, 4, origin, origin + Duration::from_millis(joined_ms));
            [(); 3].map(|()| (schedule.next_due() - origin).as_millis())
        };
        assert_eq!(due(0, 0), [0, 500, 1000]);
        assert_eq!(due(3, 0), [375, 875, 1375]);
        assert_eq!(due(1, 700), [1125, 1625, 2125]);
    }

    #[test]
    fn each_step_has_its_rates_worth_of_moves() {
        let mut due = [0; 3];
        for nth in 0..240 {
            let flat = Duration::from_millis(nth * 100 + 50);
            due[with_steps(flat, 10, 30, Duration::from_secs(2)).as_secs() as usize / 2] += 1;
        }
        assert_eq!(due, [20, 80, 140]);
    }
}
