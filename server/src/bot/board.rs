//! The board that the search plays on.
//!
//! A *window* is a stretch of cells as long as a winning line. It is *live* while a side could still
//! win by filling it. Each mark updates the windows through it, and with them all that the search
//! asks for: who is ahead, which cells matter, and who is about to win.

use std::cmp::Reverse;
use std::iter;

use foldhash::{HashMap, HashMapExt};
use inarow_engine::Referee;
use inarow_protocol::{Cell, Side};
use rand::{Rng, RngExt};

use super::position::{Position, Renju};
use super::urgent::step;

const AXES: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];
/// A point starts with up to this much heat by chance, which breaks ties.
const MAX_CHANCE_HEAT: i32 = 6;

/// A cell in view, by its index.
pub(super) type Point = usize;

pub(super) struct Board {
    us: Side,
    length: usize,
    gravity: bool,
    marks_per_turn: usize,
    /// Under renju, black and what judges its marks.
    renju: Option<(Side, Referee)>,
    places: Vec<Place>,
    marks: Vec<Option<Side>>,
    windows: Vec<Window>,
    /// Each window's points, `length` at a time.
    members: Vec<Point>,
    /// For each point, the worth of the live windows through it, whoever holds them.
    heat: Vec<i32>,
    /// The worth of our live windows, less that of everyone else's.
    score: i32,
    key: u64,
    /// Windows that have come within a turn of being filled. Some have since been blocked.
    threats: Vec<usize>,
}

/// What never changes about a point.
struct Place {
    cell: Cell,
    /// Under gravity, what must be filled first.
    below: Option<Point>,
    heir: Option<Side>,
    windows: Vec<usize>,
    /// The windows that have this point as a flank.
    flanked: Vec<usize>,
    /// What a mark here is worth by chance, so that games differ.
    whim: i32,
    key: u64,
}

#[derive(Clone, Copy, Default)]
struct Window {
    /// The side of its first mark. Marks are taken back newest first, so that one goes last.
    owner: Option<Side>,
    owned: u16,
    foreign: u16,
    /// Under exact lines, the points just past its ends, where its owner's mark spoils it.
    flanks: [Option<Point>; 2],
    /// What it now adds to each of its points' heat; 0 unless it is live.
    worth: i32,
    /// What it now adds to the score.
    score: i32,
}

/// A window that its side can fill in one turn.
#[derive(Clone, Copy)]
pub(super) struct Threat {
    pub(super) side: Side,
    /// The marks that it takes.
    pub(super) cost: usize,
    window: usize,
}

impl Board {
    pub(super) fn new(position: &Position, rng: &mut impl Rng) -> Self {
        let mut points = HashMap::with_capacity(position.spots.len());
        let mut places = Vec::new();
        let max_whim = 2 * plain_worth(1, position.length as i32 - 1);
        for spot in &position.spots {
            let below = position.gravity.then(|| points.get(&step(spot.cell, (1, 0))).copied());
            let below = below.flatten();
            // A cell that rests on empty ones out of view cannot be reached.
            if spot.side.is_some() || spot.is_open || below.is_some() {
                points.insert(spot.cell, places.len());
                let (whim, key) = (rng.random_range(0..=max_whim), rng.random());
                let (cell, heir) = (spot.cell, position.heir(spot.cell));
                let (windows, flanked) = (Vec::new(), Vec::new());
                places.push(Place { cell, below, heir, windows, flanked, whim, key });
            }
        }
        let mut board = Self {
            us: position.order[0],
            length: position.length,
            gravity: position.gravity,
            marks_per_turn: position.marks_per_turn,
            renju: position
                .renju
                .map(|Renju { black, size }| (black, Referee::new(size.0, size.1))),
            marks: vec![None; places.len()],
            heat: places.iter().map(|_| rng.random_range(0..=MAX_CHANCE_HEAT)).collect(),
            places,
            windows: Vec::new(),
            members: Vec::new(),
            score: 0,
            key: 0,
            threats: Vec::new(),
        };
        board.lay_windows(&points, position.exact || position.renju.is_some());
        for spot in &position.spots {
            if let Some(side) = spot.side {
                board.place(points[&spot.cell], side);
            }
        }
        board.threats.retain(|&window| board.windows[window].worth > 0);
        board
    }

    fn lay_windows(&mut self, points: &HashMap<Cell, Point>, exact: bool) {
        let mut line = Vec::new();
        for (first, (down, right)) in (0..self.places.len()).flat_map(|p| AXES.map(|a| (p, a))) {
            let first = self.places[first].cell;
            if points.contains_key(&step(first, (-down, -right))) {
                continue;
            }
            let cells = iter::successors(Some(first), |&cell| Some(step(cell, (down, right))));
            line.clear();
            line.extend(cells.map_while(|cell| points.get(&cell).copied()));
            for (start, members) in line.windows(self.length).enumerate() {
                let id = self.windows.len();
                let flanks = [start.checked_sub(1), Some(start + self.length)]
                    .map(|index| line.get(index.filter(|_| exact)?).copied());
                members.iter().for_each(|&point| self.places[point].windows.push(id));
                flanks.iter().flatten().for_each(|&point| self.places[point].flanked.push(id));
                self.members.extend(members);
                self.windows.push(Window { flanks, ..Window::default() });
                self.appraise(id);
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn empty_points(&self) -> usize {
        self.marks.iter().filter(|mark| mark.is_none()).count()
    }

    pub(super) fn open_points(&self) -> impl Iterator<Item = Point> {
        (0..self.len()).filter(|&point| self.is_open(point))
    }

    /// Removes from `points` those that are, or may be, banned to `side`.
    pub(super) fn allowed(&mut self, side: Side, mut points: Vec<Point>) -> Vec<Point> {
        if let Some((_, referee)) = self.renju.as_mut().filter(|(black, _)| *black == side) {
            points.retain(|&point| referee.is_surely_allowed(self.places[point].cell));
        }
        points
    }

    pub(super) fn cell(&self, point: Point) -> Cell {
        self.places[point].cell
    }

    /// How far ahead the bot's side is.
    pub(super) fn score(&self) -> i32 {
        self.score
    }

    /// A hash of the marks.
    pub(super) fn key(&self) -> u64 {
        self.key
    }

    /// The `count` open points that matter most, to anyone, best first.
    pub(super) fn hottest(&self, count: usize) -> Vec<Point> {
        let mut best = Vec::with_capacity(count + 1);
        let mut floor = -1;
        for (point, &heat) in self.heat.iter().enumerate() {
            if heat > floor && self.is_open(point) {
                best.insert(best.partition_point(|&other| self.heat[other] >= heat), point);
                best.truncate(count);
                floor = best.get(count - 1).map_or(floor, |&last| self.heat[last]);
            }
        }
        best
    }

    pub(super) fn threats(&self) -> impl Iterator<Item = Threat> {
        self.threats.iter().filter_map(|&window| {
            let Window { owner, worth, .. } = self.windows[window];
            let side = owner.filter(|_| worth > 0)?;
            let cost = self.missing(window).take(self.marks_per_turn + 1).count();
            (1..=self.marks_per_turn).contains(&cost).then_some(Threat { side, cost, window })
        })
    }

    /// The open points that carry out a threat, or else stop it, best first.
    pub(super) fn answers(&self, threat: Threat) -> Vec<Point> {
        let mut points: Vec<_> = self.missing(threat.window).filter(|&p| self.is_open(p)).collect();
        points.sort_by_key(|&point| Reverse(self.heat[point]));
        points
    }

    /// A window's empty points, and under gravity the empty ones that they rest on.
    fn missing(&self, window: usize) -> impl Iterator<Item = Point> {
        let members = &self.members[window * self.length..][..self.length];
        let is_empty = |&point: &Point| self.marks[point].is_none();
        members.iter().copied().filter(is_empty).flat_map(move |point| {
            iter::successors(Some(point), move |&point| {
                self.places[point].below.filter(|below| is_empty(below) && !members.contains(below))
            })
        })
    }

    fn is_open(&self, point: Point) -> bool {
        self.marks[point].is_none()
            && self.places[point].below.is_none_or(|below| self.marks[below].is_some())
    }

    /// Places a mark, and gives what [`Self::take_back`] needs.
    pub(super) fn place(&mut self, point: Point, side: Side) -> usize {
        let threats = self.threats.len();
        let threatening = self.length.saturating_sub(self.marks_per_turn).max(1);
        for &id in &self.places[point].windows {
            let window = &mut self.windows[id];
            if *window.owner.get_or_insert(side) != side {
                window.foreign += 1;
                continue;
            }
            window.owned += 1;
            if window.foreign == 0 && usize::from(window.owned) == threatening {
                self.threats.push(id);
            }
        }
        self.marks[point] = Some(side);
        if let Some((black, referee)) = &mut self.renju {
            referee.place(self.places[point].cell, side == *black);
        }
        self.settle(point, side, 1);
        threats
    }

    pub(super) fn take_back(&mut self, point: Point, threats: usize) {
        let side = self.marks[point].take().expect("only a mark can be taken back");
        for &id in &self.places[point].windows {
            let window = &mut self.windows[id];
            match window.owner == Some(side) {
                true => window.owned -= 1,
                false => window.foreign -= 1,
            }
            window.owner = window.owner.filter(|_| window.owned > 0);
        }
        if let Some((_, referee)) = &mut self.renju {
            referee.clear(self.places[point].cell);
        }
        self.threats.truncate(threats);
        self.settle(point, side, -1);
    }

    /// Brings the totals up to date after a mark has come (`change` is 1) or gone (-1).
    fn settle(&mut self, point: Point, side: Side, change: i32) {
        let place = &self.places[point];
        self.key ^= place.key.wrapping_mul(2 * u64::from(side.0) + 1).rotate_left(side.0.into());
        self.score += change * self.sign(side) * place.whim;
        for index in 0..self.places[point].windows.len() {
            self.appraise(self.places[point].windows[index]);
        }
        for index in 0..self.places[point].flanked.len() {
            self.appraise(self.places[point].flanked[index]);
        }
    }

    fn appraise(&mut self, id: usize) {
        let old = self.windows[id];
        // Under renju, white may run on past five.
        let is_exact = || self.renju.as_ref().is_none_or(|(black, _)| Some(*black) == old.owner);
        let is_spoiled =
            || old.flanks.iter().flatten().any(|&p| self.marks[p] == old.owner) && is_exact();
        let (worth, sign) = match old.owner {
            None => (1, 0),
            Some(_) if old.foreign > 0 || is_spoiled() => (0, 0),
            Some(owner) => (self.worth(id), self.sign(owner)),
        };
        if worth != old.worth {
            for &point in &self.members[id * self.length..][..self.length] {
                self.heat[point] += worth - old.worth;
            }
            self.score += sign * worth - old.score;
            (self.windows[id].worth, self.windows[id].score) = (worth, sign * worth);
        }
    }

    /// What a live window with marks in it is worth, which is always more than an empty one's 1.
    fn worth(&self, id: usize) -> i32 {
        let Window { owner, owned, .. } = self.windows[id];
        let missing = self.length as i32 - i32::from(owned);
        let plain = plain_worth(owned.into(), missing);
        if !self.gravity || missing == 0 {
            return plain;
        }
        // A stack is stopped by one mark on top. Any other line waits for the cells beneath it,
        // and tends to be decided by whose turn comes when there is nowhere else to play.
        let members = &self.members[id * self.length..][..self.length];
        if self.places[members[0]].below == Some(members[1]) {
            return 2 + plain / 16;
        }
        let is_due = |&&p: &&Point| self.marks[p].is_none() && self.places[p].heir == owner;
        let due = members.iter().filter(is_due).count() as i32;
        let halves = 1 + 4 * due / missing + if due == missing { 4 } else { 0 };
        2 + plain * halves / if missing == 1 { 1 } else { 2 }
    }

    fn sign(&self, side: Side) -> i32 {
        if side == self.us { 1 } else { -1 }
    }
}

/// Four times more for each of a line's last few marks, and enough before them to tell long lines
/// apart.
fn plain_worth(marks: i32, missing: i32) -> i32 {
    (16_384 >> (2 * missing.min(8))) + marks * (marks + 1)
}
