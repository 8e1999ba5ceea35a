//! Offers: undo, draw and rematch all take effect once every seat that counts has consented.

use inarow_protocol::{DrawReason, Event, OfferKind, Phase, Refusal, Seat, Seq, UndoRule, Why};

use super::{Context, Table, not_allowed};

impl Table {
    /// Whether `seat` has a say in an offer of this kind.
    pub(super) fn counts(&self, seat: Seat, what: OfferKind) -> bool {
        what == OfferKind::Rematch || !self.game.is_out(seat)
    }

    pub(super) fn offer(
        &self,
        seat: Seat,
        what: OfferKind,
        seen: Option<Seq>,
        context: &Context<'_>,
    ) -> Result<Event, Refusal> {
        self.check_seen(seen, self.changed.board_or_offer)?;
        let open = self.offer.as_ref().filter(|offer| offer.what == what);
        let earlier = open.map_or(&[][..], |offer| &offer.seats);
        if earlier.contains(&seat) {
            return Err(not_allowed(Why::AlreadyConsented, "you have consented already"));
        }
        let first = earlier.first().copied().unwrap_or(seat);
        match what {
            OfferKind::Undo => self.check_undo(seat, first)?,
            OfferKind::Rematch => self.check_rematch()?,
            _ => self.check_in_game(seat)?,
        }

        let needs_consent = what != OfferKind::Undo || self.rules().undo() != UndoRule::Free;
        let awaited =
            |other| other != seat && self.counts(other, what) && !earlier.contains(&other);
        let awaits_players = what == OfferKind::Rematch && !self.can_start(context);
        if awaits_players || (needs_consent && self.rules().seats().any(awaited)) {
            return Ok(Event::Offered { seat, what });
        }
        Ok(match what {
            OfferKind::Undo => self.undo(first, context),
            OfferKind::Rematch => self.start(),
            _ => Event::DrawAgreed {
                status: self
                    .status_cutting_turn(Phase::Drawn { reason: DrawReason::Agreed }, context),
            },
        })
    }

    pub(super) fn decline(&self, seat: Seat) -> Result<Event, Refusal> {
        match &self.offer {
            Some(offer) if self.counts(seat, offer.what) => Ok(Event::Declined { seat }),
            Some(_) => {
                Err(not_allowed(Why::SeatOut, "a seat that is out has no say in this offer"))
            }
            None => Err(not_allowed(Why::NoOffer, "there is no offer to decline")),
        }
    }

    fn check_undo(&self, seat: Seat, first: Seat) -> Result<(), Refusal> {
        let (why, problem) = if self.rules().undo() == UndoRule::Off {
            (Why::UndoOff, "this room's rules allow no undo")
        } else if self.ended_off_the_board {
            (Why::ResultFinal, "only a game that a mark ended can be reopened")
        } else if self.reseated {
            (Why::SeatsChanged, "the result stands, because the seats have changed")
        } else if self.game.is_out(seat) {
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

    fn check_rematch(&self) -> Result<(), Refusal> {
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

    /// Takes back `seat`'s latest mark and all later ones.
    fn undo(&self, seat: Seat, context: &Context<'_>) -> Event {
        let index = self.game.marks().rposition(|mark| mark.seat == seat);
        let index = index.expect("the first offerer has a mark");
        let phase = self.game.phase_before(index).expect("the game did not end by forfeit");
        let mut clocks_ms = self.clocks_after_turn(self.timer(context));
        let movers =
            clocks_ms.as_mut().map(|clocks_ms| self.take_back_increments(index, clocks_ms));
        let status = self.status_after_turn(phase, clocks_ms, movers.unwrap_or_default());
        Event::Undone { count: self.game.mark_count() - index, status }
    }
}
