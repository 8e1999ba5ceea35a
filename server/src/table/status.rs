//! Builds the status that goes into an event or a state.

use std::borrow::Cow;

use inarow_engine::Game;
use inarow_protocol::{ClockReading, Phase, Status, UndoRule};

use super::{Context, Table};

impl Table {
    /// The status as it is now.
    pub(crate) fn status(&self, context: &Context<'_>) -> Status {
        let mut status = self.status_of(&self.game, self.phase, self.clocks_in_turn(context));
        status.is_final &= self.final_because.is_some() || self.rules().undo() == UndoRule::Off;
        status
    }

    /// The status after an event that leaves the board as `game` has it. An ending is marked as final.
    pub(super) fn status_of(&self, game: &Game, phase: Phase, clocks: ClockReading) -> Status {
        let start_marks = self.rules().start().len();
        let mut status = Status::new(phase, None);
        status.set_clocks(clocks);
        status.is_final = phase.is_over();
        if phase != Phase::Waiting {
            status.fixed_marks = start_marks + game.opening_marks();
        }
        status.choose = phase.is_playing() && game.can_choose();
        if phase.is_playing() && self.rules().renju() {
            status.black = Some(game.black());
            // Nobody can move until the start position is complete, and a list for each of its marks
            // might not fit in one append.
            if game.mark_count() >= start_marks {
                status.forbidden = game.forbidden();
            }
        }
        status
    }

    /// The status after an event that leaves the board alone, and ends the turn without an increment.
    pub(super) fn status_after_interruption(&self, phase: Phase, context: &Context<'_>) -> Status {
        self.status_of(&self.game, phase, self.clocks_after_interruption(phase, context))
    }

    /// The game to pass to [`Table::status_of`] for an event that makes `change`, which returns
    /// whether it succeeded.
    ///
    /// A status depends on the board only under renju or an opening, whose boards are small. Any other
    /// game is returned unchanged, which saves copying it for each move.
    pub(super) fn game_after(&self, change: impl FnOnce(&mut Game) -> bool) -> Cow<'_, Game> {
        let mut game = Cow::Borrowed(&self.game);
        if self.rules().renju() || self.rules().opening().is_some() {
            assert!(change(game.to_mut()), "the engine makes a change that it has previewed");
        }
        game
    }
}
