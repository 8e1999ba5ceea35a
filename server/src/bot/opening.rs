//! Swap2: placing marks that leave the sides even, and choosing the better side.

use inarow_protocol::{Cell, Side};
use rand::Rng;
use rand::seq::SliceRandom;

use super::board::Point;
use super::position::Position;
use super::search::Search;

/// The opening's marks lie within this many cells of the middle.
const RADIUS: u32 = 3;
/// How many cells are tried for the last mark before the opponent chooses a side.
const CANDIDATES: usize = 16;
/// The search depth. A deeper search barely changes the estimate of a quiet position.
const DEPTH: usize = 4;

/// Picks the side with the better position. The search is from the view of side 2, which moves next.
pub(super) fn side(search: &mut Search<'_>) -> Side {
    if search.estimate(0, DEPTH) > 0 { Side(2) } else { Side(1) }
}

/// Picks a random cell near the middle. For the turn's last mark, picks the one that leaves the sides
/// most even.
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
