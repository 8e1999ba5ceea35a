//! Computes the clock values that clients see in events and in a room's state.

use inarow_protocol::{ClockReading, Phase, Seat};

use super::clock::Clocks;
use super::seats::{SeatSet, index};
use super::timer::Timer;
use super::{Context, Table};

impl Table {
    /// The clocks as of now, in the middle of any current turn.
    pub(super) fn clocks_in_turn(&self, context: &Context<'_>) -> ClockReading {
        let timer = self.timer(context);
        self.read_clocks(self.left_ms(timer), timer)
    }

    /// The clock values for an event with no `status` field. They are empty unless a timed game is running.
    pub(super) fn running_clocks(&self, context: &Context<'_>) -> ClockReading {
        if self.is_clock_running() { self.clocks_in_turn(context) } else { ClockReading::default() }
    }

    /// Like [`Table::running_clocks`], for an event that marks the person in `seat` as online or offline.
    pub(super) fn clocks_after_presence(
        &self,
        seat: Seat,
        online: bool,
        context: &Context<'_>,
    ) -> ClockReading {
        let Some(timer) = self.timer(context) else { return ClockReading::default() };
        let is_anyone_online = online || self.seats.online().any(|(other, _)| other != seat);
        self.read_clocks_given_presence(is_anyone_online, self.left_ms(Some(timer)), Some(timer))
    }

    /// The clocks as the last event left them, with none running.
    pub(super) fn stopped_clocks(&self) -> ClockReading {
        self.read_clocks(self.left_ms(None), None)
    }

    /// The clocks of a game in which no time has been used yet.
    pub(super) fn unused_clocks(&self, clocks: Option<&Clocks>, phase: Phase) -> ClockReading {
        let timer = |(clocks, seat)| Timer::unused(clocks, seat, clocks.has_free_turn(seat));
        self.read_clocks(clocks.and_then(Clocks::shown_ms), clocks.zip(phase.turn()).map(timer))
    }

    /// The clocks once `seat` has finished its turn and earned its increment.
    pub(super) fn clocks_after_turn(
        &self,
        seat: Seat,
        phase: Phase,
        context: &Context<'_>,
    ) -> ClockReading {
        self.end_turn(phase, context, |clocks, left_ms| {
            if let Some(left) = left_ms.get_mut(index(seat)).filter(|_| !clocks.has_free_turn(seat))
            {
                *left += u64::from(clocks.control.increment_ms);
            }
            [seat].into_iter().collect()
        })
    }

    /// The clocks after the current turn is cut short, for example by a resignation. No increment is added.
    pub(super) fn clocks_after_interruption(
        &self,
        phase: Phase,
        context: &Context<'_>,
    ) -> ClockReading {
        self.end_turn(phase, context, |_, _| SeatSet::default())
    }

    /// The clocks once the marks from index `first` on have been undone.
    pub(super) fn clocks_after_undo(
        &self,
        first: usize,
        phase: Phase,
        context: &Context<'_>,
    ) -> ClockReading {
        self.end_turn(phase, context, |clocks, left_ms| {
            self.take_back_increments(clocks, first, left_ms)
        })
    }

    /// Deducts the current turn's time, minus the player's lag, and begins the next turn, which `phase`
    /// describes. In between, `adjust` may change the clocks. `adjust` returns the seats that have now
    /// used up their free first turn.
    fn end_turn(
        &self,
        phase: Phase,
        context: &Context<'_>,
        adjust: impl FnOnce(&Clocks, &mut [u64]) -> SeatSet,
    ) -> ClockReading {
        let Some(clocks) = self.clocks.as_deref() else { return ClockReading::default() };
        let mut left_ms = self.left_ms(self.timer(context).map(Timer::less_lag));
        let have_moved = adjust(clocks, left_ms.as_deref_mut().unwrap_or_default());
        let is_free_first_turn = |seat| clocks.has_free_turn(seat) && !have_moved.contains(seat);
        let next = phase.turn().map(|seat| Timer::unused(clocks, seat, is_free_first_turn(seat)));
        self.read_clocks(left_ms, next)
    }

    /// Each seat's remaining milliseconds, after deducting the time that `timer` has used in the current turn.
    fn left_ms(&self, timer: Option<Timer>) -> Option<Vec<u64>> {
        let mut left_ms = self.clocks.as_ref()?.shown_ms()?;
        if let Some((timer, left)) = timer.and_then(|timer| Some((timer, timer.clock_left()?))) {
            left_ms[index(timer.seat)] = left;
        }
        Some(left_ms)
    }

    fn read_clocks(&self, left_ms: Option<Vec<u64>>, timer: Option<Timer>) -> ClockReading {
        self.read_clocks_given_presence(self.seats.online().next().is_some(), left_ms, timer)
    }

    fn read_clocks_given_presence(
        &self,
        is_anyone_online: bool,
        left_ms: Option<Vec<u64>>,
        timer: Option<Timer>,
    ) -> ClockReading {
        let mut reading = ClockReading::default();
        reading.clocks_ms = left_ms;
        if let Some(timer) = timer {
            reading.turn_ms = timer.limit_left();
            reading.paused = !is_anyone_online && self.is_bot(timer.seat);
            reading.running =
                (!reading.paused && timer.clock_left().is_some()).then_some(timer.seat);
        }
        reading
    }
}
