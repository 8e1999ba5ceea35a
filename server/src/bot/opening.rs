//! Plays the Swap2 opening: places marks that favour neither side, and chooses the better side.

use inarow_protocol::{Cell, Side};
use rand::Rng;
use rand::seq::SliceRandom;

use super::board::Point;
use super::position::Position;
use super::search::Search;

/// The bot places its opening marks within this many cells of the board's centre.
const RADIUS: u32 = 3;
/// How many cells the bot compares for its last opening mark, after which the opponent chooses a side.
const CANDIDATES: usize = 16;
/// The search depth in the opening. A deeper search barely changes the score of a position without threats.
const DEPTH: usize = 4;

/// Picks the side with the better position. A positive estimate favours side 2, which moves next.
pub(super) fn side(search: &mut Search<'_>) -> Side {
    if search.estimate(0, DEPTH) > 0 { Side(2) } else { Side(1) }
}

/// Picks a random cell near the centre. For the turn's last mark, compares several such cells, and picks the
/// cell that leaves the two sides most evenly matched.
pub(super) fn mark(
    search: &mut Search<'_>,
    position: &Position,
    rng: &mut impl Rng,
) -> Option<Point> {
    let Cell { row, col } = position.middle;
    let is_near = |cell: Cell| cell.row.abs_diff(row).max(cell.col.abs_diff(col)) <= RADIUS;
    let board = &search.board;
    let mut points =
        Vec::from_iter(board.open_points().filter(|&point| is_near(board.cell(point))));
    points.shuffle(rng);
    points.truncate(if position.ends_turn { CANDIDATES } else { 1 });
    points.into_iter().min_by_key(|&point| search.estimate_after(point, DEPTH - 2).abs())
}
