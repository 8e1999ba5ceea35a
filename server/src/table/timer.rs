//! Times the running turn: how much time it has used, and when it runs out.

use std::time::Duration;

use inarow_protocol::{Event, Seat, Timestamp};

use super::bots::thinking_time;
use super::clock::{Clocks, Turn};
use super::seats::{Presence, index};
use super::stored::NodeId;
use super::{Context, Table};

/// The shortest time between two checks for a time-out while the clock is paused.
const PAUSED_POLL: Duration = Duration::from_millis(100);

/// The timing of the current turn at one moment. All times are in milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    pub(super) seat: Seat,
    /// The seat's clock when the turn began. `None` in a free first turn, or if only turns have a limit.
    clock: Option<u64>,
    limit: Option<u64>,
    lag: u64,
    used: u64,
    is_paused: bool,
}

impl Timer {
    /// The timer of a turn that has used no time yet.
    pub(super) fn unused(clocks: &Clocks, seat: Seat, is_free_first_turn: bool) -> Self {
        let clock = clocks.left_ms.get(index(seat)).copied().filter(|_| !is_free_first_turn);
        Self {
            seat,
            clock,
            limit: clocks.limit_ms(is_free_first_turn),
            lag: 0,
            used: 0,
            is_paused: false,
        }
    }

    /// How many milliseconds the turn may last before the player loses on time, including the lag allowance.
    fn allowed(self) -> u64 {
        self.clock.into_iter().chain(self.limit).min().unwrap_or(0) + self.lag
    }

    /// How much longer the turn may last before the player loses on time.
    pub(super) fn left(self) -> Duration {
        Duration::from_millis(self.allowed().saturating_sub(self.used))
    }

    /// Subtracts the player's network lag from the time used. This is done when a turn ends.
    pub(super) fn less_lag(self) -> Self {
        Self { used: self.used.saturating_sub(self.lag), ..self }
    }

    pub(super) fn clock_left(self) -> Option<u64> {
        self.clock.map(|clock| clock.saturating_sub(self.used))
    }

    pub(super) fn limit_left(self) -> Option<u64> {
        self.limit.map(|limit| limit.saturating_sub(self.used))
    }

    /// Whether the time used in this turn can be worked out from the clock alone. It cannot if no
    /// clock is running, or once the clock has reached zero and the player is using the lag allowance.
    fn clock_shows_used(self) -> bool {
        self.used <= self.clock.unwrap_or(0)
    }
}

impl Table {
    /// The seat and presence of the person whose connection the current turn depends on. That is the
    /// player to move or, in a bot's turn, the first online person (`None` if nobody is online).
    fn mover_presence(&self) -> Option<(Seat, Presence)> {
        let seat = self.phase.turn()?;
        let own = self.seats.get(seat)?.presence();
        own.map(|presence| (seat, presence)).or_else(|| self.seats.online().next())
    }

    /// Whether the player to move is connected to this node, or is a bot that this node runs.
    pub(super) fn is_mover_at(&self, this_node: Option<NodeId>) -> bool {
        self.mover_presence().is_some_and(|(_, presence)| presence.is_online_at(this_node))
    }

    /// Whether this node is responsible for declaring a time-out in the current turn.
    fn decides_time_outs(&self, this_node: Option<NodeId>) -> bool {
        self.mover_presence().is_some_and(|(_, presence)| {
            presence.is_online_at(this_node) || matches!(presence, Presence::Offline { .. })
        })
    }

    /// The earliest that the current turn can time out. Downtime and lag only postpone a time-out, so
    /// they need not be looked up before this time.
    fn earliest_time_out(&self) -> Option<Timestamp> {
        let (clocks, timer) = (self.clocks.as_ref()?, self.logged_timer()?);
        Some(clocks.turn.as_of + timer.left())
    }

    /// The current turn's timer, if the time has run out and this node is responsible for declaring that.
    pub(super) fn expired_timer(&self, context: &Context<'_>) -> Option<Timer> {
        if context.now < self.earliest_time_out()? || !self.decides_time_outs(context.this_node) {
            return None;
        }
        self.timer(context).filter(|timer| timer.left().is_zero())
    }

    /// The running turn's timer as of the log's last event.
    fn logged_timer(&self) -> Option<Timer> {
        let (clocks, seat) = (self.clocks.as_ref()?, self.phase.turn()?);
        let used = clocks.turn.used.as_millis() as u64;
        Some(Timer { used, ..Timer::unused(clocks, seat, clocks.has_free_turn(seat)) })
    }

    /// Works out the time used and left in the current turn. Returns `None` unless a timed game is running.
    pub(super) fn timer(&self, context: &Context<'_>) -> Option<Timer> {
        let (clocks, logged) = (self.clocks.as_ref()?, self.logged_timer()?);
        let (used, is_paused) = self.used_by(logged.seat, clocks.turn, context);
        let lag = context.lag(logged.seat, clocks.control).as_millis() as u64;
        let mut timer = Timer { lag, used: used.as_millis() as u64, is_paused, ..logged };
        // At most a bot's allotted thinking time is deducted, so a slow server never makes a bot lose on time.
        if self.is_bot(timer.seat) {
            let given = thinking_time(logged.clock, logged.limit).as_millis() as u64;
            timer.is_paused |= timer.used >= given;
            timer.used = timer.used.min(given.max(logged.used));
        }
        // A time-out may be noticed late, for example if the room was unloaded. The extra time is not deducted.
        timer.used = timer.used.min(timer.allowed());
        Some(timer)
    }

    /// Returns how much time to deduct from `seat` for `turn` so far, and whether the clock is paused now.
    fn used_by(&self, seat: Seat, turn: Turn, context: &Context<'_>) -> (Duration, bool) {
        // A bot's clock pauses as soon as the person it depends on disconnects, even before the log says so.
        let is_there = |person, presence: Presence| match presence.is_online_at(context.this_node) {
            true => context.connected.contains(person),
            false => context.failover(presence).is_none(),
        };
        let counts = |&(person, presence): &_| person == seat || is_there(person, presence);
        let Some((_, presence)) = self.mover_presence().filter(counts) else {
            return (turn.used, true);
        };
        let mut excused = context.excused(presence, turn.as_of);
        // Skip this node's delays if other nodes presumed it dead, because they already paused the clock.
        if !matches!(presence, Presence::Offline { excused_until: Some(_), .. }) {
            context.delays.add_to(&mut excused, turn.start.0, &(turn.as_of..context.now));
        }
        let working = context.now.since(turn.as_of).saturating_sub(excused.total());
        (turn.used + working, excused.reaches(context.now))
    }

    /// The earliest time at which a time-out or a hosted game's start can become [`Table::due`]. Downtime
    /// can postpone the deadline, so call this again when the deadline arrives.
    pub(crate) fn deadline(&self, context: &Context<'_>) -> Option<Timestamp> {
        if !self.has_started() {
            return self.start_deadline(context);
        }
        let earliest =
            self.earliest_time_out().filter(|_| self.decides_time_outs(context.this_node))?;
        if context.now < earliest {
            return Some(earliest);
        }
        let timer = self.timer(context)?;
        let least = if timer.is_paused { PAUSED_POLL } else { Duration::ZERO };
        Some(context.now + timer.left().max(least))
    }

    /// The value of [`Private::used_ms`](super::stored::Private::used_ms) to store with `event`. The field
    /// tells other nodes, and this server after a restart, about time that was not deducted from the clock.
    pub(super) fn used_ms_to_store(&self, event: &Event, context: &Context<'_>) -> Option<u64> {
        if !self.is_clock_running() || !self.turn_continues_after(event) {
            return None;
        }
        let timer = self.timer(context)?;
        let is_needed = match self.timekeeper(event) {
            Some(node) => context.this_node == Some(node),
            None => !timer.clock_shows_used(),
        };
        is_needed.then_some(timer.used)
    }
}
