//! What a bot is shown of a game. Taking it costs a bounded time, whatever the game's size.

use std::ops::RangeInclusive;

use inarow_engine::Game;
use inarow_protocol::{Cell, Phase, Rules, Seat, Side};
use rand::{Rng, RngExt};

use super::urgent::Urgent;
use crate::table::Play;

/// The board is copied in square tiles of this edge.
const TILE: u32 = 8;
/// A board of more tiles is seen only around its latest marks.
const MAX_TILES: usize = 64;
/// How many of the latest marks may bring tiles into view.
const FOCUS_MARKS: usize = 128;
/// Longer lines would not fit in a partial view, so the bot builds and blocks stretches this long.
const MAX_PARTIAL_LENGTH: u32 = 12;
/// How many cells one search for an empty one tries.
const PROBES: u64 = 4096;

/// What a bot's turn is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    Move,
    /// Placing a mark of an opening, which may turn out to be either player's.
    Open,
    Choose,
}

/// Under renju, the side that has the bans and the board's rows and columns.
#[derive(Clone, Copy)]
pub(super) struct Renju {
    pub(super) black: Side,
    pub(super) size: (u32, u32),
}

pub(crate) struct Position {
    pub(super) task: Task,
    /// The cells in view, from the bottom row up.
    pub(super) spots: Vec<Spot>,
    /// The length of line to play for.
    pub(super) length: usize,
    pub(super) exact: bool,
    pub(super) gravity: bool,
    pub(super) renju: Option<Renju>,
    pub(super) middle: Cell,
    /// Whether the next mark is its turn's last.
    pub(super) ends_turn: bool,
    /// The side of each seat still in the game, in order of play from that of the next mark.
    pub(super) order: Vec<Side>,
    pub(super) marks_per_turn: usize,
    /// What is left of the bot's turn.
    marks_left: usize,
    /// On the whole board, in view or not.
    empty_cells: u64,
    pub(super) urgent: Urgent,
    /// A legal play, for want of a better.
    pub(crate) any_play: Play,
}

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) cell: Cell,
    pub(super) side: Option<Side>,
    /// Whether a mark may be placed here now.
    pub(super) is_open: bool,
}

impl Position {
    /// A running game as `seat` sees it. On a huge board that is nearly full this may find no
    /// empty cell, and gives `None`; another try looks elsewhere.
    pub(crate) fn of(game: &Game, seat: Seat, rng: &mut impl Rng) -> Option<Self> {
        let rules = game.rules();
        let Phase::Playing { marks_left, .. } = game.phase() else { return None };
        let from_bot = rules.seats().cycle().skip_while(|&other| other != seat);
        let mut order: Vec<_> = from_bot
            .take(rules.players().into())
            .filter(|&seat| !game.is_out(seat))
            .filter_map(|seat| game.side_of(seat))
            .collect();
        if game.side_of_next_mark(seat) != game.side_of(seat) {
            order.reverse();
        }
        let task = match (game.can_choose(), game.is_in_opening()) {
            (true, _) => Task::Choose,
            (false, true) => Task::Open,
            (false, false) => Task::Move,
        };

        let tiles = u64::from(rules.rows().div_ceil(TILE)) * u64::from(rules.cols().div_ceil(TILE));
        let (length, reach, urgent) = if tiles <= MAX_TILES as u64 {
            (rules.win_length(), u32::MAX, Urgent::default())
        } else {
            let length = rules.win_length().min(MAX_PARTIAL_LENGTH);
            (length, length, Urgent::find(game, &order))
        };

        let latest = game.marks().rev().take(FOCUS_MARKS).map(|mark| mark.cell);
        let middle = Cell { row: rules.rows() / 2, col: rules.cols() / 2 };
        let opening = (game.mark_count() == 0).then(|| game.landing(middle.col).unwrap_or(middle));
        let mut spots = view(game, latest.chain(opening), reach);
        if !spots.iter().any(|spot| spot.is_open) {
            spots = view(game, probe(game, rng), reach);
        }
        let forbidden = game.forbidden();
        let is_legal =
            |spot: &&Spot| spot.is_open && forbidden.iter().all(|ban| ban.cell != spot.cell);
        let size = (rules.rows(), rules.cols());
        Some(Self {
            any_play: match task {
                Task::Choose => Play::Choose(Side(1)),
                Task::Move | Task::Open => Play::Mark(spots.iter().find(is_legal)?.cell),
            },
            task,
            renju: rules.renju().then(|| Renju { black: game.black(), size }),
            middle,
            ends_turn: marks_left.is_none_or(|left| left == 1),
            spots,
            length: length as usize,
            exact: !rules.overline() && length == rules.win_length(),
            gravity: rules.gravity(),
            order,
            marks_per_turn: rules.marks_per_turn().into(),
            marks_left: marks_left.unwrap_or(1).min(rules.marks_per_turn()).into(),
            empty_cells: area(rules) - game.mark_count() as u64,
            urgent,
        })
    }

    /// Who places the mark `ply` marks from now, and how many their turn has left by then. Free
    /// turns count as strict.
    pub(super) fn turn(&self, ply: usize) -> (Side, usize) {
        let mark = ply + self.marks_per_turn - self.marks_left;
        let side = self.order[mark / self.marks_per_turn % self.order.len()];
        (side, self.marks_per_turn - mark % self.marks_per_turn)
    }

    /// Under gravity, who gets an empty cell if everyone shuns it until they have no other choice.
    pub(super) fn heir(&self, cell: Cell) -> Option<Side> {
        let ply = self.empty_cells.checked_sub(u64::from(cell.row) + 1)?;
        let round = (self.order.len() * self.marks_per_turn) as u64;
        self.gravity.then(|| self.turn((ply % round) as usize).0)
    }
}

fn area(rules: &Rules) -> u64 {
    u64::from(rules.rows()) * u64::from(rules.cols())
}

/// The cells of the tiles within `reach` of each focus, for as many foci as fit.
fn view(game: &Game, foci: impl IntoIterator<Item = Cell>, reach: u32) -> Vec<Spot> {
    let rules = game.rules();
    let mut tiles = Vec::new();
    for tile in foci.into_iter().flat_map(|focus| tiles_near(rules, focus, reach)) {
        if tiles.len() == MAX_TILES {
            break;
        }
        if let Err(place) = tiles.binary_search(&tile) {
            tiles.insert(place, tile);
        }
    }
    let span = |tile: u32, edge: u32| tile * TILE..edge.min((tile + 1) * TILE);
    let mut spots = Vec::new();
    for &(down, across) in tiles.iter().rev() {
        for row in span(down, rules.rows()).rev() {
            spots.extend(span(across, rules.cols()).map(|col| Spot::of(game, Cell { row, col })));
        }
    }
    spots
}

fn tiles_near(rules: &Rules, focus: Cell, reach: u32) -> impl Iterator<Item = (u32, u32)> {
    let near = |at: u32, edge: u32| -> RangeInclusive<u32> {
        at.saturating_sub(reach) / TILE..=at.saturating_add(reach).min(edge - 1) / TILE
    };
    let across = near(focus.col, rules.cols());
    near(focus.row, rules.rows()).flat_map(move |down| across.clone().map(move |col| (down, col)))
}

/// An open cell in a random stretch of the board.
fn probe(game: &Game, rng: &mut impl Rng) -> Option<Cell> {
    let (area, cols) = (area(game.rules()), u64::from(game.rules().cols()));
    let start = rng.random_range(0..area);
    (start..start + PROBES)
        .map(|index| Cell { row: (index % area / cols) as u32, col: (index % cols) as u32 })
        .map(|cell| game.landing(cell.col).unwrap_or(cell))
        .find(|&cell| game.is_open(cell))
}

impl Spot {
    fn of(game: &Game, cell: Cell) -> Self {
        Self { cell, side: game.side_at(cell), is_open: game.is_open(cell) }
    }
}
