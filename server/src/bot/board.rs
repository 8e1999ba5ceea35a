//! The board that the search plays on.
//!
//! A *window* is a straight run of cells as long as a winning line. A window is *live* while some side could
//! still win by filling it. Placing a mark updates the windows that contain its cell, which keeps the score,
//! each cell's priority and the list of threats up to date.

use std::cmp::Reverse;
use std::iter;

use foldhash::{HashMap, HashMapExt};
use inarow_engine::Referee;
use inarow_protocol::{Cell, Side};
use rand::{Rng, RngExt};

use super::immediate_wins::neighbour;
use super::position::Position;

const AXES: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];
/// The largest random amount that is added to a point's priority, to break ties between moves.
const MAX_PRIORITY_NOISE: i32 = 6;

/// An index into the board's list of cells. On a large board, that list holds only the cells near recent marks.
pub(super) type Point = usize;

pub(super) struct Board {
    us: Side,
    length: usize,
    gravity: bool,
    marks_per_turn: usize,
    /// Set only in renju: the side that plays black, and the referee that finds black's forbidden moves.
    renju: Option<(Side, Referee)>,
    points: Vec<CellInfo>,
    marks: Vec<Option<Side>>,
    windows: Vec<Window>,
    /// The points of all windows (possible winning lines) in one flat list, `length` points per window.
    window_points: Vec<Point>,
    /// How promising each point is as a move: the total value of the still winnable lines through the point.
    priority: Vec<i32>,
    /// The total value of the lines that the bot could still complete, minus the same total for its opponents.
    pub(super) score: i32,
    /// A hash of the marks.
    pub(super) key: u64,
    /// Indexes of the windows (possible lines) that one turn could fill. Some may have been blocked since.
    threats: Vec<usize>,
}

/// The data about one cell that does not change during a search.
struct CellInfo {
    cell: Cell,
    /// Under gravity, the point below, which must be filled first.
    below: Option<Point>,
    /// With gravity, the side that gets this cell if its column is filled last. See [`Position::side_by_parity`].
    side_by_parity: Option<Side>,
    windows: Vec<usize>,
    /// Indexes of the windows (possible winning lines) that end right next to this point.
    adjacent_windows: Vec<usize>,
    /// A small random bonus for a mark on this point, so that the bot does not always play the same game.
    noise: i32,
    key: u64,
}

/// A straight run of cells as long as a winning line, with counts of the marks in it.
#[derive(Clone, Copy, Default)]
struct Window {
    /// The side that marked this window first. Undo never changes the owner, except by emptying the window.
    owner: Option<Side>,
    owned: u16,
    opposing: u16,
    /// The points just past each end, if overlong lines do not win. The owner's mark there spoils this line.
    end_neighbours: [Option<Point>; 2],
    /// How much this run of cells raises the priority of each cell in it; 0 if no side can fill the run.
    value: i32,
    /// The amount that this window adds to `Board::score`; negative if an opponent owns the window.
    score: i32,
}

/// A winning line that `side` can complete in one turn.
#[derive(Clone, Copy)]
pub(super) struct Threat {
    pub(super) side: Side,
    /// How many more marks are needed to complete the line.
    pub(super) cost: usize,
    window: usize,
}

impl Board {
    pub(super) fn new(position: &Position, rng: &mut impl Rng) -> Self {
        let mut points = HashMap::with_capacity(position.cells.len());
        let mut infos = Vec::new();
        let max_noise = 2 * base_value(1, position.length as i32 - 1);
        for seen in &position.cells {
            let below =
                position.gravity.then(|| points.get(&neighbour(seen.cell, (1, 0))).copied());
            let below = below.flatten();
            // With gravity, skip an empty cell that no mark can reach, because the cell below it was left out.
            if seen.side.is_some() || seen.is_open || below.is_some() {
                points.insert(seen.cell, infos.len());
                infos.push(CellInfo {
                    cell: seen.cell,
                    below,
                    side_by_parity: position.side_by_parity(seen.cell),
                    windows: Vec::new(),
                    adjacent_windows: Vec::new(),
                    noise: rng.random_range(0..=max_noise),
                    key: rng.random(),
                });
            }
        }
        let (rows, cols) = position.size;
        let mut board = Self {
            us: position.order[0],
            length: position.length,
            gravity: position.gravity,
            marks_per_turn: position.marks_per_turn,
            renju: position.black.map(|black| (black, Referee::new(rows, cols))),
            marks: vec![None; infos.len()],
            priority: infos.iter().map(|_| rng.random_range(0..=MAX_PRIORITY_NOISE)).collect(),
            points: infos,
            windows: Vec::new(),
            window_points: Vec::new(),
            score: 0,
            key: 0,
            threats: Vec::new(),
        };
        board.list_possible_winning_lines(&points, position.exact || position.black.is_some());
        for seen in &position.cells {
            if let Some(side) = seen.side {
                board.place(points[&seen.cell], side);
            }
        }
        board.threats.retain(|&window| board.windows[window].value > 0);
        board
    }

    fn list_possible_winning_lines(&mut self, points: &HashMap<Cell, Point>, exact: bool) {
        let mut line = Vec::new();
        for (first, (down, right)) in (0..self.points.len()).flat_map(|p| AXES.map(|a| (p, a))) {
            let first = self.points[first].cell;
            if points.contains_key(&neighbour(first, (-down, -right))) {
                continue;
            }
            let cells = iter::successors(Some(first), |&cell| Some(neighbour(cell, (down, right))));
            line.clear();
            line.extend(cells.map_while(|cell| points.get(&cell).copied()));
            for (start, window_points) in line.windows(self.length).enumerate() {
                let id = self.windows.len();
                let end_neighbours = [start.checked_sub(1), Some(start + self.length)]
                    .map(|index| line.get(index.filter(|_| exact)?).copied());
                window_points.iter().for_each(|&point| self.points[point].windows.push(id));
                for &point in end_neighbours.iter().flatten() {
                    self.points[point].adjacent_windows.push(id);
                }
                self.window_points.extend(window_points);
                self.windows.push(Window { end_neighbours, ..Window::default() });
                self.rescore_possible_line(id);
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.points.len()
    }

    /// Counts the empty cells.
    pub(super) fn empty_points(&self) -> usize {
        self.marks.iter().filter(|mark| mark.is_none()).count()
    }

    pub(super) fn open_points(&self) -> impl Iterator<Item = Point> {
        (0..self.len()).filter(|&point| self.can_mark(point))
    }

    /// Returns `points` without any that renju forbids, or may forbid, to `side`.
    pub(super) fn allowed(&mut self, side: Side, mut points: Vec<Point>) -> Vec<Point> {
        if let Some((_, referee)) = self.renju.as_mut().filter(|(black, _)| *black == side) {
            points.retain(|&point| referee.is_surely_allowed(self.points[point].cell));
        }
        points
    }

    pub(super) fn cell(&self, point: Point) -> Cell {
        self.points[point].cell
    }

    /// Returns the `count` playable points with the highest priority, best first.
    pub(super) fn top_points(&self, count: usize) -> Vec<Point> {
        let mut best = Vec::with_capacity(count + 1);
        let mut floor = -1;
        for (point, &priority) in self.priority.iter().enumerate() {
            if priority > floor && self.can_mark(point) {
                best.insert(best.partition_point(|&other| self.priority[other] >= priority), point);
                best.truncate(count);
                floor = best.get(count - 1).map_or(floor, |&last| self.priority[last]);
            }
        }
        best
    }

    /// Yields the winning lines that some side could complete in one turn.
    pub(super) fn threats(&self) -> impl Iterator<Item = Threat> {
        self.threats.iter().filter_map(|&window| {
            let Window { owner, value, .. } = self.windows[window];
            let side = owner.filter(|_| value > 0)?;
            let cost = self.missing(window).take(self.marks_per_turn + 1).count();
            (1..=self.marks_per_turn).contains(&cost).then_some(Threat { side, cost, window })
        })
    }

    /// Returns the playable points that complete or block a threat, best first.
    pub(super) fn points_to_fill(&self, threat: Threat) -> Vec<Point> {
        let mut points: Vec<_> =
            self.missing(threat.window).filter(|&p| self.can_mark(p)).collect();
        points.sort_by_key(|&point| Reverse(self.priority[point]));
        points
    }

    /// The points to fill to complete a line: its empty points and, with gravity, the empty points below them.
    fn missing(&self, window: usize) -> impl Iterator<Item = Point> {
        let window_points = &self.window_points[window * self.length..][..self.length];
        let is_empty = |&point: &Point| self.marks[point].is_none();
        window_points.iter().copied().filter(is_empty).flat_map(move |point| {
            iter::successors(Some(point), move |&point| {
                self.points[point]
                    .below
                    .filter(|below| is_empty(below) && !window_points.contains(below))
            })
        })
    }

    fn can_mark(&self, point: Point) -> bool {
        self.marks[point].is_none()
            && self.points[point].below.is_none_or(|below| self.marks[below].is_some())
    }

    /// Places a mark, and returns the value to pass to [`Self::take_back`].
    pub(super) fn place(&mut self, point: Point, side: Side) -> usize {
        let threats = self.threats.len();
        let threatening = self.length.saturating_sub(self.marks_per_turn).max(1);
        for &id in &self.points[point].windows {
            let window = &mut self.windows[id];
            if *window.owner.get_or_insert(side) != side {
                window.opposing += 1;
                continue;
            }
            window.owned += 1;
            if window.opposing == 0 && usize::from(window.owned) == threatening {
                self.threats.push(id);
            }
        }
        self.marks[point] = Some(side);
        if let Some((black, referee)) = &mut self.renju {
            referee.place(self.points[point].cell, side == *black);
        }
        self.update_totals(point, side, 1);
        threats
    }

    /// Removes the mark at `point`. `threats` is the value that [`Self::place`] returned for that mark.
    pub(super) fn take_back(&mut self, point: Point, threats: usize) {
        let side = self.marks[point].take().expect("only a mark can be taken back");
        for &id in &self.points[point].windows {
            let window = &mut self.windows[id];
            match window.owner == Some(side) {
                true => window.owned -= 1,
                false => window.opposing -= 1,
            }
            window.owner = window.owner.filter(|_| window.owned > 0);
        }
        if let Some((_, referee)) = &mut self.renju {
            referee.clear(self.points[point].cell);
        }
        self.threats.truncate(threats);
        self.update_totals(point, side, -1);
    }

    /// Updates the board's hash and scores after a mark is placed (`change` is 1) or removed (-1).
    fn update_totals(&mut self, point: Point, side: Side, change: i32) {
        let place = &self.points[point];
        self.key ^= place.key.wrapping_mul(2 * u64::from(side.0) + 1).rotate_left(side.0.into());
        self.score += change * self.score_sign_for(side) * place.noise;
        for index in 0..self.points[point].windows.len() {
            self.rescore_possible_line(self.points[point].windows[index]);
        }
        for index in 0..self.points[point].adjacent_windows.len() {
            self.rescore_possible_line(self.points[point].adjacent_windows[index]);
        }
    }

    fn rescore_possible_line(&mut self, id: usize) {
        let old = self.windows[id];
        // In renju, only black needs exactly five in a row. White also wins with a longer line.
        let is_exact = || self.renju.as_ref().is_none_or(|(black, _)| Some(*black) == old.owner);
        let is_spoiled = || {
            old.end_neighbours.iter().flatten().any(|&p| self.marks[p] == old.owner) && is_exact()
        };
        let (value, sign) = match old.owner {
            None => (1, 0),
            Some(_) if old.opposing > 0 || is_spoiled() => (0, 0),
            Some(owner) => (self.value(id), self.score_sign_for(owner)),
        };
        if value != old.value {
            for &point in &self.window_points[id * self.length..][..self.length] {
                self.priority[point] += value - old.value;
            }
            self.score += sign * value - old.score;
            self.windows[id].value = value;
            self.windows[id].score = sign * value;
        }
    }

    /// Rates a partly filled line that can still be completed. The result exceeds 1, an empty line's value.
    fn value(&self, id: usize) -> i32 {
        let Window { owner, owned, .. } = self.windows[id];
        let missing = self.length as i32 - i32::from(owned);
        let base = base_value(owned.into(), missing);
        if !self.gravity || missing == 0 {
            return base;
        }
        // A vertical line is worth little, because one mark on top blocks it. Any other line is worth more if
        // the turn order would give its empty cells to its owner when the columns fill up.
        let window_points = &self.window_points[id * self.length..][..self.length];
        if self.points[window_points[0]].below == Some(window_points[1]) {
            return 2 + base / 16;
        }
        let is_ours_by_parity =
            |&&p: &&Point| self.marks[p].is_none() && self.points[p].side_by_parity == owner;
        let ours_by_parity = window_points.iter().filter(is_ours_by_parity).count() as i32;
        let halves =
            1 + 4 * ours_by_parity / missing + if ours_by_parity == missing { 4 } else { 0 };
        2 + base * halves / if missing == 1 { 1 } else { 2 }
    }

    fn score_sign_for(&self, side: Side) -> i32 {
        if side == self.us { 1 } else { -1 }
    }
}

/// Rates a partly filled line, ignoring gravity. The value quadruples with each of the last few marks. Earlier
/// marks add a little, so that long lines that are far from complete can be compared too.
fn base_value(marks: i32, missing: i32) -> i32 {
    (16_384 >> (2 * missing.min(8))) + marks * (marks + 1)
}
