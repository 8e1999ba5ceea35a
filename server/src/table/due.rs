//! Finds the events that need no request: starts, time-outs, lost connections and bots' answers.

use std::time::Duration;

use inarow_engine::Game;
use inarow_protocol::{DrawReason, Event, OfferKind, Phase, RetireReason, Seat, Seq};

use super::clock::Clocks;
use super::opening::chosen_sides;
use super::seats::Occupant;
use super::stored::StoredEvent;
use super::{Context, Table};

/// A timed game ends in a draw after the server has refused its next move for this long for lack of
/// memory. By then the server has tried twice to free memory.
const MAX_TIME_REFUSING: Duration = Duration::from_secs(20);

impl Table {
    /// Whether an automatic event, such as a time-out or a game's start, should happen now.
    pub(crate) fn has_anything_due(&self, context: &Context<'_>) -> bool {
        self.due(context).is_some()
    }

    /// The next event that happens without a request, such as a time-out. Both before and after deciding
    /// a request, apply such events until this returns `None`.
    pub(super) fn due(&self, context: &Context<'_>) -> Option<StoredEvent> {
        let next = |event| Some(self.next_event(event, context));
        if self.seq == Seq(0) {
            return next(Event::Created { rules: self.rules().clone(), public: self.public });
        }
        if let Some(event) = self.seat_invitee(context) {
            return Some(event);
        }
        if let Some(event) = self.next_start_mark() {
            return next(event);
        }
        if self.is_clock_running()
            && let Some(event) = self.draw_at_limit(context).or_else(|| self.timeout_event(context))
        {
            return next(event);
        }
        if let Some(event) = self.remove_erased_player(context) {
            return next(event);
        }
        if let Some(event) = self.cancel_invitation(context) {
            return next(event);
        }
        self.presence_change(context).or_else(|| self.start_at_deadline(context)).or_else(|| {
            let event = self.start_when_ready(context).or_else(|| self.abandoned_bot(context));
            next(event.or_else(|| self.bot_answer(context))?)
        })
    }

    /// Ends a timed game in a draw if a server limit blocks its moves, because otherwise a player would time out.
    fn draw_at_limit(&self, context: &Context<'_>) -> Option<Event> {
        let refused_for = context.delays.refused_for(self.turn_start()?.0, context.now);
        (self.is_history_full(context) || refused_for >= MAX_TIME_REFUSING)
            .then(|| self.draw(DrawReason::Limit, context))
    }

    fn timeout_event(&self, context: &Context<'_>) -> Option<Event> {
        let timer = self.expired_timer(context)?;
        let mut phase = self.game.preview_retire(timer.seat);
        if self.clocks.as_ref()?.has_free_turn(timer.seat) && phase.is_over() && !self.is_hosted() {
            phase = Phase::Drawn { reason: DrawReason::Aborted };
        }
        let status = self.status_after_interruption(phase, context);
        Some(Event::Retired { seat: timer.seat, reason: RetireReason::Timeout, status })
    }

    /// Starts the first game, or a rematch that everyone has accepted, once all the players are present.
    fn start_when_ready(&self, context: &Context<'_>) -> Option<Event> {
        let is_agreed = self.offer.as_ref().is_some_and(|offer| {
            offer.what == OfferKind::Rematch
                && offer.seats.len() == usize::from(self.rules().players())
        });
        ((is_agreed || !self.has_started()) && self.can_start(context)).then(|| self.start(context))
    }

    pub(super) fn can_start(&self, context: &Context<'_>) -> bool {
        // A failed node's players count as away, although the log shows them as online for a few more seconds.
        let is_away = |(_, who): (_, &Occupant)| {
            who.is_offline() || who.presence().is_some_and(|at| context.failover(at).is_some())
        };
        !self.is_closed
            && self.seats.lowest_free().is_none()
            && self.challenge.invited.is_empty()
            && !(self.waits_for_all() && self.seats.taken().any(is_away))
    }

    /// The event that starts the next game.
    pub(super) fn start(&self, context: &Context<'_>) -> Event {
        let game = Game::opened_by(self.rules().clone(), self.next_opener(context));
        let clocks = self.unused_clocks(self.next_clocks().as_ref(), game.phase());
        Event::Started {
            game: self.game_number + 1,
            status: self.status_of(&game, game.phase(), clocks),
            claim_in_ms: self
                .claim_in_ms(self.away_grace(context))
                .filter(|_| self.seats.anyone_offline()),
            game_id: self.next_game_id(context),
            sides: chosen_sides(&game),
        }
    }

    /// The seat that moves first in the next game. Moving first is an advantage, so where players seat
    /// themselves in a rated room, the first game's opener is drawn by lot.
    fn next_opener(&self, context: &Context<'_>) -> Seat {
        if self.rules().rated() && !self.is_hosted() && !self.has_started() {
            return context.environment.random_seat(self.rules().players());
        }
        self.opener_by_rotation()
    }

    /// Seat 1 before the first game, and afterwards the seat that follows the latest game's opener.
    pub(super) fn opener_by_rotation(&self) -> Seat {
        let latest = if self.has_started() { self.game.opener().0 } else { 0 };
        Seat(latest % self.rules().players() + 1)
    }

    pub(super) fn next_clocks(&self) -> Option<Clocks> {
        Some(Clocks::new(self.rules().clock()?, self.rules().players()))
    }
}
