//! Decides a player's request, which results in one event or a refusal.

use inarow_engine::MoveError;
use inarow_protocol::{
    BotLevel, Cell, ClockReading, DrawReason, ErrorCode, Event, Mark, Phase, Refusal, Request,
    RetireReason, Seat, Seq, UndoRule, Why,
};

use super::bots::seat_bot;
use super::clock::is_last_mark;
use super::{Context, Table};
use crate::base::refusals::{bad_field, not_allowed};

/// The result of a player's request: the event that it causes, or the reason that it is refused.
type Decision = Result<Event, Refusal>;

impl Table {
    /// Returns the event that results from `request` by the player in `seat`, or a refusal.
    pub(super) fn decide(&self, seat: Seat, request: &Request, context: &Context<'_>) -> Decision {
        match *request {
            Request::Move { row, col, seen } => self.decide_move(seat, row, col, seen, context),
            Request::Choose { side, seen } => self.decide_choice(seat, side, seen, context),
            Request::Offer { what, seen } => self.offer(seat, what, seen, context),
            Request::Decline => self.decline(seat, context),
            Request::Resign => self.retire(seat, RetireReason::Resigned, context),
            Request::Claim { seat: absent } => self.claim(absent, context),
            Request::Unseat { seat: invited } if self.is_invited(invited) => {
                self.withdraw_invitation(seat, invited, context)
            }
            Request::Unseat { seat: absent } => self.unseat(absent, context),
            Request::AddBot { level } => self.decide_add_bot(level.unwrap_or_default()),
            Request::Chat { ref text } => Ok(Event::Said {
                seat,
                text: text.clone(),
                author: self.seats.get(seat).map(|writer| writer.name.to_string()),
                player: self.player_in(seat).cloned(),
                clocks: self.running_clocks(context),
            }),
            _ => Err(Refusal::new(ErrorCode::NotAllowed, "that is not something to ask of a room")),
        }
    }

    /// The next event for a player who is leaving: first a resignation from any running game, then `unseated`.
    pub(super) fn leave(&self, seat: Seat, context: &Context<'_>) -> Option<Event> {
        self.seats.get(seat)?;
        let resignation = self.retire(seat, RetireReason::Resigned, context).ok();
        resignation.or_else(|| (!self.is_hosted()).then(|| self.free(seat, context)))
    }

    /// Builds the `unseated` event that empties `seat`.
    pub(super) fn free(&self, seat: Seat, context: &Context<'_>) -> Event {
        let clocks = self.clocks_after_presence(seat, false, context);
        Event::Unseated { seat, reserved: false, invited: false, declined: false, clocks }
    }

    fn decide_add_bot(&self, level: BotLevel) -> Decision {
        if self.rules().rated() {
            return Err(not_allowed(Why::Rated, "a rated game has no bots"));
        }
        if self.is_matching() {
            let message = "this room's seats are for those who asked for a match";
            return Err(not_allowed(Why::MatchOnly, message));
        }
        Ok(seat_bot(self.free_seat()?, None, level))
    }

    /// Refuses a request whose `seen` shows that the sender had not yet received event number `changed`.
    pub(super) fn check_seen(&self, seen: Option<Seq>, changed: Seq) -> Result<(), Refusal> {
        match seen {
            Some(seen) if seen > self.seq => {
                let problem = format_args!("is beyond this room's last event, {}", self.seq);
                Err(bad_field("seen", Why::OutOfRange, problem))
            }
            Some(seen) if seen < changed => {
                let message = format!("the game has changed since event {seen}");
                Err(Refusal::new(ErrorCode::Stale, message))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a move sent before the player had received their own last move, or the last undo or start.
    pub(super) fn check_move_seen(&self, seat: Seat, seen: Option<Seq>) -> Result<(), Refusal> {
        let last_moved = self.seats.get(seat).map_or(Seq(0), |occupant| occupant.last_moved);
        self.check_seen(seen, last_moved.max(self.last_rewind))
    }

    fn decide_move(
        &self,
        seat: Seat,
        row: Option<i64>,
        col: i64,
        seen: Option<Seq>,
        context: &Context<'_>,
    ) -> Decision {
        if row.is_none() && !self.rules().gravity() {
            return Err(refuse_move(MoveError::RowMissing));
        }
        if !self.has_started() {
            let message = match self.waits_for_all() {
                true => "the game starts when every seat is taken and its player is online",
                false => "the game starts when every seat is taken",
            };
            return Err(Refusal::new(ErrorCode::NotStarted, message));
        }
        self.check_move_seen(seat, seen)?;
        if !self.phase.is_playing() {
            return Err(refuse_move(MoveError::GameOver));
        }
        let (cell, mut phase) = self.game.preview(seat, row, col).map_err(refuse_move)?;
        if phase.is_playing() && self.game.mark_count() + 1 >= context.policy.max_marks {
            phase = Phase::Drawn { reason: DrawReason::Limit };
        }
        let clocks = if is_last_mark(self.phase) {
            self.clocks_after_turn(seat, phase, context)
        } else if phase.is_playing() {
            self.clocks_in_turn(context)
        } else {
            self.clocks_after_interruption(phase, context)
        };
        Ok(self.moved(seat, cell, phase, clocks))
    }

    /// Builds the `moved` event for a legal move. `phase` and `clocks` describe the game after the move.
    pub(super) fn moved(
        &self,
        seat: Seat,
        cell: Cell,
        phase: Phase,
        clocks: ClockReading,
    ) -> Event {
        let game = self.game_after(|game| game.replay(Mark { seat, cell }).is_ok());
        let mut status = self.status_of(&game, phase, clocks);
        status.is_final &= self.rules().undo() == UndoRule::Off;
        let side = self.rules().opening().and_then(|_| game.side_at(cell));
        Event::Moved { seat, row: cell.row, col: cell.col, status, side }
    }

    /// Builds the event that takes `seat` out of the running game, for example because its player resigned.
    pub(super) fn retire(
        &self,
        seat: Seat,
        reason: RetireReason,
        context: &Context<'_>,
    ) -> Decision {
        self.check_in_game(seat)?;
        let phase = self.game.preview_retire(seat);
        let status = match phase.turn() == self.phase.turn() {
            true => self.status_of(&self.game, phase, self.clocks_in_turn(context)),
            false => self.status_after_interruption(phase, context),
        };
        Ok(Event::Retired { seat, reason, status })
    }

    pub(super) fn check_in_game(&self, seat: Seat) -> Result<(), Refusal> {
        if !self.phase.is_playing() {
            return Err(not_allowed(Why::NoGame, "no game is running"));
        }
        if self.is_out(seat) {
            return Err(refuse_move(MoveError::SeatIsOut(seat)));
        }
        Ok(())
    }
}

pub(crate) fn refuse_move(error: MoveError) -> Refusal {
    let (code, why, field) = match error {
        MoveError::GameOver => (ErrorCode::GameOver, None, None),
        MoveError::NotYourTurn { .. } => (ErrorCode::NotYourTurn, None, None),
        MoveError::RowMissing => (ErrorCode::BadRequest, Some(Why::Missing), Some("row")),
        MoveError::RowOutOfBounds { .. } => (ErrorCode::OutOfBounds, None, Some("row")),
        MoveError::ColOutOfBounds { .. } => (ErrorCode::OutOfBounds, None, Some("col")),
        MoveError::Occupied(_) => (ErrorCode::Occupied, Some(Why::CellTaken), None),
        MoveError::ColumnFull(_) => (ErrorCode::Occupied, Some(Why::ColumnFull), None),
        MoveError::WouldFall { .. } => (ErrorCode::NotAllowed, Some(Why::WouldFall), Some("row")),
        MoveError::SeatIsOut(_) => (ErrorCode::NotAllowed, Some(Why::SeatOut), None),
        MoveError::Forbidden(_) => (ErrorCode::Forbidden, None, None),
        MoveError::MustChoose => (ErrorCode::NotAllowed, Some(Why::MustChoose), None),
        MoveError::NoChoice => (ErrorCode::NotAllowed, Some(Why::NoChoice), None),
        _ => (ErrorCode::NotAllowed, None, None),
    };
    let mut refusal = Refusal::new(code, error.to_string());
    refusal.why = why;
    refusal.field = field.map(String::from);
    if let MoveError::Forbidden(ban) = error {
        refusal.ban = Some(ban);
    }
    refusal
}
