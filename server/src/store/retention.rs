//! How long a store that outlives the process keeps a room after its last event.

use std::time::Duration;

const KEEP_UNPLAYED_ROOMS: Duration = Duration::from_hours(7 * 24);

/// What `--retention` says, if anything.
#[derive(Clone, Copy)]
pub(crate) struct Retention(pub(crate) Option<Duration>);

impl Retention {
    /// For a room in which a game has started. `None` is for ever.
    pub(crate) fn played(self) -> Option<Duration> {
        self.0
    }

    pub(crate) fn unplayed(self) -> Duration {
        self.0.map_or(KEEP_UNPLAYED_ROOMS, |kept| kept.min(KEEP_UNPLAYED_ROOMS))
    }
}
