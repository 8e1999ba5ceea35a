//! The clocks as of the log's last event. `timer.rs` works out what they show at a later time.

use std::time::Duration;

use inarow_protocol::{Event, Phase, Seat, Seq, TimeControl, Timestamp};
use smallvec::{SmallVec, smallvec};

use super::Table;
use super::seats::{Presence, SeatSet, index};
use super::stored::{NodeId, StoredEvent};

/// A value for each seat, stored without a heap allocation in a two-player game.
type PerSeat<T> = SmallVec<[T; 2]>;

/// When an undo removes the increment that a move earned, the clock is not reduced below this.
const MIN_AFTER_UNDO_MS: u64 = 1000;

/// A timed game's clocks, as of the last event in the room's log.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clocks {
    pub(super) control: TimeControl,
    /// Each seat's remaining time when the latest turn began, or when the game ended. Empty if only turns have
    /// a limit.
    pub(super) left_ms: PerSeat<u64>,
    first_turns: PerSeat<FirstTurn>,
    pub(super) turn: Turn,
}

/// Whether a seat has had its free first turn: one that uses no clock time, but is limited to `first_turn_ms`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum FirstTurn {
    Unused,
    /// The free turn ended with the mark at this index in the game's moves. That mark earned no increment.
    Played(usize),
    /// The rules have no free turn, or the free turn was undone. An undo does not restore the free turn,
    /// because a player could then stop the clock for ever by moving and undoing.
    Unavailable,
}

/// When the current turn began, and how much clock time it has used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Turn {
    /// The event that began the turn, and that event's time.
    pub(super) start: (Seq, Timestamp),
    /// How much time had been deducted from the player for this turn, as of time `as_of`.
    pub(super) used: Duration,
    pub(super) as_of: Timestamp,
}

impl Turn {
    fn starting_at_event(seq: Seq, at: Timestamp) -> Self {
        Self { start: (seq, at), used: Duration::ZERO, as_of: at }
    }
}

impl Clocks {
    pub(super) fn new(control: TimeControl, players: u8) -> Self {
        let first = control.first_turn_ms.map_or(FirstTurn::Unavailable, |_| FirstTurn::Unused);
        Self {
            control,
            left_ms: (0..players).filter_map(|_| control.initial_ms).map(u64::from).collect(),
            first_turns: smallvec![first; players.into()],
            turn: Turn::starting_at_event(Seq(0), Timestamp(0)),
        }
    }

    /// Each seat's remaining time as clients are shown it, or `None` if only turns have a limit.
    pub(super) fn shown_ms(&self) -> Option<Vec<u64>> {
        self.control.initial_ms.map(|_| self.left_ms.to_vec())
    }

    /// Whether `seat` has yet to play its first turn, in a game where that turn uses no clock time.
    pub(super) fn has_free_turn(&self, seat: Seat) -> bool {
        self.control.first_turn_ms.is_some() && self.first_turns[index(seat)] == FirstTurn::Unused
    }

    /// The time limit for one turn: `turn_ms`, or `first_turn_ms` in a free first turn if that is shorter.
    pub(super) fn limit_ms(&self, is_free_first_turn: bool) -> Option<u64> {
        let first = self.control.first_turn_ms.filter(|_| is_free_first_turn);
        first.into_iter().chain(self.control.turn_ms).min().map(u64::from)
    }

    /// Notes that `seat` has finished a turn, and that the last mark is the one at index `mark`.
    pub(super) fn note_turn_finished(&mut self, seat: Seat, mark: usize) {
        if self.has_free_turn(seat) {
            self.first_turns[index(seat)] = FirstTurn::Played(mark);
        }
    }

    /// Notes that the mark at index `mark`, which `seat` placed, has been undone.
    pub(super) fn note_undone(&mut self, seat: Seat, mark: usize) {
        let first = &mut self.first_turns[index(seat)];
        if !matches!(*first, FirstTurn::Played(last) if last < mark) {
            *first = FirstTurn::Unavailable;
        }
    }
}

/// Whether the next mark placed in `phase` completes the player's turn.
pub(super) fn is_last_mark(phase: Phase) -> bool {
    matches!(phase, Phase::Playing { marks_left: None | Some(1), .. })
}

impl Table {
    pub(super) fn is_clock_running(&self) -> bool {
        self.clocks.is_some() && self.phase.is_playing()
    }

    /// The number and time of the event that began the latest turn of a timed game, or that ended the game.
    pub(super) fn turn_start(&self) -> Option<(Seq, Timestamp)> {
        self.clocks.as_ref().map(|clocks| clocks.turn.start)
    }

    /// The seat to move, if the room's last event began that seat's turn in a timed game.
    pub(crate) fn turn_just_begun(&self) -> Option<Seat> {
        self.turn_start().filter(|(seq, _)| *seq == self.seq).and(self.phase.turn())
    }

    /// Whether the turn that is running would go on after `event`.
    pub(super) fn turn_continues_after(&self, event: &Event) -> bool {
        match event {
            Event::Moved { status, .. } => status.phase.is_playing() && !is_last_mark(self.phase),
            Event::Retired { status, .. } => status.phase.turn() == self.phase.turn(),
            other => other.status().is_none(),
        }
    }

    /// The only node that may deduct time from the current turn when storing `event`; `None` if any node may.
    ///
    /// While the player to move is online, only that player's node knows their lag and whether their move arrived
    /// in time. But any node may deduct time in the `presence` event that disconnects or moves the player.
    pub(super) fn timekeeper(&self, event: &Event) -> Option<NodeId> {
        let mover = self.phase.turn()?;
        let is_handover = matches!(*event, Event::Presence { seat, .. } if seat == mover);
        match self.seats.get(mover)?.presence()? {
            Presence::Online { node, .. } if !is_handover => node,
            _ => None,
        }
    }

    /// Updates the clocks from an event of a timed game. Call this before updating `self.phase`.
    pub(super) fn update_clocks(&mut self, stored: &StoredEvent) {
        let shown_ms = stored.clocks().0.unwrap_or_default();
        let (turn_goes_on, mover) =
            (self.turn_continues_after(&stored.public.event), self.phase.turn());
        let is_estimate =
            stored.private.used_ms.is_none() && self.timekeeper(&stored.public.event).is_some();
        let Some(clocks) = &mut self.clocks else { return };
        if !turn_goes_on {
            clocks.left_ms.iter_mut().zip(shown_ms).for_each(|(left, shown)| *left = *shown);
            clocks.turn = Turn::starting_at_event(stored.public.seq, stored.at().steady);
        } else if let Some(seat) = mover.filter(|_| !is_estimate) {
            let clock = clocks.left_ms.get(index(seat)).zip(shown_ms.get(index(seat)));
            let fallen = clock.map_or(0, |(left, shown)| left.saturating_sub(*shown));
            clocks.turn.used = Duration::from_millis(stored.private.used_ms.unwrap_or(fallen));
            clocks.turn.as_of = stored.at().steady;
        }
    }

    /// For an undo, subtracts from `clocks_ms` the increments earned by the marks from index `first` on.
    /// Returns the seats that placed those marks. A seat that is out of the game keeps its clock.
    pub(super) fn take_back_increments(
        &self,
        clocks: &Clocks,
        first: usize,
        clocks_ms: &mut [u64],
    ) -> SeatSet {
        let mut movers = SeatSet::default();
        for (mark, seat) in (first..).zip(self.game.marks_from(first).map(|mark| mark.seat)) {
            movers.insert(seat);
            let has_earned = !self.is_out(seat)
                && self.game.phase_before(mark).is_some_and(is_last_mark)
                && clocks.first_turns[index(seat)] != FirstTurn::Played(mark);
            if has_earned && let Some(left) = clocks_ms.get_mut(index(seat)) {
                let least = MIN_AFTER_UNDO_MS.min(*left);
                *left = left.saturating_sub(clocks.control.increment_ms.into()).max(least);
            }
        }
        movers
    }
}
