//! How long SQLite and NATS keep a room after its last event.

use std::time::Duration;

const KEEP_UNPLAYED_ROOMS: Duration = Duration::from_hours(7 * 24);

/// The value of `--retention`, if it was given.
#[derive(Clone, Copy)]
pub(crate) struct Retention(pub(crate) Option<Duration>);

impl Retention {
    /// The retention of a room in which a game has started. `None` means for ever.
    pub(crate) fn played(self) -> Option<Duration> {
        self.0
    }

    pub(crate) fn unplayed(self) -> Duration {
        self.0.map_or(KEEP_UNPLAYED_ROOMS, |kept| kept.min(KEEP_UNPLAYED_ROOMS))
    }
}
