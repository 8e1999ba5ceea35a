//! How games begin under the rules for competition: start positions and choices of side. Also what
//! events say of those rules, so that no client has to know them.

use inarow_engine::{Game, MoveError};
use inarow_protocol::{
    Cell, ErrorCode, Event, Refusal, RoomEvent, Rules, RulesSpec, Seat, Seq, Side, Status, Why,
};

use super::decide::refuse_move;
use super::seats::SeatSet;
use super::{Context, Table};

/// Rules that a room can be opened with, where a game has at most `max_marks`.
pub(crate) fn playable_rules(spec: RulesSpec, max_marks: u32) -> Result<Rules, Refusal> {
    let rules = Rules::new(spec)?;
    let mut game = Game::new(rules.clone());
    for &cell @ Cell { row, col } in rules.start() {
        let seat = game.phase().turn().expect("a start position needs strict turns");
        let problem = match game.play(seat, Some(row.into()), col.into()) {
            Ok((_, phase)) if phase.is_playing() && game.mark_count() < max_marks as usize => {
                continue;
            }
            Ok(_) => format!("ends the game at {cell}"),
            Err(error) => format!("cannot have {cell}: {error}"),
        };
        let refusal = Refusal::of_field(ErrorCode::BadRules, "rules.start", problem);
        return Err(refusal.because(Why::IllegalStart));
    }
    Ok(rules)
}

impl Table {
    /// The cell of the start position that has to be marked next, if any has.
    fn start_cell(&self) -> Option<Cell> {
        self.rules()
            .start()
            .get(self.game.mark_count())
            .copied()
            .filter(|_| self.phase.is_playing())
    }

    /// Whether the next mark is one that the room places itself.
    pub(super) fn is_setting_up(&self) -> bool {
        self.start_cell().is_some()
    }

    /// The next mark of the start position. The clocks stay as they began.
    pub(super) fn start_mark(&self) -> Option<Event> {
        let (Cell { row, col }, seat) = (self.start_cell()?, self.phase.turn()?);
        let (_, phase) = self.game.preview(seat, Some(row.into()), col.into()).ok()?;
        let status =
            self.status_after_turn(phase, self.clocks_after_turn(None), SeatSet::default());
        Some(Event::Moved { seat, row, col, status })
    }

    pub(super) fn decide_choice(
        &self,
        seat: Seat,
        side: Side,
        seen: Option<Seq>,
        context: &Context<'_>,
    ) -> Result<Event, Refusal> {
        self.check_move_seen(seat, seen)?;
        let outcome = match self.phase.is_playing() {
            true => self.game.preview_choose(seat, side),
            false => Err(MoveError::NoChoice),
        };
        let status = self.status_finishing_turn(seat, outcome.map_err(refuse_move)?, context);
        Ok(Event::Chose { seat, status })
    }

    /// Each seat's side, if they depend on the game.
    pub(super) fn sides(&self) -> Option<Vec<Side>> {
        self.rules().opening()?;
        self.rules().seats().map(|seat| self.game.side_of(seat)).collect()
    }

    /// Whether [`Table::explain`] can add anything under these rules.
    pub(super) fn needs_explaining(&self) -> bool {
        self.rules().renju() || self.rules().opening().is_some()
    }

    /// Adds to an event that has just been applied what follows from the game as it now stands.
    pub(super) fn explain(&self, public: &mut RoomEvent) {
        match public.event {
            Event::Started { .. } | Event::Chose { .. } => public.sides = self.sides(),
            Event::Moved { row, col, .. } if self.rules().opening().is_some() => {
                public.side = self.game.side_at(Cell { row, col });
            }
            _ => {}
        }
        if let Some(status) = public.event.status_mut() {
            self.explain_status(status);
        }
    }

    pub(super) fn explain_status(&self, status: &mut Status) {
        if !self.phase.is_playing() {
            return;
        }
        status.choose = self.game.can_choose();
        if self.rules().renju() {
            status.black = Some(self.game.black());
            // Nobody can move amid a start position, and hundreds of lists might not fit in one append.
            if !self.is_setting_up() {
                status.forbidden = self.game.forbidden();
            }
        }
    }
}
