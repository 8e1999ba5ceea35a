//! Shows what a game costs in memory, and that the time for a move or an undo follows neither the
//! board's size nor the win length. Then it times renju's bans.

use std::hint::black_box;
use std::time::{Duration, Instant};

use inarow_engine::Game;
use inarow_protocol::{Rules, RulesSpec, Seat, Turns};
use serde_json::{Value, from_value};

const ROUNDS: usize = 200;
const MARKS_PER_ROUND: usize = 20_000;
const RENJU_ROUNDS: usize = 10;
const MIB: f64 = (1 << 20) as f64;

/// A seat, a row and a column.
type Move = (Seat, u32, u32);

fn main() {
    // First, while the process has done nothing else.
    report_memory();

    let by_size = |marks| move |size| Case::new(format!("{size}×{size}"), size, 5, block(marks));
    compare("Board size, array (64 marks)", [8, 15, 32].map(by_size(8)));
    compare("Board size, hash map (10,000 marks)", [100, 10_000, 1_000_000].map(by_size(100)));
    compare(
        "Win length on 1000000×1000000 (10,000 marks, in runs one short of a win)",
        [5, 100, 10_000]
            .map(|length| Case::new(length.to_string(), 1_000_000, length, runs(length))),
    );

    println!("\nRenju, median and worst\n  {:<22} {:>22} {:>22}", "", "one cell", "all cells");
    report_renju("300 hard positions", include_str!("../tests/renju/renju-points.jsonl"));
    report_renju("A tangle on 52×52", include_str!("../tests/renju/tangle.json"));
}

fn new_game(size: u32, win_length: u32) -> Game {
    let spec = RulesSpec::default().size(size).win_length(win_length).turns(Turns::Free);
    Game::new(Rules::new(spec).expect("the rules are valid"))
}

fn play(game: &mut Game, moves: impl IntoIterator<Item = Move>) {
    for (seat, row, col) in moves {
        black_box(game.play(seat, Some(row.into()), col.into())).expect("the move is legal");
    }
}

/// A full square in which neither seat has more than two in a row.
fn block(edge: u32) -> Vec<Move> {
    let cells = (0..edge).flat_map(|row| (0..edge).map(move |col| (row, col)));
    cells.map(|(row, col)| (Seat(1 + ((row + col / 2) % 2) as u8), row, col)).collect()
}

/// One seat's runs of `win_length - 1`. Even columns go first, so that the rest each join two runs.
fn runs(win_length: u32) -> Vec<Move> {
    let cols = || (0..win_length - 1).step_by(2).chain((1..win_length - 1).step_by(2));
    (0..).flat_map(|run| cols().map(move |col| (Seat(1), 2 * run, col))).take(10_000).collect()
}

fn report_memory() {
    let bytes = |game: &Game| size_of::<Game>() + game.heap_bytes();
    let mut small = new_game(3, 3);
    println!("Memory\n  3×3, empty: {} bytes", bytes(&small));
    play(&mut small, block(3));
    println!("  3×3, full: {} bytes", bytes(&small));

    let mut large = new_game(10_000, 5);
    play(&mut large, (0..10_000).map(|row| (Seat(1), row, row * 7919 % 10_000)));
    let process = memory_stats::memory_stats().expect("the system reports memory use").physical_mem;
    let (game, process) = (bytes(&large) as f64 / MIB, process as f64 / MIB);
    println!("  10,000 marks on 10000×10000: {game:.2} MiB, in a process of {process:.1} MiB");
    assert!(process < 25.0, "the whole process must stay under 25 MiB");
}

struct Case {
    name: String,
    game: Game,
    moves: Vec<Move>,
    /// The best nanoseconds so far for a move and for an undo.
    best: [f64; 2],
}

impl Case {
    fn new(name: String, size: u32, win_length: u32, moves: Vec<Move>) -> Self {
        Self { name, game: new_game(size, win_length), moves, best: [f64::INFINITY; 2] }
    }

    fn run_round(&mut self) {
        let repeats = MARKS_PER_ROUND / self.moves.len();
        let (mut playing, mut undoing) = (Duration::ZERO, Duration::ZERO);
        for _ in 0..repeats {
            let start = Instant::now();
            play(&mut self.game, self.moves.iter().copied());
            let middle = Instant::now();
            while black_box(self.game.undo()).is_some() {}
            undoing += middle.elapsed();
            playing += middle - start;
        }
        for (best, total) in self.best.iter_mut().zip([playing, undoing]) {
            *best = best.min(total.as_nanos() as f64 / (repeats * self.moves.len()) as f64);
        }
    }
}

/// Prints each case beside the first. The cases take turns, so a busy machine slows them alike.
fn compare(title: &str, mut cases: [Case; 3]) {
    for _ in 0..ROUNDS {
        cases.iter_mut().for_each(Case::run_round);
    }
    println!("\n{title}\n  {:<16} {:>14} {:>14}", "", "move", "undo");
    let [first_move, first_undo] = cases[0].best;
    for Case { name, best: [play, undo], .. } in cases {
        let (play_ratio, undo_ratio) = (play / first_move, undo / first_undo);
        println!("  {name:<16} {play:>5.0} ns {play_ratio:.2}× {undo:>5.0} ns {undo_ratio:.2}×");
    }
}

/// Times black's move on each empty cell of each position, and the list of all the banned ones.
fn report_renju(name: &str, positions: &str) {
    let (mut moves, mut lists) = (Vec::new(), Vec::new());
    for line in positions.lines() {
        let game = renju_position(line).expect("the position is readable");
        let (rows, cols) = (game.rules().rows(), game.rules().cols());
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        for (row, col) in cells.filter(|&cell| game.is_open(cell.into())) {
            moves.push(best_time(|| game.preview(Seat(1), Some(row.into()), col.into())));
        }
        lists.push(best_time(|| game.forbidden()));
    }
    let [one, all] = [moves, lists].map(|mut times| {
        times.sort();
        format!("{:.1?}, {:.1?}", times[times.len() / 2], times[times.len() - 1])
    });
    println!("  {name:<22} {one:>22} {all:>22}");
}

fn renju_position(json: &str) -> serde_json::Result<Game> {
    let position: Value = serde_json::from_str(json)?;
    let mut game = Game::new(from_value(position["rules"].clone())?);
    let cells: Vec<(u32, u32)> = from_value(position["moves"].clone())?;
    let seats = [Seat(1), Seat(2)].into_iter().cycle();
    play(&mut game, seats.zip(cells).map(|(seat, (row, col))| (seat, row, col)));
    Ok(game)
}

fn best_time<T>(work: impl Fn() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..RENJU_ROUNDS).map(time).min().expect("there are rounds")
}
