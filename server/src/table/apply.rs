//! Applies events to a room's state. Each event carries its result and its time, so nothing is decided here.

use inarow_engine::Game;
use inarow_protocol::{Cell, ChatLine, Event, Mark, Offer, Phase, RoomEvent, Seat, Seq, Side};

use super::chat::ChatEntry;
use super::clock::is_last_mark;
use super::lineup::Lineup;
use super::seats::{Account, Holder, Occupant, Presence};
use super::stored::{Private, StoredEvent};
use super::{FinalBecause, Setup, Table};

/// How many recent chat messages a room keeps. So few always fit in the reply to a joining client.
const MAX_CHAT_MESSAGES: usize = 30;

/// An event that cannot follow the ones before it, which means that the log is damaged.
#[derive(Debug, thiserror::Error)]
#[error("event {found} does not fit after event {after}")]
pub(crate) struct InvalidEvent {
    found: Seq,
    after: Seq,
}

impl Table {
    /// Builds a room's state from the room's first event, which must be `created`.
    pub(crate) fn open(first: &StoredEvent) -> Result<Self, InvalidEvent> {
        let Event::Created { rules, public } = first.public.event.clone() else {
            return Err(InvalidEvent { found: first.public.seq, after: Seq(0) });
        };
        let Private { matching, seek, hosting, .. } = first.private.clone();
        let mut table = Self::new(Setup { rules, public, matching, seek, hosting });
        table.apply(first).map(|()| table)
    }

    /// Updates the room's state with its next event. Fails if the event cannot follow the previous one.
    pub(crate) fn apply(&mut self, stored: &StoredEvent) -> Result<(), InvalidEvent> {
        let RoomEvent { ref event, seq, .. } = stored.public;
        let (status, clocks_ms) = (event.status(), stored.clocks().0);
        let seat_to_move = self.seat_to_move();
        let fits = seq == self.seq.next()
            && status
                .and_then(|status| status.phase.turn())
                .is_none_or(|turn| self.seats.get(turn).is_some())
            && clocks_ms.is_none_or(|left| left.len() == self.rules().seats().count());
        if !fits || self.apply_by_kind(stored).is_none() {
            return Err(InvalidEvent { found: seq, after: self.seq });
        }
        self.challenge.apply(event);
        self.seq = seq;
        self.at = stored.at();
        if self.has_clocks() && (status.is_some() || event.clocks().is_some()) {
            self.update_clocks(stored);
        }
        if let Some(status) = status {
            self.update_wins(event, status.phase);
            self.phase = status.phase;
            if self.seat_to_move() != seat_to_move {
                self.turn_began = (seq, self.at.steady);
            }
            let is_final = self.phase.is_over() && !matches!(event, Event::Moved { .. });
            self.final_because = is_final.then_some(FinalBecause::NotEndedByMark);
            self.clear_pending_offer(seq);
        }
        Ok(())
    }

    /// Makes the changes that are specific to the event's type. Returns `None` if the event cannot be applied.
    fn apply_by_kind(&mut self, stored: &StoredEvent) -> Option<()> {
        let StoredEvent { public: RoomEvent { ref event, seq, .. }, ref private } = *stored;
        let at = stored.at().steady;
        let online = Presence::Online { node: private.node, since: at };
        let offline = Presence::Offline { since: at, excused_until: private.excused_until };
        match *event {
            Event::Created { ref rules, .. } if seq == Seq(1) && rules == self.rules() => {
                self.started_at = stored.at();
            }
            Event::Seated { seat, ref name, bot, ref player, program } => {
                let holder = match bot {
                    Some(level) => Holder::Bot(level),
                    None => Holder::Person { token: private.token?, presence: online },
                };
                let account = match player {
                    _ if private.erased => Account::Erased,
                    Some(player) => Account::Player { player: player.clone(), since: at },
                    None => Account::None,
                };
                let mut occupant = Occupant::new(name, holder, account, seq);
                occupant.is_program = program;
                self.restore_reserved(seat, &mut occupant);
                if occupant.account == Account::Erased {
                    self.redacted_through = seq;
                }
                self.set_occupant(seat, Some(occupant), seq)?;
                self.replace_seat_tokens(seat, private);
                if private.no_show {
                    self.no_shows.insert(seat);
                }
                self.seats.reset_wins();
            }
            Event::Unseated { seat, reserved: true, .. }
            | Event::Presence { seat, online: false, .. } => {
                self.set_presence(seat, offline)?;
                if self.has_come(seat) {
                    self.no_shows.remove(seat);
                }
            }
            Event::Unseated { seat, .. } => {
                self.has_former_player |= self.player_in(seat).is_some();
                self.set_occupant(seat, None, seq)?;
            }
            Event::Presence { seat, .. } => {
                self.set_presence(seat, online)?;
                self.replace_seat_tokens(seat, private);
            }
            Event::Started { game, game_id, ref status, .. } => {
                // Under free turns, the status names no seat.
                let opener = status.phase.turn().unwrap_or_else(|| self.opener_by_rotation());
                self.lineup = Lineup::of(&self.seats)?;
                self.game = Game::opened_by(self.rules().clone(), opener);
                self.clocks = self.next_clocks().map(Box::new);
                self.game_number = game;
                self.started_at = stored.at();
                self.game_id = game_id;
                self.replaces = None;
                self.seats.start_game();
                self.last_rewind = seq;
                self.last_change = seq;
            }
            Event::Moved { seat, row, col, .. } => {
                let is_players_move = self.next_start_cell().is_none();
                let can_be_undone = is_players_move && !self.game.is_in_opening();
                let mover = self.seats.get_mut(seat)?;
                self.game.replay(Mark { seat, cell: Cell { row, col } }).ok()?;
                mover.marks += usize::from(can_be_undone);
                mover.last_moved = seq;
                self.last_change = seq;
                if is_players_move && is_last_mark(self.phase) {
                    self.record_turn_finished(seat);
                }
            }
            Event::Chose { seat, ref status, .. } => {
                let side = if status.phase.turn() == Some(seat) { Side(2) } else { Side(1) };
                self.game.choose(seat, side).ok()?;
                self.seats.get_mut(seat)?.last_moved = seq;
                self.last_change = seq;
                self.record_turn_finished(seat);
            }
            Event::Undone { count, game_id, .. } => {
                (0..count).try_for_each(|_| self.undo_last_mark())?;
                if game_id.is_some() {
                    self.replaces = std::mem::replace(&mut self.game_id, game_id);
                }
                self.last_rewind = seq;
                self.last_change = seq;
            }
            Event::Offered { seat, what, .. } => match &mut self.offer {
                Some(open) if open.what == what => open.seats.push(seat),
                _ => {
                    self.clear_pending_offer(seq);
                    self.offer = Some(Offer::new(what, seat));
                }
            },
            Event::Declined { .. } => self.clear_pending_offer(seq),
            Event::Retired { seat, reason, .. } => {
                self.seats.get(seat)?;
                self.lineup.retire(seat, reason)?;
                self.game.retire(seat);
                self.no_shows.remove(seat);
            }
            Event::DrawAgreed { .. } => {}
            Event::Closed => self.is_closed = true,
            Event::Said { seat, .. } if self.seats.get(seat)?.account == Account::Erased => {
                self.redacted_through = seq;
            }
            Event::Said { seat, ref text, .. } => {
                let author = self.seats.get(seat)?;
                let mut line = ChatLine::new(seat, text.clone());
                line.author = Some(author.name.to_string());
                line.player = author.player().cloned();
                if self.chat.len() == MAX_CHAT_MESSAGES {
                    self.chat.pop_front();
                }
                self.chat.push_back(ChatEntry { line, author: author.account.clone(), seq });
            }
            _ => return None,
        }
        Some(())
    }

    fn record_turn_finished(&mut self, seat: Seat) {
        self.lineup.note_turn_finished(seat);
        if let Some(clocks) = &mut self.clocks {
            clocks.note_turn_finished(seat, self.game.mark_count() - 1);
        }
    }

    /// Adds to the winners' win counts when a game is won, and subtracts again if an undo reopens the game.
    fn update_wins(&mut self, event: &Event, next: Phase) {
        if let (Phase::Won { winner, .. }, Event::Undone { .. }) = (self.phase, event) {
            self.seats.add_wins(&self.game, winner, -1);
        }
        if let Phase::Won { winner, .. } = next {
            self.seats.add_wins(&self.game, winner, 1);
        }
    }

    fn undo_last_mark(&mut self) -> Option<()> {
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

    fn replace_seat_tokens(&mut self, seat: Seat, private: &Private) {
        let Some(Occupant { holder, own_token, .. }) = self.seats.get_mut(seat) else { return };
        let mut is_renewed = private.own_token.is_some();
        if let (Holder::Person { token, .. }, Some(new)) = (holder, private.token) {
            is_renewed |= std::mem::replace(token, new) != new;
        }
        if is_renewed {
            *own_token = private.own_token.map(Box::new);
        }
    }

    fn set_occupant(&mut self, seat: Seat, occupant: Option<Occupant>, seq: Seq) -> Option<()> {
        *self.seats.slot(seat)? = occupant;
        if self.phase.is_over() {
            self.final_because.get_or_insert(FinalBecause::SeatsChanged);
        }
        self.clear_pending_offer(seq);
        Some(())
    }

    fn clear_pending_offer(&mut self, seq: Seq) {
        if self.offer.take().is_some() {
            self.last_change = seq;
        }
    }
}
