//! What an engine is asked, and how long it is given.

use std::time::Duration;

use inarow_protocol::{Cell, Side};

/// Subtracted from every limit, for the network and for an engine that stops a little late.
const SAFETY_MARGIN: Duration = Duration::from_millis(300);
/// A turn may use the clock divided by this number, plus the increment.
const CLOCK_DIVISOR: u32 = 12;

/// One action of an engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Play {
    Mark(Cell),
    Choose(Side),
}

/// A board, as its marks in order. Their colours alternate.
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
    /// The time left under the rules' limit on one turn.
    pub(crate) turn_limit: Option<Duration>,
    pub(crate) increment: Duration,
}

impl TimeLimits {
    /// The time on the clock, as it is reported to the engine.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        Some(self.clock?.saturating_sub(SAFETY_MARGIN))
    }

    /// How long the engine may think. The bridge budgets the clock, because some engines ignore it.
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
