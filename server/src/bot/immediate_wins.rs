//! Finds the cells that win immediately, on a board too large to copy whole.
//!
//! A cell can become a winning cell in only two ways: a new mark extends a run next to the cell, or, with
//! gravity, lands below the cell. So only cells near the latest marks' runs need testing.

use inarow_engine::Game;
use inarow_protocol::{Cell, Side};

const DIRECTIONS: [(i32, i32); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
/// How many older marks to examine, in addition to the marks of each player's latest turn.
const EXTRA_MARKS: usize = 32;
/// The limit on cells visited while following runs of marks. Past the limit, only adjacent cells are tested.
const MAX_CELLS_WALKED: usize = 8192;

#[derive(Default)]
pub(super) struct ImmediateWins {
    /// A winning cell for the bot.
    pub(super) win: Option<Cell>,
    /// A cell where an opponent would win. If several opponents have one, the earliest to move is chosen.
    pub(super) block: Option<Cell>,
}

impl ImmediateWins {
    /// Finds the cells that win at once. `order` lists the sides in order of play, starting with the bot's.
    pub(super) fn find(game: &Game, order: &[Side]) -> Self {
        let wins = find_winning_cells(game, order);
        let win_for = |side| wins.iter().find(|win| win.0 == side).map(|win| win.1);
        let mut opponents = order.iter().copied().filter(|&side| side != order[0]);
        Self { win: win_for(order[0]), block: opponents.find_map(win_for) }
    }
}

fn find_winning_cells(game: &Game, order: &[Side]) -> Vec<(Side, Cell)> {
    let round = order.len() * usize::from(game.rules().marks_per_turn());
    let mut steps = 0..MAX_CELLS_WALKED;
    let mut wins = Vec::new();
    for mark in game.marks().rev().take(round + EXTRA_MARKS) {
        let side = game.side_at(mark.cell);
        for direction in DIRECTIONS {
            let mut end = neighbour(mark.cell, direction);
            while game.side_at(end) == side && steps.next().is_some() {
                end = neighbour(end, direction);
            }
            wins.extend(side.filter(|&side| game.would_win(side, end)).map(|side| (side, end)));
        }
        if let Some(top) = game.landing(mark.cell.col) {
            let beside = DIRECTIONS.iter().filter_map(|&to| game.side_at(neighbour(top, to)));
            wins.extend(beside.filter(|&side| game.would_win(side, top)).map(|side| (side, top)));
        }
    }
    wins
}

/// Returns the adjacent cell in a direction. Past the top or left edge, the result is outside any board.
pub(super) fn neighbour(from: Cell, (down, right): (i32, i32)) -> Cell {
    Cell { row: from.row.wrapping_add_signed(down), col: from.col.wrapping_add_signed(right) }
}
