//! What happens without being asked: starts, time-outs, lost connections and bots' answers.

use std::time::Duration;

use inarow_engine::Game;
use inarow_protocol::{DrawReason, Event, OfferKind, Phase, RetireReason, Seat, Seq, Status};

use super::clock::Clocks;
use super::seats::Occupant;
use super::stored::StoredEvent;
use super::{Context, Table};

/// A timed game is drawn once its move has been refused for lack of memory for this long. By then
/// the server has had two tries at making room.
const MAX_REFUSING: Duration = Duration::from_secs(20);

impl Table {
    pub(crate) fn has_anything_due(&self, context: &Context<'_>) -> bool {
        self.due(context).is_some()
    }

    /// The next event that needs no request. Call it until it gives `None`, before deciding a
    /// request and after.
    pub(super) fn due(&self, context: &Context<'_>) -> Option<StoredEvent> {
        let stamp = |event| Some(self.stamp(event, context));
        if self.seq == Seq(0) {
            return stamp(Event::Created { rules: self.rules().clone(), public: self.public });
        }
        if let Some(event) = self.invitation(context) {
            return Some(event);
        }
        if let Some(event) = self.start_mark() {
            return stamp(event);
        }
        if self.is_clock_running()
            && let Some(event) = self.draw_at_limit(context).or_else(|| self.time_out(context))
        {
            return stamp(event);
        }
        if let Some(event) = self.erased_players_leaving(context) {
            return stamp(event);
        }
        self.presence_change(context).or_else(|| self.late_start(context)).or_else(|| {
            let event = self.awaited_start(context).or_else(|| self.abandoned_bot(context));
            stamp(event.or_else(|| self.bot_answer(context))?)
        })
    }

    /// Nobody may lose on time because the server refuses their move, and the game has to end.
    fn draw_at_limit(&self, context: &Context<'_>) -> Option<Event> {
        let refused_for = context.delays.refused_for(self.turn_start()?.0, context.now);
        (self.is_history_full(context) || refused_for >= MAX_REFUSING).then(|| {
            let phase = Phase::Drawn { reason: DrawReason::Limit };
            Event::DrawAgreed { status: self.status_cutting_turn(phase, context) }
        })
    }

    fn time_out(&self, context: &Context<'_>) -> Option<Event> {
        let timer = self.expired_timer(context)?;
        let mut phase = self.game.preview_retire(timer.seat);
        if timer.is_free() && phase.is_over() && !self.is_hosted() {
            phase = Phase::Drawn { reason: DrawReason::Aborted };
        }
        let status = self.status_cutting_turn(phase, context);
        Some(Event::Retired { seat: timer.seat, reason: RetireReason::Timeout, status })
    }

    /// The first game, or a rematch that all have consented to, once it has its players.
    fn awaited_start(&self, context: &Context<'_>) -> Option<Event> {
        let is_agreed = self.offer.as_ref().is_some_and(|offer| {
            offer.what == OfferKind::Rematch
                && offer.seats.len() == usize::from(self.rules().players())
        });
        ((is_agreed || !self.has_started()) && self.can_start(context)).then(|| self.start())
    }

    pub(super) fn can_start(&self, context: &Context<'_>) -> bool {
        // The log lists the players of a failed node as online for some seconds more.
        let is_away = |(_, who): (_, &Occupant)| {
            who.is_offline() || who.presence().is_some_and(|at| context.stranded(at).is_some())
        };
        self.seats.lowest_free().is_none()
            && !(self.waits_for_all() && self.seats.taken().any(is_away))
    }

    /// The start of the next game.
    pub(super) fn start(&self) -> Event {
        let mut status = Status::new(self.next_game().phase(), None);
        if let Some(clocks) = self.next_clocks() {
            (status.turn_ms, status.clocks_ms) =
                (clocks.limit_ms(true), Some(clocks.left_ms.into_vec()));
        }
        Event::Started { game: self.number + 1, status }
    }

    pub(super) fn next_game(&self) -> Game {
        let opener = self.number % u32::from(self.rules().players()) + 1;
        Game::opened_by(self.rules().clone(), Seat(opener as u8))
    }

    pub(super) fn next_clocks(&self) -> Option<Clocks> {
        Some(Clocks::new(self.rules().clock()?, self.rules().players()))
    }
}
