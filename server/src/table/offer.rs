//! Offers of an undo, a draw or a rematch. An offer takes effect once every seat with a vote has accepted it.

use inarow_protocol::{DrawReason, Event, OfferKind, Phase, Refusal, Seat, Seq, UndoRule, Why};

use super::{Context, FinalBecause, Table};
use crate::base::refusals::not_allowed;

impl Table {
    /// Whether an offer of this kind needs the consent of `seat`.
    pub(super) fn has_vote(&self, seat: Seat, what: OfferKind) -> bool {
        what == OfferKind::Rematch || !self.is_out(seat)
    }

    /// Decides a request to offer or accept an undo, draw or rematch. The last acceptance carries it out.
    pub(super) fn offer(
        &self,
        seat: Seat,
        what: OfferKind,
        seen: Option<Seq>,
        context: &Context<'_>,
    ) -> Result<Event, Refusal> {
        self.check_seen(seen, self.last_change)?;
        let open = self.offer.as_ref().filter(|offer| offer.what == what);
        let earlier = open.map_or(&[][..], |offer| &offer.seats);
        if earlier.contains(&seat) {
            return Err(not_allowed(Why::AlreadyConsented, "you have consented already"));
        }
        let first = earlier.first().copied().unwrap_or(seat);
        match what {
            OfferKind::Undo => self.check_undo(seat, first)?,
            OfferKind::Rematch => self.check_rematch_allowed()?,
            _ => self.check_in_game(seat)?,
        }

        let needs_consent = what != OfferKind::Undo || self.rules().undo() != UndoRule::Free;
        let awaited =
            |other| other != seat && self.has_vote(other, what) && !earlier.contains(&other);
        let awaits_players = what == OfferKind::Rematch && !self.can_start(context);
        if awaits_players || (needs_consent && self.rules().seats().any(awaited)) {
            return Ok(Event::Offered { seat, what, clocks: self.running_clocks(context) });
        }
        Ok(match what {
            OfferKind::Undo => self.undo(first, context),
            OfferKind::Rematch => self.start(context),
            _ => self.draw(DrawReason::Agreed, context),
        })
    }

    /// Builds the event that ends the game as a draw, when no move caused the draw.
    pub(super) fn draw(&self, reason: DrawReason, context: &Context<'_>) -> Event {
        Event::DrawAgreed {
            status: self.status_after_interruption(Phase::Drawn { reason }, context),
        }
    }

    pub(super) fn decline(&self, seat: Seat, context: &Context<'_>) -> Result<Event, Refusal> {
        match &self.offer {
            Some(offer) if self.has_vote(seat, offer.what) => {
                Ok(Event::Declined { seat, clocks: self.running_clocks(context) })
            }
            Some(_) => {
                Err(not_allowed(Why::SeatOut, "a seat that is out has no say in this offer"))
            }
            None => Err(not_allowed(Why::NoOffer, "there is no offer to decline")),
        }
    }

    /// Checks that `seat` may offer or accept an undo. `first` is the seat that first offered the undo.
    fn check_undo(&self, seat: Seat, first: Seat) -> Result<(), Refusal> {
        let (why, problem) = if self.rules().undo() == UndoRule::Off {
            (Why::UndoOff, "this room's rules allow no undo")
        } else if self.final_because == Some(FinalBecause::NotEndedByMark) {
            (Why::ResultFinal, "only a game that a mark ended can be reopened")
        } else if self.final_because == Some(FinalBecause::SeatsChanged) {
            (Why::SeatsChanged, "the result stands, because the seats have changed")
        } else if self.is_out(seat) {
            (Why::SeatOut, "a seat that is out has no say in an undo")
        } else if self.seats.get(first).is_none_or(|occupant| occupant.marks == 0) {
            match self.game.is_in_opening() || self.game.marks().any(|mark| mark.seat == first) {
                true => (Why::OpeningStays, "the marks that open a game cannot be taken back"),
                false => (Why::NoMark, "you have no mark to take back"),
            }
        } else {
            return Ok(());
        };
        Err(not_allowed(why, problem))
    }

    fn check_rematch_allowed(&self) -> Result<(), Refusal> {
        self.check_not_hosted("a hosted room holds one game")?;
        if !self.phase.is_over() {
            return Err(not_allowed(Why::GameNotOver, "a rematch is offered once a game is over"));
        }
        match self.seats.lowest_free() {
            Some(seat) => {
                Err(not_allowed(Why::SeatEmpty, format!("a rematch needs a player in seat {seat}")))
            }
            None => Ok(()),
        }
    }

    /// Builds the event that undoes the latest mark of `seat` and all later marks.
    fn undo(&self, seat: Seat, context: &Context<'_>) -> Event {
        let index = self.game.marks().rposition(|mark| mark.seat == seat);
        let index = index.expect("the first offerer has a mark");
        let phase = self.game.phase_before(index).expect("the game did not end by forfeit");
        let count = self.game.mark_count() - index;
        let game = self.game_after(|game| (0..count).all(|_| game.undo().is_some()));
        let status = self.status_of(&game, phase, self.clocks_after_undo(index, phase, context));
        let reopens_record = self.phase.is_over() && self.game_id.is_some();
        let game_id = reopens_record.then(|| context.environment.new_game_id());
        Event::Undone { count, status, game_id }
    }
}
