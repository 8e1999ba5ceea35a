//! Times the running turn: what the clocks show now, what the turn costs, and when it runs out.

use std::time::Duration;

use inarow_protocol::{Phase, Seat, Status, Timestamp};

use super::bots::thinking_time;
use super::clock::Turn;
use super::seats::{Presence, SeatSet, index};
use super::stored::NodeId;
use super::{Context, Table};

/// While time is being excused, a room looks at its clock no more often than this.
const PAUSED_POLL: Duration = Duration::from_millis(100);

/// The running turn, as of a context's time. All times are in milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    pub(super) seat: Seat,
    /// What the seat's clock had when the turn began; `None` in a first turn that is not charged.
    clock: Option<u64>,
    limit: Option<u64>,
    lag: u64,
    pub(super) used: u64,
    is_paused: bool,
}

impl Timer {
    /// How much the turn may use before its player is out.
    fn allowed(self) -> u64 {
        self.clock.into_iter().chain(self.limit).min().unwrap_or(0) + self.lag
    }

    pub(super) fn left(self) -> Duration {
        Duration::from_millis(self.allowed().saturating_sub(self.used))
    }

    pub(super) fn is_free(self) -> bool {
        self.clock.is_none()
    }

    pub(super) fn clock_left(self) -> Option<u64> {
        self.clock.map(|clock| clock.saturating_sub(self.used))
    }

    pub(super) fn limit_left(self) -> Option<u64> {
        self.limit.map(|limit| limit.saturating_sub(self.used))
    }

    /// Whether the clock has fallen by exactly what the turn has used. It has not in a free turn,
    /// or once it is at zero and only the allowance for lag is left.
    pub(super) fn clock_shows_used(self) -> bool {
        self.used <= self.clock.unwrap_or(0)
    }
}

impl Table {
    /// The presence that the seat to move depends on. For a bot it is that of the person whose node
    /// it thinks on, and `None` while there is nobody.
    fn mover_presence(&self) -> Option<(Seat, Presence)> {
        let seat = self.phase.turn()?;
        let own = self.seats.get(seat)?.presence();
        own.map(|presence| (seat, presence)).or_else(|| self.seats.first_online())
    }

    /// Whether the seat to move is played from this node.
    pub(super) fn is_mover_at(&self, here: Option<NodeId>) -> bool {
        self.mover_presence().is_some_and(|(_, presence)| presence.is_online_at(here))
    }

    /// Whether this node is the one to decide that the running turn has run out.
    fn keeps_time(&self, here: Option<NodeId>) -> bool {
        self.mover_presence().is_some_and(|(_, presence)| {
            presence.is_online_at(here) || matches!(presence, Presence::Offline { .. })
        })
    }

    /// When the running turn runs out if nothing more is excused. Until then, which is nearly always,
    /// there is no need to ask about downtime or lag.
    fn earliest_time_out(&self) -> Option<Timestamp> {
        let (clocks, timer) = (self.clocks.as_ref()?, self.logged_timer()?);
        Some(clocks.turn.as_of + timer.left())
    }

    /// The running turn, if it has run out and this node is the one to say so.
    pub(super) fn expired_timer(&self, context: &Context<'_>) -> Option<Timer> {
        if context.now < self.earliest_time_out()? || !self.keeps_time(context.here) {
            return None;
        }
        self.timer(context).filter(|timer| timer.left().is_zero())
    }

    /// The running turn as of the log's last reading of it.
    fn logged_timer(&self) -> Option<Timer> {
        let (clocks, seat) = (self.clocks.as_ref()?, self.phase.turn()?);
        let is_free = clocks.has_free_turn(seat);
        Some(Timer {
            seat,
            clock: (!is_free).then_some(clocks.left_ms[index(seat)]),
            limit: clocks.limit_ms(is_free),
            lag: 0,
            used: clocks.turn.used.as_millis() as u64,
            is_paused: false,
        })
    }

    pub(super) fn timer(&self, context: &Context<'_>) -> Option<Timer> {
        let (clocks, logged) = (self.clocks.as_ref()?, self.logged_timer()?);
        let (used, is_paused) = self.used_by(logged.seat, clocks.turn, context);
        let lag = context.lag(logged.seat, clocks.control).as_millis() as u64;
        let mut timer = Timer { lag, used: used.as_millis() as u64, is_paused, ..logged };
        // A bot is charged no more than it was given to think, so it never loses by our slowness.
        if self.seats.get(timer.seat).is_some_and(|mover| mover.bot().is_some()) {
            let given = thinking_time(logged.clock, logged.limit).as_millis() as u64;
            timer.is_paused |= timer.used >= given;
            timer.used = timer.used.min(given.max(logged.used));
        }
        // A time-out that is noticed late, as in a room that had left memory, costs no more.
        timer.used = timer.used.min(timer.allowed());
        Some(timer)
    }

    /// How much of `turn` counts against `seat`, and whether none is counting just now.
    fn used_by(&self, seat: Seat, turn: Turn, context: &Context<'_>) -> (Duration, bool) {
        // A bot waits while its person is away, even if the log has yet to say that they are.
        let is_there = |person, presence: Presence| match presence.is_online_at(context.here) {
            true => context.connected.contains(person),
            false => context.stranded(presence).is_none(),
        };
        let counts = |&(person, presence): &_| person == seat || is_there(person, presence);
        let Some((_, presence)) = self.mover_presence().filter(counts) else {
            return (turn.used, true);
        };
        let mut excused = context.excused(presence, turn.as_of);
        // A node that others have given up on cannot add to the time that they allowed.
        if !matches!(presence, Presence::Offline { excused_until: Some(_), .. }) {
            context.delays.add_to(&mut excused, turn.start.0, &(turn.as_of..context.now));
        }
        let working = context.now.since(turn.as_of).saturating_sub(excused.total());
        (turn.used + working, excused.reaches(context.now))
    }

    /// The earliest time at which something can be [`Table::due`] with no request to prompt it.
    /// Some of the time until then may be excused, so ask again then.
    pub(crate) fn deadline(&self, context: &Context<'_>) -> Option<Timestamp> {
        if !self.has_started() {
            return self.start_deadline(context);
        }
        let earliest = self.earliest_time_out().filter(|_| self.keeps_time(context.here))?;
        if context.now < earliest {
            return Some(earliest);
        }
        let timer = self.timer(context)?;
        let least = if timer.is_paused { PAUSED_POLL } else { Duration::ZERO };
        Some(context.now + timer.left().max(least))
    }

    /// The clocks with the running turn charged `used`.
    fn clocks_charged(&self, timer: Option<Timer>) -> Option<Vec<u64>> {
        let mut left_ms = self.clocks.as_ref()?.left_ms.to_vec();
        if let Some((timer, left)) = timer.and_then(|timer| Some((timer, timer.clock_left()?))) {
            left_ms[index(timer.seat)] = left;
        }
        Some(left_ms)
    }

    /// A status in which the running turn, if there is one, goes on.
    pub(super) fn status_in_turn(&self, phase: Phase, timer: Option<Timer>) -> Status {
        let mut status = Status::new(phase, self.clocks_charged(timer));
        status.turn_ms = timer.and_then(Timer::limit_left);
        status
    }

    /// The clocks if the running turn ends now. Its player's lag is let off here, and so only once.
    pub(super) fn clocks_after_turn(&self, timer: Option<Timer>) -> Option<Vec<u64>> {
        let less_lag = |timer: Timer| Timer { used: timer.used.saturating_sub(timer.lag), ..timer };
        self.clocks_charged(timer.map(less_lag))
    }

    /// A status that begins a turn or ends the game. The event that carries it uses up the free
    /// first turn of the seats in `have_moved`.
    pub(super) fn status_after_turn(
        &self,
        phase: Phase,
        clocks_ms: Option<Vec<u64>>,
        have_moved: SeatSet,
    ) -> Status {
        let mut status = Status::new(phase, clocks_ms);
        if let (Some(clocks), Some(seat)) = (&self.clocks, phase.turn()) {
            status.turn_ms =
                clocks.limit_ms(clocks.has_free_turn(seat) && !have_moved.contains(seat));
        }
        status
    }

    /// A status that ends the running turn with no increment earned.
    pub(super) fn status_cutting_turn(&self, phase: Phase, context: &Context<'_>) -> Status {
        let clocks_ms = self.clocks_after_turn(self.timer(context));
        self.status_after_turn(phase, clocks_ms, SeatSet::default())
    }

    /// The phase and the clocks, as they stand now.
    pub(crate) fn status(&self, context: &Context<'_>) -> Status {
        self.status_in_turn(self.phase, self.timer(context))
    }
}
