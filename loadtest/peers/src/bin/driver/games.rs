//! Long games of gomoku, generated before the measurement starts.

use std::iter;
use std::sync::LazyLock;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

const BOARD_SIZE: i8 = 15;
const WIN_LENGTH: usize = 5;
const MIN_MOVES_PER_GAME: usize = 100;
const GENERATED_GAME_COUNT: usize = 251;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct Cell {
    pub(crate) row: i8,
    pub(crate) col: i8,
}

/// Games of random moves, each ending at its first win. A fixed seed makes them the same in every run.
pub(crate) static GAMES: LazyLock<Vec<Vec<Cell>>> = LazyLock::new(|| {
    let mut rng = StdRng::seed_from_u64(1);
    let games = iter::repeat_with(|| random_win(&mut rng)).flatten();
    games.filter(|game| game.len() >= MIN_MOVES_PER_GAME).take(GENERATED_GAME_COUNT).collect()
});

/// Returns the moves to play in one game of one room. `room` and `game` both count from 0.
pub(crate) fn moves(room: usize, game: usize) -> &'static [Cell] {
    &GAMES[(room + game) % GENERATED_GAME_COUNT]
}

/// Returns random moves up to the first win, or `None` if the game is a draw.
fn random_win(rng: &mut StdRng) -> Option<Vec<Cell>> {
    let mut cells: Vec<_> =
        (0..BOARD_SIZE).flat_map(|row| (0..BOARD_SIZE).map(move |col| Cell { row, col })).collect();
    cells.shuffle(rng);
    let mut marks = [Vec::new(), Vec::new()];
    let last = cells.iter().enumerate().position(|(index, &cell)| {
        marks[index % 2].push(cell);
        makes_five_in_a_row(&marks[index % 2], cell)
    })?;
    cells.truncate(last + 1);
    Some(cells)
}

fn makes_five_in_a_row(marks: &[Cell], Cell { row, col }: Cell) -> bool {
    let run_length = |down: i8, right: i8| {
        let ray = (1..BOARD_SIZE).map(|n| Cell { row: row + down * n, col: col + right * n });
        ray.take_while(|cell| marks.contains(cell)).count()
    };
    [(0, 1), (1, 0), (1, 1), (1, -1)]
        .into_iter()
        .any(|(down, right)| run_length(down, right) + 1 + run_length(-down, -right) >= WIN_LENGTH)
}
