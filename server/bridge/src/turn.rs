//! The position that an engine is asked to play in, and the time that the engine may think.

use std::time::Duration;

use inarow_protocol::{Cell, Side};

/// Subtracted from every time limit, to allow for network delay and for an engine that answers slightly late.
const SAFETY_MARGIN: Duration = Duration::from_millis(300);
/// One turn may use the remaining clock time divided by this number, plus the increment.
const CLOCK_DIVISOR: u32 = 12;

/// One action by an engine: placing a mark, or choosing a side in swap2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Play {
    Mark(Cell),
    Choose(Side),
}

/// A board position, as the marked cells in the order played. Black and white marks alternate.
#[derive(Clone, PartialEq)]
pub(crate) struct Position {
    pub(crate) cells: Vec<Cell>,
    /// Whether the sides of swap2 are still to be chosen.
    pub(crate) is_opening: bool,
}

impl Position {
    pub(crate) fn apply(&mut self, play: Play) {
        match play {
            Play::Mark(cell) => self.cells.push(cell),
            Play::Choose(_) => self.is_opening = false,
        }
    }
}

/// The limits on an engine's time in one turn.
pub(crate) struct TimeLimits {
    /// The time left on the seat's clock.
    pub(crate) clock: Option<Duration>,
    /// The time left for this turn, if the rules limit the length of a turn.
    pub(crate) turn_limit: Option<Duration>,
    pub(crate) increment: Duration,
}

impl TimeLimits {
    /// Returns the remaining clock time to report to the engine, which excludes the safety margin.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        Some(self.clock?.saturating_sub(SAFETY_MARGIN))
    }

    /// Returns how long the engine may think this turn, given its clock, the turn limit and `max_time`.
    pub(crate) fn thinking_time(&self, max_time: Duration) -> Duration {
        let share =
            self.time_left().map(|left| (left / CLOCK_DIVISOR + self.increment).min(left / 2));
        let limit = self.turn_limit.map(|limit| limit.saturating_sub(SAFETY_MARGIN) * 4 / 5);
        share.into_iter().chain(limit).fold(max_time, Duration::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_limit_decides_with_time_to_spare() {
        let ms = Duration::from_millis;
        for (clock, increment, limit, expected) in [
            (None, 0, None, 5000),
            (Some(600_000), 0, None, 5000),
            (Some(12_300), 0, None, 1000),
            (Some(12_300), 2000, None, 3000),
            (Some(1300), 2000, None, 500),
            (Some(200), 2000, None, 0),
            (Some(600_000), 0, Some(1300), 800),
        ] {
            let limits = TimeLimits {
                clock: clock.map(ms),
                turn_limit: limit.map(ms),
                increment: ms(increment),
            };
            assert_eq!(limits.thinking_time(ms(5000)), ms(expected));
        }
    }
}
