//! Decides requests: each gives one event or a refusal.

use inarow_engine::MoveError;
use inarow_protocol::{
    BotLevel, DrawReason, ErrorCode, Event, Phase, Refusal, Request, RetireReason, Seat, Seq,
    Status, Why,
};

use super::clock::is_last_mark;
use super::seats::index;
use super::{Context, Table, not_allowed};

type Decision = Result<Event, Refusal>;

impl Table {
    /// What follows if the player in `seat` makes `request`.
    pub(super) fn decide(&self, seat: Seat, request: &Request, context: &Context<'_>) -> Decision {
        match *request {
            Request::Move { row, col, seen } => self.decide_move(seat, row, col, seen, context),
            Request::Choose { side, seen } => self.decide_choice(seat, side, seen, context),
            Request::Offer { what, seen } => self.offer(seat, what, seen, context),
            Request::Decline => self.decline(seat),
            Request::Resign => self.retire(seat, RetireReason::Resigned, context),
            Request::Claim { seat: absent } => self.claim(absent, context),
            Request::Unseat { seat: absent } => self.unseat(absent, context),
            Request::AddBot { level } => self.add_bot(level.unwrap_or_default()),
            Request::Chat { ref text } => Ok(Event::Said { seat, text: text.clone() }),
            _ => Err(Refusal::new(ErrorCode::NotAllowed, "that is not something to ask of a room")),
        }
    }

    /// The next event of a player's leaving: going out of a running game, then freeing the seat.
    pub(super) fn leave(&self, seat: Seat, context: &Context<'_>) -> Option<Event> {
        self.seats.get(seat)?;
        let freeing = (!self.is_hosted()).then_some(Event::Unseated { seat });
        self.retire(seat, RetireReason::Resigned, context).ok().or(freeing)
    }

    /// The seat for a newcomer.
    pub(super) fn free_seat(&self) -> Result<Seat, Refusal> {
        let (why, message) = match self.seats.lowest_free() {
            Some(seat) if !self.phase.is_playing() => return Ok(seat),
            Some(_) => (Why::GameNotOver, "no seat can be taken until this game is over"),
            None => (Why::SeatsTaken, "every seat is taken"),
        };
        Err(Refusal::new(ErrorCode::RoomFull, message).because(why))
    }

    fn add_bot(&self, level: BotLevel) -> Decision {
        if self.rules().rated() {
            return Err(not_allowed(Why::Rated, "a rated game has no bots"));
        }
        if self.is_matching() {
            return Err(not_allowed(
                Why::MatchOnly,
                "this room's seats are for those who asked for a match",
            ));
        }
        Ok(Self::bot_seating(self.free_seat()?, None, level))
    }

    pub(super) fn bot_seating(seat: Seat, name: Option<String>, level: BotLevel) -> Event {
        let usual = match level {
            BotLevel::Easy => "Easy bot",
            BotLevel::Medium => "Medium bot",
            _ => "Hard bot",
        };
        Event::Seated { seat, name: name.unwrap_or_else(|| usual.into()), bot: Some(level) }
    }

    /// Refuses a request that was chosen before the event at `changed`.
    pub(super) fn check_seen(&self, seen: Option<Seq>, changed: Seq) -> Result<(), Refusal> {
        match seen {
            Some(seen) if seen > self.seq => {
                let problem = format_args!("is beyond this room's last event, {}", self.seq);
                Err(Refusal::of_field(ErrorCode::BadRequest, "seen", problem)
                    .because(Why::OutOfRange))
            }
            Some(seen) if seen < changed => {
                let message = format!("the game has changed since event {seen}");
                Err(Refusal::new(ErrorCode::Stale, message))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a move that was chosen before the seat's last, or before an undo or a start.
    pub(super) fn check_move_seen(&self, seat: Seat, seen: Option<Seq>) -> Result<(), Refusal> {
        let last_moved = self.seats.get(seat).map_or(Seq(0), |occupant| occupant.last_moved);
        self.check_seen(seen, last_moved.max(self.changed.rewound))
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
        let status = self.status_after_move(seat, phase, context);
        Ok(Event::Moved { seat, row: cell.row, col: cell.col, status })
    }

    fn status_after_move(&self, seat: Seat, phase: Phase, context: &Context<'_>) -> Status {
        if is_last_mark(self.phase) {
            self.status_finishing_turn(seat, phase, context)
        } else if phase.is_playing() {
            self.status_in_turn(phase, self.timer(context))
        } else {
            self.status_cutting_turn(phase, context)
        }
    }

    /// A status that ends `seat`'s turn, with its increment earned.
    pub(super) fn status_finishing_turn(
        &self,
        seat: Seat,
        phase: Phase,
        context: &Context<'_>,
    ) -> Status {
        let Some(clocks) = &self.clocks else { return Status::new(phase, None) };
        let timer = self.timer(context);
        let mut clocks_ms = self.clocks_after_turn(timer);
        if let (Some(clocks_ms), Some(timer)) = (&mut clocks_ms, timer)
            && !timer.is_free()
        {
            clocks_ms[index(seat)] += u64::from(clocks.control.increment_ms);
        }
        self.status_after_turn(phase, clocks_ms, [seat].into_iter().collect())
    }

    pub(super) fn retire(
        &self,
        seat: Seat,
        reason: RetireReason,
        context: &Context<'_>,
    ) -> Decision {
        self.check_in_game(seat)?;
        let phase = self.game.preview_retire(seat);
        let status = match phase.turn() == self.phase.turn() {
            true => self.status_in_turn(phase, self.timer(context)),
            false => self.status_cutting_turn(phase, context),
        };
        Ok(Event::Retired { seat, reason, status })
    }

    pub(super) fn check_in_game(&self, seat: Seat) -> Result<(), Refusal> {
        if !self.phase.is_playing() {
            return Err(not_allowed(Why::NoGame, "no game is running"));
        }
        if self.game.is_out(seat) {
            return Err(refuse_move(MoveError::SeatIsOut(seat)));
        }
        Ok(())
    }
}

pub(super) fn refuse_move(error: MoveError) -> Refusal {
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
    (refusal.why, refusal.field) = (why, field.map(String::from));
    if let MoveError::Forbidden(ban) = error {
        refusal.ban = Some(ban);
    }
    refusal
}
