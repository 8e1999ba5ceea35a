//! Decides when the store's writer rests between commits, so that more rooms share the next one.
//!
//! A commit costs several times as much CPU as a move. At full speed, moves queue up during each commit
//! and share the next. At the rates at which people play, each would have a commit to itself.

use std::time::{Duration, Instant};

use inarow_protocol::{Seq, Timestamp};

use crate::store::Entry;

/// A rest ends this long after the previous commit began. So a write on a quiet server does not wait at all.
pub(super) const SPACING: Duration = Duration::from_millis(7);
/// A room that writes again this soon is being played by programs, which a rest would slow down. It is
/// over `SPACING`, or a room that had waited once would never seem quick again.
const QUICK: Duration = Duration::from_millis(10);
/// A rest in which one write waited alone was in vain. After this many in a row, there is none for `BACKOFF`.
/// One alone proves nothing, because any short stall can cause it.
const MAX_VAIN_RESTS: u32 = 3;
const BACKOFF: Duration = Duration::from_millis(250);

/// Whether a write ends the writer's rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Urgency {
    Now,
    CanWait,
}

impl Urgency {
    /// `previous` is the time of the room's previous entry, if that is known to be recent.
    pub(super) fn of(entry: &Entry, previous: Option<Timestamp>) -> Self {
        let is_quick = previous.is_some_and(|previous| entry.at.since(previous) < QUICK);
        if is_quick || entry.after == Seq(0) { Self::Now } else { Self::CanWait }
    }
}

pub(super) struct Pacing {
    spacing: Duration,
    vain_rests: u32,
    no_rest_until: Instant,
}

impl Pacing {
    pub(super) fn new(spacing: Duration, now: Instant) -> Self {
        Self { spacing, vain_rests: 0, no_rest_until: now }
    }

    /// When to end the rest that follows a commit which `began` then, if there is to be one.
    pub(super) fn rest_until(&self, began: Instant, now: Instant) -> Option<Instant> {
        Some(began + self.spacing).filter(|end| (self.no_rest_until..*end).contains(&now))
    }

    /// Records that a rest which was planned to last until `end` is over, with `waiting` writes in the queue.
    pub(super) fn note_rest(&mut self, end: Instant, now: Instant, waiting: usize) {
        match waiting {
            1 if now >= end => self.vain_rests = self.vain_rests.saturating_add(1),
            0 | 1 => return,
            _ => self.vain_rests = 0,
        }
        if self.vain_rests >= MAX_VAIN_RESTS {
            self.no_rest_until = now + BACKOFF;
        }
    }
}

#[cfg(test)]
mod tests {
    use inarow_protocol::RoomCode;

    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    #[test]
    fn only_a_room_that_has_been_quiet_can_wait() {
        let urgency = |after, previous: Option<u64>| {
            let (room, at, lines) = (RoomCode::new(0, 1), Timestamp(10_000), Default::default());
            let entry = Entry { room, after: Seq(after), last: Seq(9), at, played: true, lines };
            Urgency::of(&entry, previous.map(Timestamp))
        };
        assert_eq!(urgency(8, Some(9_900)), Urgency::CanWait);
        assert_eq!(urgency(8, None), Urgency::CanWait);
        assert_eq!(urgency(8, Some(9_999)), Urgency::Now);
        assert_eq!(urgency(8, Some(9_992)), Urgency::Now, "it has waited out one rest");
        assert_eq!(urgency(0, None), Urgency::Now, "it is new");
    }

    #[test]
    fn a_commit_that_outlasts_the_spacing_is_followed_by_no_rest() {
        let began = Instant::now();
        let pacing = Pacing::new(SPACING, began);
        assert_eq!(pacing.rest_until(began, began + MILLISECOND), Some(began + SPACING));
        assert_eq!(pacing.rest_until(began, began + SPACING), None);
    }

    #[test]
    fn the_writer_stops_resting_for_a_while_if_nobody_joins() {
        let start = Instant::now();
        let end = start + SPACING;
        let rests_after = |woke, gathered: &[usize], began| {
            let mut pacing = Pacing::new(SPACING, start);
            gathered.iter().for_each(|&waiting| pacing.note_rest(end, woke, waiting));
            pacing.rest_until(began, began + MILLISECOND).is_some()
        };
        assert!(!rests_after(end, &[1, 1, 1], end));
        assert!(rests_after(end, &[1, 1, 1], end + BACKOFF));
        assert!(rests_after(end, &[1, 1, 2, 1, 1], end));
        assert!(rests_after(end, &[0, 0, 0], end), "nobody was kept waiting");
        assert!(rests_after(end - MILLISECOND, &[1, 1, 1], end), "these were cut short");
    }
}
