//! The special ways to begin a game: from a preset start position, or with an opening in which sides are chosen.

use inarow_engine::{Game, MoveError};
use inarow_protocol::{Cell, ErrorCode, Event, Refusal, Rules, RulesSpec, Seat, Seq, Side, Why};

use super::decide::refuse_move;
use super::{Context, Policy, Table};

/// Validates rules for a new room, which includes playing through any start position.
pub(crate) fn playable_rules(spec: RulesSpec, policy: &Policy) -> Result<Rules, Refusal> {
    let rules = Rules::new(spec)?;
    let least_grace_ms = policy.away_grace.as_millis();
    if rules.away_grace_ms().is_some_and(|ms| u128::from(ms) < least_grace_ms) {
        let problem = format_args!("must be at least this server's {least_grace_ms}");
        let refusal = Refusal::of_field(ErrorCode::BadRules, "rules.away_grace_ms", problem);
        return Err(refusal.because(Why::OutOfRange));
    }
    let mut game = Game::new(rules.clone());
    for &cell @ Cell { row, col } in rules.start() {
        let seat = game.phase().turn().expect("a start position needs strict turns");
        let problem = match game.play(seat, Some(row.into()), col.into()) {
            Ok((_, phase)) if phase.is_playing() && game.mark_count() < policy.max_marks => {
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

/// Each seat's side in `game`. Returns `None` if the rules have no opening, because the sides are then fixed.
pub(super) fn chosen_sides(game: &Game) -> Option<Vec<Side>> {
    game.rules().opening()?;
    game.rules().seats().map(|seat| game.side_of(seat)).collect()
}

impl Table {
    /// The next cell of the rules' start position to be marked, or `None` once the position is complete.
    pub(super) fn next_start_cell(&self) -> Option<Cell> {
        let cell = self.rules().start().get(self.game.mark_count())?;
        self.phase.is_playing().then_some(*cell)
    }

    /// The event that places the next mark of the start position. No time is deducted from any clock.
    pub(super) fn next_start_mark(&self) -> Option<Event> {
        let (Cell { row, col }, seat) = (self.next_start_cell()?, self.phase.turn()?);
        let (cell, phase) = self.game.preview(seat, Some(row.into()), col.into()).ok()?;
        let clocks = self.unused_clocks(self.clocks.as_deref(), phase);
        Some(self.moved(seat, cell, phase, clocks))
    }

    pub(super) fn decide_choice(
        &self,
        seat: Seat,
        side: Side,
        seen: Option<Seq>,
        context: &Context<'_>,
    ) -> Result<Event, Refusal> {
        self.check_move_seen(seat, seen)?;
        if !self.phase.is_playing() {
            return Err(refuse_move(MoveError::NoChoice));
        }
        let phase = self.game.preview_choose(seat, side).map_err(refuse_move)?;
        let game = self.game_after(|game| game.choose(seat, side).is_ok());
        let status = self.status_of(&game, phase, self.clocks_after_turn(seat, phase, context));
        Ok(Event::Chose { seat, status, sides: chosen_sides(&game).unwrap_or_default() })
    }
}
