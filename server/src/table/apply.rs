//! Applies events to a table. Their results and times are in them, so this decides nothing.

use inarow_protocol::{Cell, ChatLine, Event, Mark, Offer, Phase, RoomEvent, Seat, Seq, Side};

use super::clock::is_last_mark;
use super::lineup::Lineup;
use super::seats::{Account, Holder, Occupant, Presence};
use super::stored::{Private, StoredEvent};
use super::{Setup, Table};

/// With the longest lines, names and first marks allowed, this many keep `joined` within a frame.
const CHAT_LINES_KEPT: usize = 30;

/// An event that cannot follow the ones before it, which means that the log is damaged.
#[derive(Debug, thiserror::Error)]
#[error("event {found} does not fit after event {after}")]
pub(crate) struct Misfit {
    found: Seq,
    after: Seq,
}

impl Table {
    /// The table that a room's first event sets up.
    pub(crate) fn open(first: &StoredEvent) -> Result<Self, Misfit> {
        let Event::Created { rules, public } = first.public.event.clone() else {
            return Err(Misfit { found: first.public.seq, after: Seq(0) });
        };
        let (matching, hosting) = (first.private.matching, first.private.hosting.clone());
        let mut table = Self::new(Setup { rules, public, matching, hosting });
        table.apply(first).map(|()| table)
    }

    pub(crate) fn apply(&mut self, stored: &StoredEvent) -> Result<(), Misfit> {
        let RoomEvent { ref event, seq, ref clocks_ms, .. } = stored.public;
        let status = event.status();
        let clocks_ms = status.map_or(clocks_ms, |status| &status.clocks_ms);
        let fits = seq == self.seq.next()
            && status
                .and_then(|s| s.phase.turn())
                .is_none_or(|turn| self.seats.get(turn).is_some())
            && clocks_ms.as_ref().is_none_or(|left| left.len() == self.rules().seats().count());
        if !fits || self.change(stored).is_none() {
            return Err(Misfit { found: seq, after: self.seq });
        }
        (self.seq, self.at) = (seq, stored.at());
        if let Some(shown_ms) = clocks_ms {
            self.read_clocks(stored, shown_ms);
        }
        if let Some(status) = status {
            self.keep_score(event, status.phase);
            self.phase = status.phase;
            self.ended_off_the_board =
                self.phase.is_over() && !matches!(event, Event::Moved { .. });
            self.close_offer(seq);
        }
        Ok(())
    }

    /// Makes the change that is particular to the event, or gives `None` if it cannot be made.
    fn change(&mut self, stored: &StoredEvent) -> Option<()> {
        let RoomEvent { ref event, seq, reserved, .. } = stored.public;
        let at = stored.at().steady;
        let online = Presence::Online { node: stored.private.node, since: at };
        let offline = Presence::Offline { since: at, excused_until: stored.private.excused_until };
        match *event {
            Event::Created { ref rules, .. } if seq == Seq(1) && rules == self.rules() => {
                self.started_at = stored.at();
            }
            Event::Seated { seat, ref name, bot } => {
                let holder = match bot {
                    Some(level) => Holder::Bot(level),
                    None => Holder::Person { token: stored.private.token?, presence: online },
                };
                let account = match (self.seats.get(seat), &stored.public.player) {
                    _ if stored.private.erased => Account::Erased,
                    // A seat that was reserved keeps its account.
                    (Some(reserved), _) if reserved.account != Account::None => {
                        reserved.account.clone()
                    }
                    (_, Some(player)) => Account::Player { player: player.clone(), since: at },
                    (_, None) => Account::None,
                };
                if account == Account::Erased {
                    self.redacted_through = seq;
                }
                let own_token = self.seats.get_mut(seat).and_then(|it| it.own_token.take());
                self.reseat(
                    seat,
                    Some(Occupant { own_token, ..Occupant::new(name, holder, account) }),
                    seq,
                )?;
                self.renew_tokens(seat, &stored.private);
                if stored.private.no_show {
                    self.no_shows.insert(seat);
                }
                self.seats.restart_score();
            }
            Event::Unseated { seat } if reserved => self.set_presence(seat, offline)?,
            Event::Unseated { seat } => {
                self.has_lost_player |= self.player_in(seat).is_some();
                self.reseat(seat, None, seq)?;
            }
            Event::Presence { seat, online: true } => {
                self.set_presence(seat, online)?;
                self.renew_tokens(seat, &stored.private);
            }
            Event::Presence { seat, online: false } => self.set_presence(seat, offline)?,
            Event::Started { game, .. } => {
                self.lineup = Lineup::of(&self.seats)?;
                (self.game, self.clocks) = (self.next_game(), self.next_clocks().map(Box::new));
                (self.number, self.started_at, self.reseated) = (game, stored.at(), false);
                self.game_id = stored.public.game_id;
                self.replaces = None;
                self.seats.start_game();
                (self.changed.rewound, self.changed.board_or_offer) = (seq, seq);
            }
            Event::Moved { seat, row, col, .. } => {
                let is_played = !self.is_setting_up();
                let is_own = is_played && !self.game.is_in_opening();
                let mover = self.seats.get_mut(seat)?;
                self.game.replay(Mark { seat, cell: Cell { row, col } }).ok()?;
                (mover.marks, mover.last_moved) = (mover.marks + usize::from(is_own), seq);
                self.changed.board_or_offer = seq;
                if is_played && is_last_mark(self.phase) {
                    self.finish_turn(seat);
                }
            }
            Event::Chose { seat, ref status } => {
                let side = if status.phase.turn() == Some(seat) { Side(2) } else { Side(1) };
                self.game.choose(seat, side).ok()?;
                (self.seats.get_mut(seat)?.last_moved, self.changed.board_or_offer) = (seq, seq);
                self.finish_turn(seat);
            }
            Event::Undone { count, .. } => {
                (0..count).try_for_each(|_| self.take_back_mark())?;
                if let Some(id) = stored.public.game_id {
                    self.replaces = self.game_id.replace(id);
                }
                (self.changed.rewound, self.changed.board_or_offer) = (seq, seq);
            }
            Event::Offered { seat, what } => match &mut self.offer {
                Some(open) if open.what == what => open.seats.push(seat),
                _ => {
                    self.close_offer(seq);
                    self.offer = Some(Offer::new(what, seat));
                }
            },
            Event::Declined { .. } => self.close_offer(seq),
            Event::Retired { seat, reason, .. } => {
                self.seats.get_mut(seat)?.out = true;
                self.lineup.retire(seat, reason)?;
                self.game.retire(seat);
                self.no_shows.remove(seat);
            }
            Event::DrawAgreed { .. } => {}
            Event::Said { seat, .. } if self.seats.get(seat)?.account == Account::Erased => {
                self.redacted_through = seq;
            }
            Event::Said { seat, ref text } => {
                let (mut line, author) = (ChatLine::new(seat, text.clone()), self.seats.get(seat)?);
                line.author = Some(author.name.to_string());
                if self.chat.len() == CHAT_LINES_KEPT {
                    self.chat.pop_front();
                }
                self.chat.push_back((line, author.account.clone()));
            }
            _ => return None,
        }
        Some(())
    }

    fn finish_turn(&mut self, seat: Seat) {
        self.lineup.note_turn_finished(seat);
        if let Some(clocks) = &mut self.clocks {
            clocks.note_turn_finished(seat, self.game.mark_count() - 1);
        }
    }

    /// A win counts when it happens, and stops counting if an undo reopens the game.
    fn keep_score(&mut self, event: &Event, next: Phase) {
        if let (Phase::Won { winner, .. }, Event::Undone { .. }) = (self.phase, event) {
            self.seats.score(&self.game, winner, -1);
        }
        if let Phase::Won { winner, .. } = next {
            self.seats.score(&self.game, winner, 1);
        }
    }

    fn take_back_mark(&mut self) -> Option<()> {
        let seat = self.game.undo()?.seat;
        if let Some(mover) = self.seats.get_mut(seat) {
            mover.marks = mover.marks.checked_sub(1)?;
        }
        if let Some(clocks) = &mut self.clocks {
            clocks.note_undone(seat, self.game.mark_count());
        }
        Some(())
    }

    fn set_presence(&mut self, seat: Seat, new: Presence) -> Option<()> {
        let Holder::Person { presence, .. } = &mut self.seats.get_mut(seat)?.holder else {
            return None;
        };
        *presence = new;
        Some(())
    }

    fn renew_tokens(&mut self, seat: Seat, private: &Private) {
        let Some(Occupant { holder, own_token, .. }) = self.seats.get_mut(seat) else { return };
        let mut is_renewed = private.own_token.is_some();
        if let (Holder::Person { token, .. }, Some(new)) = (holder, private.token) {
            is_renewed |= std::mem::replace(token, new) != new;
        }
        if is_renewed {
            *own_token = private.own_token.map(Box::new);
        }
    }

    fn reseat(&mut self, seat: Seat, occupant: Option<Occupant>, seq: Seq) -> Option<()> {
        *self.seats.slot(seat)? = occupant;
        self.reseated = self.phase.is_over();
        self.close_offer(seq);
        Some(())
    }

    fn close_offer(&mut self, seq: Seq) {
        if self.offer.take().is_some() {
            self.changed.board_or_offer = seq;
        }
    }
}
