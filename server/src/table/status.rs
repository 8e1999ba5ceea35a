//! Builds the game status that clients see in events and in a room's state.

use std::borrow::Cow;

use inarow_engine::Game;
use inarow_protocol::{ClockReading, Phase, Status, UndoRule};

use super::{Context, Table};

impl Table {
    pub(crate) fn status(&self, context: &Context<'_>) -> Status {
        let mut status = self.status_of(&self.game, self.phase, self.clocks_in_turn(context));
        status.is_final &= self.final_because.is_some() || self.rules().undo() == UndoRule::Off;
        status
    }

    /// Builds the status for an event. `game` is the game after the event. An ended game is marked as final.
    pub(super) fn status_of(&self, game: &Game, phase: Phase, clocks: ClockReading) -> Status {
        let start_marks = self.rules().start().len();
        let mut status = Status::new(phase, None);
        status.set_clocks(clocks);
        status.is_final = phase.is_over();
        if phase != Phase::Waiting {
            status.fixed_marks = start_marks + game.opening_marks();
        }
        status.choose = phase.is_playing() && game.can_choose();
        // After the game, the first mark shows who was black, if there is a mark.
        if self.rules().renju() && phase.is_over() && game.mark_count() == 0 {
            status.black = Some(game.black());
        }
        if phase.is_playing() && self.rules().renju() {
            status.black = Some(game.black());
            // Forbidden cells are listed only once the start position is complete. Nobody can move before
            // then, and repeating the list for every mark of the position could make the log entry too large.
            if game.mark_count() >= start_marks {
                status.forbidden = game.forbidden();
            }
        }
        status
    }

    /// The status after an event that ends the turn without a move, such as a resignation. No increment is added.
    pub(super) fn status_after_interruption(&self, phase: Phase, context: &Context<'_>) -> Status {
        self.status_of(&self.game, phase, self.clocks_after_interruption(phase, context))
    }

    /// Returns the game with `change` applied, for [`Table::status_of`]. `change` returns whether it
    /// succeeded.
    ///
    /// A status depends on the board only under renju or an opening, where boards are small. Under other
    /// rules `change` is skipped, to avoid copying the game for each move.
    pub(super) fn game_after(&self, change: impl FnOnce(&mut Game) -> bool) -> Cow<'_, Game> {
        let mut game = Cow::Borrowed(&self.game);
        if self.rules().renju() || self.rules().opening().is_some() {
            assert!(change(game.to_mut()), "the engine makes a change that it has previewed");
        }
        game
    }
}
