//! What an engine is asked, and how long it is given.

use std::time::Duration;

use inarow_protocol::Cell;

use crate::table::Play;

/// Kept back from every limit, for the network and for an engine that stops a little late.
const RESERVE: Duration = Duration::from_millis(300);
/// A turn gets one part in this many of the clock, beside the increment.
const CLOCK_PARTS: u32 = 12;

/// The marks in order. Their colours alternate.
#[derive(Clone, PartialEq)]
pub(super) struct Position {
    pub(super) cells: Vec<Cell>,
    /// Whether the sides of swap2 are still to be chosen.
    pub(super) is_opening: bool,
}

impl Position {
    pub(super) fn apply(&mut self, play: Play) {
        match play {
            Play::Mark(cell) => self.cells.push(cell),
            Play::Choose(_) => self.is_opening = false,
        }
    }
}

pub(super) struct Turn {
    pub(super) position: Position,
    /// What is left of the seat's clock, and of any limit on the turn.
    pub(super) clock: Option<Duration>,
    pub(super) limit: Option<Duration>,
    pub(super) increment: Duration,
}

impl Turn {
    /// What the engine is told that its clock has.
    pub(super) fn time_left(&self) -> Option<Duration> {
        Some(self.clock?.saturating_sub(RESERVE))
    }

    /// How long the engine may think. Not every engine minds its clock, so this does.
    pub(super) fn thinking_time(&self, most: Duration) -> Duration {
        let share =
            self.time_left().map(|left| (left / CLOCK_PARTS + self.increment).min(left / 2));
        let limit = self.limit.map(|limit| limit.saturating_sub(RESERVE) * 4 / 5);
        share.into_iter().chain(limit).fold(most, Duration::min)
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
            let position = Position { cells: Vec::new(), is_opening: false };
            let turn = Turn {
                position,
                clock: clock.map(ms),
                limit: limit.map(ms),
                increment: ms(increment),
            };
            assert_eq!(turn.thinking_time(ms(5000)), ms(expected));
        }
    }
}
