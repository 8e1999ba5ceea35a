//! The clocks as of the log's last event. `timer.rs` works out what they show at a later time.

use std::time::Duration;

use inarow_protocol::{Event, Phase, Seat, Seq, TimeControl, Timestamp};
use smallvec::{SmallVec, smallvec};

use super::Table;
use super::seats::{Presence, SeatSet, index};
use super::stored::{NodeId, StoredEvent};

/// A value for each seat, which needs no allocation in a game of two.
type PerSeat<T> = SmallVec<[T; 2]>;

/// Taking back an increment does not bring a clock below this.
const MIN_AFTER_UNDO_MS: u64 = 1000;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clocks {
    pub(super) control: TimeControl,
    /// Each seat's time when the latest turn began, or when the game ended.
    pub(super) left_ms: PerSeat<u64>,
    first_turns: PerSeat<FirstTurn>,
    pub(super) turn: Turn,
}

/// Whether a seat has used the first turn that `first_turn_ms` makes free of charge.
#[derive(Clone, Copy, Debug, PartialEq)]
enum FirstTurn {
    Unused,
    /// The turn ended with the mark at this index, which earned no increment.
    Played(usize),
    /// The rules give no free turn, or it was undone. A seat gets only one, or moving and undoing
    /// would stop the clock for ever.
    Unavailable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Turn {
    /// The event that began the turn, and that event's time.
    pub(super) start: (Seq, Timestamp),
    /// How much of the turn counted against its player, up to `as_of`.
    pub(super) used: Duration,
    pub(super) as_of: Timestamp,
}

impl Turn {
    fn begun_by(seq: Seq, at: Timestamp) -> Self {
        Self { start: (seq, at), used: Duration::ZERO, as_of: at }
    }
}

impl Clocks {
    pub(super) fn new(control: TimeControl, players: u8) -> Self {
        let first = control.first_turn_ms.map_or(FirstTurn::Unavailable, |_| FirstTurn::Unused);
        Self {
            control,
            left_ms: smallvec![control.initial_ms.into(); players.into()],
            first_turns: smallvec![first; players.into()],
            turn: Turn::begun_by(Seq(0), Timestamp(0)),
        }
    }

    pub(super) fn has_free_turn(&self, seat: Seat) -> bool {
        self.control.first_turn_ms.is_some() && self.first_turns[index(seat)] == FirstTurn::Unused
    }

    /// The limit on a turn, apart from the clock. Where two apply, the shorter does.
    pub(super) fn limit_ms(&self, is_free: bool) -> Option<u64> {
        let first = self.control.first_turn_ms.filter(|_| is_free);
        first.into_iter().chain(self.control.turn_ms).min().map(u64::from)
    }

    /// Notes that `seat` has finished a turn, and that the last mark is the one at index `mark`.
    pub(super) fn note_turn_finished(&mut self, seat: Seat, mark: usize) {
        if self.has_free_turn(seat) {
            self.first_turns[index(seat)] = FirstTurn::Played(mark);
        }
    }

    /// Notes that the mark at index `mark`, which was `seat`'s, has been taken back.
    pub(super) fn note_undone(&mut self, seat: Seat, mark: usize) {
        let first = &mut self.first_turns[index(seat)];
        if !matches!(*first, FirstTurn::Played(last) if last < mark) {
            *first = FirstTurn::Unavailable;
        }
    }
}

/// Whether a mark placed in this phase is its turn's last.
pub(super) fn is_last_mark(phase: Phase) -> bool {
    matches!(phase, Phase::Playing { marks_left: None | Some(1), .. })
}

impl Table {
    pub(super) fn is_clock_running(&self) -> bool {
        self.clocks.is_some() && self.phase.is_playing()
    }

    /// The event that began the latest turn of a timed game, or ended the game, and its time.
    pub(super) fn turn_start(&self) -> Option<(Seq, Timestamp)> {
        self.clocks.as_ref().map(|clocks| clocks.turn.start)
    }

    /// The seat whose timed turn the last event began, if it began one.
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

    /// The only node that may charge time to the running turn in `event`, or `None` if any node may.
    ///
    /// While a person who is to move is online, only their node knows their lag and delays, and whether
    /// their move has arrived in time. The event that takes them offline or to another node ends that.
    pub(super) fn timekeeper(&self, event: &Event) -> Option<NodeId> {
        let mover = self.phase.turn()?;
        let is_handover = matches!(*event, Event::Presence { seat, .. } if seat == mover);
        match self.seats.get(mover)?.presence()? {
            Presence::Online { node, .. } if !is_handover => node,
            _ => None,
        }
    }

    /// Updates the clocks from an event that shows `shown_ms`. Call this before the phase is changed.
    pub(super) fn update_clocks(&mut self, stored: &StoredEvent, shown_ms: &[u64]) {
        let (turn_goes_on, mover) =
            (self.turn_continues_after(&stored.public.event), self.phase.turn());
        let is_estimate =
            stored.private.used_ms.is_none() && self.timekeeper(&stored.public.event).is_some();
        let Some(clocks) = &mut self.clocks else { return };
        if !turn_goes_on {
            clocks.left_ms.copy_from_slice(shown_ms);
            clocks.turn = Turn::begun_by(stored.public.seq, stored.at().steady);
        } else if let Some(seat) = mover.filter(|_| !is_estimate) {
            let fallen = clocks.left_ms[index(seat)].saturating_sub(shown_ms[index(seat)]);
            clocks.turn.used = Duration::from_millis(stored.private.used_ms.unwrap_or(fallen));
            clocks.turn.as_of = stored.at().steady;
        }
    }

    /// Takes from `clocks_ms` the increments that the marks from index `first` on earned, and returns
    /// the seats that placed those marks. The clock of a seat that is out stays as it stopped.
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
            if has_earned {
                let left = &mut clocks_ms[index(seat)];
                let least = MIN_AFTER_UNDO_MS.min(*left);
                *left = left.saturating_sub(clocks.control.increment_ms.into()).max(least);
            }
        }
        movers
    }
}
